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
  for (const fs::path& old : std::vector<fs::path>(fs::directory_iterator(target_), {})) {
    for (const std::string& prefix : outdated) {
      if (old.filename().string().starts_with(prefix)) fs::remove(old);
    }
  }
  std::vector<fs::path> files(fs::recursive_directory_iterator(Path()), {});
  std::ranges::stable_partition(
      files, [](const fs::path& file) { return file.filename() != kProvenanceFile; });
  for (const fs::path& file : files) {
    const fs::path place = PathInside(target_, file.lexically_relative(Path()));
    is_directory(file) ? static_cast<void>(fs::create_directories(place)) : fs::rename(file, place);
  }
}

}  // namespace firstsweep
