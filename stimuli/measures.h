#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace firstsweep {

// What could tell two classes apart with no regard to what they show.
struct PictureMeasures {
  double luminance = 0;
  // The SD of the greys.
  double contrast = 0;
  // The SD of the Laplacian, over the contrast.
  double sharpness = 0;
  // Of the photograph, before cropping.
  double size_px = 0;
  // 16 x 16, for finding twins.
  std::array<std::uint8_t, 256> thumbnail{};
};

[[nodiscard]] PictureMeasures MeasurePicture(const cv::Mat& grey, cv::Size source_size);

struct NearTwin {
  std::size_t picture = 0;
  std::size_t twin = 0;
  double correlation = 0;
};

// For each picture that has one, the most similar other whose thumbnail correlates above 0.95.
[[nodiscard]] std::vector<NearTwin> FindNearTwins(std::span<const PictureMeasures> pictures);

}  // namespace firstsweep
