#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>

#include "study/seed.h"

namespace firstsweep {

// Drawn pictures (CV_8UC1) for the demo and the tests. A shaded face in clutter, of varying shape,
// pose, size and light:
[[nodiscard]] cv::Mat GenerateFace(cv::Size size, Seed seed);
// Clutter, with the parts of a face strewn over it.
[[nodiscard]] cv::Mat GenerateClutter(cv::Size size, Seed seed);

struct GeneratedFolders {
  std::filesystem::path targets;
  std::filesystem::path distractors;
};

// Writes `per_class` PNGs into each of `folder`/faces and `folder`/clutter.
GeneratedFolders WriteGeneratedImages(const std::filesystem::path& folder, int per_class,
                                      cv::Size size, Seed seed);

}  // namespace firstsweep
