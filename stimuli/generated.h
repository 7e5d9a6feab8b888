#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>

#include "study/seed.h"

namespace firstsweep {

// A drawn picture (CV_8UC1) for the demo and the tests: clutter with a shaded face of varying
// shape, pose, size and light, or else with the parts of a face strewn over it.
[[nodiscard]] cv::Mat GeneratePicture(bool face, cv::Size size, Seed seed);

struct GeneratedFolders {
  std::filesystem::path targets;
  std::filesystem::path distractors;
};

// Writes `per_class` PNGs into each of `folder`/faces and `folder`/clutter.
GeneratedFolders WriteGeneratedImages(const std::filesystem::path& folder, int per_class,
                                      cv::Size size, Seed seed);

}  // namespace firstsweep
