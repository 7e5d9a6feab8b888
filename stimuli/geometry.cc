#include "stimuli/geometry.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace firstsweep {

int WidthAtHeight(cv::Size shape, int height_px) {
  return std::max(1, cvRound(shape.aspectRatio() * height_px));
}

cv::Rect CentralCrop(cv::Size source, cv::Size shape) {
  const cv::Size crop(std::min(source.width, WidthAtHeight(shape, source.height)),
                      std::clamp(cvRound(source.width / shape.aspectRatio()), 1, source.height));
  return {{(source.width - crop.width) / 2, (source.height - crop.height) / 2}, crop};
}

int ResolutionOf(std::span<const cv::Size> sources, cv::Size shape) {
  std::vector<int> heights;
  for (const cv::Size source : sources) heights.push_back(CentralCrop(source, shape).height);
  std::ranges::sort(heights);
  return std::min(heights.at(heights.size() / 20), shape.height);
}

cv::Mat FitImage(const cv::Mat& grey, cv::Size size, int source_height_px) {
  cv::Mat picture = grey(CentralCrop(grey.size(), size));
  if (picture.rows > source_height_px) {
    picture = Rescale(picture, {WidthAtHeight(size, source_height_px), source_height_px});
  }
  return Rescale(picture, size);
}

cv::Mat Rescale(const cv::Mat& image, cv::Size size) {
  cv::Mat scaled;
  cv::resize(image, scaled, size, 0, 0,
             size.height < image.rows ? cv::INTER_AREA : cv::INTER_CUBIC);
  return scaled;
}

// INTER_AREA averages only if neither side grows, and INTER_CUBIC never does.
cv::Mat Stretch(const cv::Mat& image, cv::Size size) {
  cv::Mat shrunk;
  cv::resize(image, shrunk, {std::min(size.width, image.cols), std::min(size.height, image.rows)},
             0, 0, cv::INTER_AREA);
  return Rescale(shrunk, size);
}

}  // namespace firstsweep
