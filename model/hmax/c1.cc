#include "model/hmax/c1.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "model/hmax/s1_kernel.h"
#include "stimuli/geometry.h"

namespace firstsweep {
namespace {

constexpr int kMaxModelPixels = 4'000'000;

// A Gabor filter in a circle, and the constant that its whole square loses for a mean of 0. Both
// are scaled so that their difference has norm 1.
struct Gabor {
  cv::Mat1d weights;
  double offset = 0;

  Gabor(int size, double theta_deg) : weights(size, size) {
    const int radius = size / 2;
    const double theta = theta_deg * std::numbers::pi / 180;
    const double wavelength = 2 * size / (4 - 0.025 * (size - 7));
    const double sigma = 0.8 * wavelength;
    for (int v = -radius; v <= radius; ++v) {
      for (int u = -radius; u <= radius; ++u) {
        const double a = u * std::cos(theta) - v * std::sin(theta);
        const double b = 0.3 * (u * std::sin(theta) + v * std::cos(theta));
        weights(v + radius, u + radius) = 4 * (u * u + v * v) > size * size
                                              ? 0
                                              : std::exp(-(a * a + b * b) / (2 * sigma * sigma)) *
                                                    std::cos(2 * std::numbers::pi * a / wavelength);
      }
    }
    weights /= cv::norm(weights - cv::mean(weights)[0]);
    offset = cv::mean(weights)[0];
  }

  // The weights of the four folds at a point. On an axis or diagonal the eight pixels repeat.
  [[nodiscard]] std::array<double, 4> Folded(cv::Point point) const {
    const auto [u, v] = point;
    const auto at = [&](int x, int y) {
      return weights(y + weights.rows / 2, x + weights.cols / 2);
    };
    const double repeats = u == 0 ? 8 : (v == 0 || v == u ? 2 : 1);
    const double a = at(u, v) / (4 * repeats);
    const double b = at(u, -v) / (4 * repeats);
    const double c = at(v, u) / (4 * repeats);
    const double d = at(v, -u) / (4 * repeats);
    return {a + b + c + d, a + b - c - d, a - b + c - d, a - b - c + d};
  }
};

FoldedScale FoldScale(int size, const std::vector<double>& angles_deg,
                      const FoldedFilters& filters) {
  const auto inside = [&](cv::Point point) { return 4 * point.dot(point) <= size * size; };
  FoldedScale scale{.radius = size / 2,
                    .points = static_cast<int>(std::ranges::count_if(filters.points, inside))};
  const std::span points = std::span(filters.points).first(scale.points);
  if (filters.symmetric) {
    const Gabor vertical(size, 0);
    const Gabor diagonal(size, 45);
    scale.offsets = {static_cast<float>(vertical.offset), static_cast<float>(diagonal.offset)};
    for (const cv::Point point : points) {
      for (const double weight : {vertical.Folded(point)[0], vertical.Folded(point)[1],
                                  diagonal.Folded(point)[0], diagonal.Folded(point)[2]}) {
        scale.weights.push_back(weight);
      }
    }
    return scale;
  }
  for (const double angle : angles_deg) {
    const Gabor gabor(size, angle);
    scale.offsets.push_back(gabor.offset);
    for (const cv::Point point : points) {
      std::ranges::copy(gabor.Folded(point), std::back_inserter(scale.weights));
    }
  }
  return scale;
}

}  // namespace

C1Layer::C1Layer(HmaxOptions options) : options_(std::move(options)) {
  options_.Check();
  FoldedFilters filters{.symmetric = options_.orientations_deg == HmaxOptions().orientations_deg,
                        .orientations = static_cast<int>(options_.orientations_deg.size()),
                        .pool_steps = options_.pool_steps,
                        .pool_overlap = options_.pool_overlap};
  for (int u = 0; u <= options_.filter_sizes.back() / 2; ++u) {
    for (int v = 0; v <= u; ++v) filters.points.emplace_back(u, v);
  }
  std::ranges::stable_sort(filters.points, {}, [](cv::Point point) { return point.dot(point); });
  for (const int size : options_.filter_sizes) {
    filters.scales.push_back(FoldScale(size, options_.orientations_deg, filters));
  }
  filters_ = std::make_shared<FoldedFilters>(std::move(filters));
}

cv::Mat C1Layer::Prepare(const cv::Mat& grey, std::string_view name) const {
  const int height = options_.image_height_px;
  const int narrowest = options_.filter_sizes.back() + 1;
  const double width = grey.size().aspectRatio() * height;
  if (width < narrowest - 0.5 || width * height > kMaxModelPixels) {
    throw InputError(fmt::format(
        "{}: is {} x {}, and so {:.0f} pixels wide at the model's height of {}. The model needs {} "
        "to {}. Crop the image, or take it out.",
        name, grey.cols, grey.rows, width, height, narrowest, kMaxModelPixels / height));
  }
  return grey.rows == height ? grey : Rescale(grey, {WidthAtHeight(grey.size(), height), height});
}

C1Pyramid C1Layer::Compute(const cv::Mat& grey) const {
  CV_Assert(grey.type() == CV_8UC1 &&
            std::min(grey.rows, grey.cols) > options_.filter_sizes.back());
  return FilterAndPool(grey, *filters_);
}

}  // namespace firstsweep
