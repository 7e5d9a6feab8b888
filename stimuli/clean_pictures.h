#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "stimuli/manifest.h"
#include "stimuli/measures.h"
#include "stimuli/stimulus_options.h"

namespace firstsweep {

// A study's clean pictures, in the order of their names.
struct CleanSet {
  std::size_t count = 0;
  std::function<ManifestEntry(std::size_t)> entry;
  // The file that it is cut from.
  std::function<std::string(std::size_t)> photograph;
};

struct CleanPictures {
  // Both have an element for each picture.
  std::vector<PictureMeasures> measures;
  std::vector<double> clipped;
  // Only if pictures were matched.
  std::optional<Table> matching;
};

// Crops and matches the photographs, and writes each entry's file below `folder`.
CleanPictures MakeCleanPictures(const std::filesystem::path& folder, const CleanSet& set,
                                const ImageOptions& options, Seed seed, const Progress& progress);

}  // namespace firstsweep
