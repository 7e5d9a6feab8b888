#include "workflow/output_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "study/error.h"
#include "study/provenance.h"

namespace firstsweep {
namespace {

// The target's parent may not be ours to write, so a folder that exists is staged from within.
std::filesystem::path StagingTarget(const std::filesystem::path& target, bool force) {
  RefuseToOverwrite(target, force);
  if (exists(target) && !is_directory(target)) {
    throw InputError(fmt::format("{}: is a file. Name a folder.", target.string()));
  }
  return exists(target) ? target / "firstsweep" : target;
}

}  // namespace

OutputFolder::OutputFolder(std::filesystem::path target, bool force)
    : target_(std::move(target)), staged_(StagingTarget(target_, force)) {}

void OutputFolder::Commit(const std::vector<std::string>& outdated) {
  namespace fs = std::filesystem;
  if (!exists(target_)) return staged_.Commit();
  // The provenance marks a whole result, so it goes first and comes last.
  fs::remove(target_ / kProvenanceFile);
  for (const fs::path& old : fs::directory_iterator(target_)) {
    for (const std::string& prefix : outdated) {
      if (old.filename().string().starts_with(prefix)) fs::remove(old);
    }
  }
  for (const fs::path& file : fs::recursive_directory_iterator(Path())) {
    const fs::path place = PathInside(target_, file.lexically_relative(Path()));
    if (is_directory(file)) {
      fs::create_directories(place);
    } else if (file != Path() / kProvenanceFile) {
      fs::rename(file, place);
    }
  }
  if (exists(Path() / kProvenanceFile)) {
    fs::rename(Path() / kProvenanceFile, target_ / kProvenanceFile);
  }
}

}  // namespace firstsweep
