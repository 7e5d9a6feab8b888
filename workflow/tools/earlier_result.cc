#include "workflow/tools/earlier_result.h"

#include <fmt/format.h>

#include "stimuli/manifest.h"
#include "study/error.h"
#include "study/hash.h"

namespace firstsweep {

EarlierResult::EarlierResult(const std::filesystem::path& folder)
    : folder_(weakly_canonical(absolute(folder))) {
  const std::filesystem::path file = folder / kManifestFile;
  if (!exists(file)) return;
  if (!ReadTable(file).FindColumn("format")) {
    throw InputError(fmt::format(
        "{}: is not firstsweep's, and would be replaced. Name another --out.", file.string()));
  }
  for (const ManifestEntry& entry : ReadManifest(folder).entries) {
    // Only a study makes stimuli from clean pictures of its own.
    if (entry.IsClean() || !entry.base.empty()) {
      throw InputError(fmt::format(
          "{}: holds a study's stimuli, which even --force leaves alone. Name another --out.",
          folder.string()));
    }
    hashes_[entry.stimulus] = entry.sha256;
  }
}

std::vector<SourceImage> EarlierResult::ListInputs(
    std::span<const std::filesystem::path> inputs) const {
  std::vector<SourceImage> images = ListAllImages(inputs);
  const auto is_own = [&](const SourceImage& image) {
    return hashes_.contains(NameWithin(image.file));
  };
  if (hashes_.empty() || std::erase_if(images, is_own) == 0) return images;
  for (const std::filesystem::path& input : inputs) {
    if (!images.empty() && NameWithin(input).starts_with("..")) continue;
    throw InputError(
        fmt::format("{}: holds pictures of the result that would be replaced. Name another --out.",
                    input.string()));
  }
  return images;
}

std::vector<std::filesystem::path> EarlierResult::Leftovers(
    const std::filesystem::path& staged) const {
  std::vector<std::filesystem::path> files;
  for (const auto& [name, hash] : hashes_) {
    const std::filesystem::path file = PathInside(folder_, name);
    if (!exists(staged / name) && exists(file) && Sha256OfFile(file) == hash) files.push_back(file);
  }
  for (const char* name : {"checks/matching.tsv", "checks/shortcuts.tsv"}) {
    if (!hashes_.empty() && !exists(staged / name)) files.push_back(folder_ / name);
  }
  return files;
}

std::string EarlierResult::NameWithin(const std::filesystem::path& path) const {
  return weakly_canonical(absolute(path)).lexically_relative(folder_);
}

}  // namespace firstsweep
