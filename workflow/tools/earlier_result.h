#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "stimuli/image_set.h"

namespace firstsweep {

// What an earlier `distort` left in the folder that is to be written.
class EarlierResult {
 public:
  // A manifest there that `distort` did not write is an InputError.
  explicit EarlierResult(const std::filesystem::path& folder);

  // As ListAllImages, less its own pictures, which may lie below an input's folder.
  [[nodiscard]] std::vector<SourceImage> ListInputs(
      std::span<const std::filesystem::path> inputs) const;
  // Its files that `staged` will not replace. Those that someone has changed are no longer ours.
  [[nodiscard]] std::vector<std::filesystem::path> Leftovers(
      const std::filesystem::path& staged) const;

 private:
  [[nodiscard]] std::string NameWithin(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  std::map<std::string, std::string> hashes_;
};

}  // namespace firstsweep
