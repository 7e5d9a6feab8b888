#pragma once

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "model/hmax/c1.h"
#include "model/hmax/prototype.h"

// HMAX in plain doubles, to hold against docs/models.md.
namespace firstsweep::reference {

inline cv::Mat1d Filter(int size, double theta_deg) {
  const int r = size / 2;
  const double theta = theta_deg * std::numbers::pi / 180;
  const double lambda = 2.0 * size / (4 - 0.05 * (size - 7) / 2);
  cv::Mat1d g(size, size, 0.0);
  for (int v = -r; v <= r; ++v) {
    for (int u = -r; u <= r; ++u) {
      if (std::hypot(u, v) > size / 2.0) continue;
      const double along = u * std::cos(theta) - v * std::sin(theta);
      const double across = u * std::sin(theta) + v * std::cos(theta);
      g(v + r, u + r) =
          std::exp(-(along * along + 0.09 * across * across) / (2 * std::pow(0.8 * lambda, 2))) *
          std::cos(2 * std::numbers::pi * along / lambda);
    }
  }
  g -= cv::mean(g)[0];
  return cv::Mat(g / cv::norm(g));
}

inline cv::Mat1d S1(const cv::Mat1d& image, int size, double theta_deg) {
  const cv::Mat1d filter = Filter(size, theta_deg);
  const int r = size / 2;
  cv::Mat1d map(image.size(), 0.0);
  for (int y = r + 1; y <= image.rows - 1 - r; ++y) {
    for (int x = r + 1; x <= image.cols - 1 - r; ++x) {
      const cv::Mat window = image(cv::Rect(x - r, y - r, size, size)).clone();
      const double energy = window.dot(window);
      if (energy > 0) map(y, x) = std::abs(window.dot(filter)) / std::sqrt(energy);
    }
  }
  return map;
}

// [band][orientation].
using Maps = std::vector<std::vector<cv::Mat1d>>;

inline Maps C1(const cv::Mat& grey, const HmaxOptions& options) {
  Maps bands(options.pool_steps.size());
  for (std::size_t band = 0; band < bands.size(); ++band) {
    const int d = options.pool_steps[band];
    for (const double theta : options.orientations_deg) {
      const cv::Mat merged = cv::max(S1(grey, options.filter_sizes[2 * band], theta),
                                     S1(grey, options.filter_sizes[2 * band + 1], theta));
      cv::Mat1d& map = bands[band].emplace_back((grey.rows + d - 1) / d, (grey.cols + d - 1) / d);
      for (int i = 0; i < map.rows; ++i) {
        for (int j = 0; j < map.cols; ++j) {
          const cv::Rect window(j * d, i * d, options.pool_overlap * d, options.pool_overlap * d);
          cv::minMaxLoc(merged(window & cv::Rect({}, grey.size())), nullptr, &map(i, j));
        }
      }
    }
  }
  return bands;
}

inline double S2(const std::vector<cv::Mat1d>& band, const Prototype& patch, int top, int left) {
  const float* value = patch.values.data();
  double sum = 1e-10;
  for (const cv::Mat1d& map : band) {
    for (int i = top; i < top + patch.size; ++i) {
      const double* row = i >= 0 && i < map.rows ? map[i] : nullptr;
      for (int j = left; j < left + patch.size; ++j, ++value) {
        const double z = row != nullptr && j >= 0 && j < map.cols ? row[j] : 0;
        sum += (z - *value) * (z - *value);
      }
    }
  }
  return sum;
}

inline double C2(const Maps& bands, const Prototype& patch) {
  const int t = (patch.size - 1) / 2;
  double least = HUGE_VAL;
  for (const auto& band : bands) {
    for (int i = 0; i < band[0].rows; ++i) {
      for (int j = 0; j < band[0].cols; ++j) least = std::min(least, S2(band, patch, i - t, j - t));
    }
  }
  return least;
}

}  // namespace firstsweep::reference
