#include "analysis/statistics/descriptive.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace firstsweep {

// Summed about the first value, so that equal values give exactly that value and no variance.
std::optional<double> Mean(std::span<const double> values) {
  if (values.empty()) return std::nullopt;
  double sum = 0;
  for (const double value : values) sum += value - values[0];
  return values[0] + sum / static_cast<double>(values.size());
}

std::optional<double> Median(std::span<const double> values) { return Quantile(values, 0.5); }

std::optional<double> Quantile(std::span<const double> values, double probability) {
  if (values.empty()) return std::nullopt;
  std::vector<double> sorted(values.begin(), values.end());
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = sorted.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(sorted.begin(), below, sorted.end());
  if (below + 1 == sorted.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, sorted.end()), place - std::floor(place));
}

std::optional<Interval> PercentileInterval(std::span<const double> values, double level) {
  if (values.empty()) return std::nullopt;
  return Interval{*Quantile(values, (1 - level) / 2), *Quantile(values, (1 + level) / 2)};
}

std::optional<double> Variance(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double mean = *Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum / static_cast<double>(values.size() - 1);
}

std::optional<double> StandardDeviation(std::span<const double> values) {
  const std::optional<double> variance = Variance(values);
  return variance ? std::optional(std::sqrt(*variance)) : std::nullopt;
}

}  // namespace firstsweep
