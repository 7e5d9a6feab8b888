#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

namespace firstsweep {

// The width that keeps the proportions of `shape`.
[[nodiscard]] int WidthAtHeight(cv::Size shape, int height_px);

// The largest central part of `source` that has the proportions of `shape`.
[[nodiscard]] cv::Rect CentralCrop(cv::Size source, cv::Size shape);

// The height that one class of photographs can fill with real detail once cropped to `shape`: the
// 5th percentile, so that a stray thumbnail does not blur a whole study, and at most
// `shape.height`. The common resolution of two classes is the smaller of their two values.
[[nodiscard]] int ResolutionOf(std::span<const cv::Size> sources, cv::Size shape);

// Crops centrally, shrinks to `source_height_px` if there is more detail than that, and scales to
// `size`. Nothing is stretched.
[[nodiscard]] cv::Mat FitImage(const cv::Mat& grey, cv::Size size, int source_height_px);

// Averages areas to shrink, and interpolates cubically to enlarge. `size` has about the proportions
// of `image`.
[[nodiscard]] cv::Mat Rescale(const cv::Mat& image, cv::Size size);
// The same to any proportions: each side shrinks or grows by itself.
[[nodiscard]] cv::Mat Stretch(const cv::Mat& image, cv::Size size);

}  // namespace firstsweep
