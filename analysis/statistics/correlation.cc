#include "analysis/statistics/correlation.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/distributions.h"
#include "analysis/statistics/ranks.h"

namespace firstsweep {

std::optional<double> Pearson(std::span<const double> x, std::span<const double> y) {
  const double sd_product = StandardDeviation(x).value_or(0) * StandardDeviation(y).value_or(0);
  if (sd_product == 0) return std::nullopt;
  const double mean_x = *Mean(x);
  const double mean_y = *Mean(y);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - mean_x) * (y[i] - mean_y);
  return std::clamp(sum / static_cast<double>(x.size() - 1) / sd_product, -1.0, 1.0);
}

std::optional<double> Spearman(std::span<const double> x, std::span<const double> y) {
  return Pearson(Rank(x).MidRanks(), Rank(y).MidRanks());
}

std::optional<Interval> CorrelationInterval(double r, std::size_t pairs, double level) {
  if (pairs < 4) return std::nullopt;
  const double margin = CriticalZ(level) / std::sqrt(static_cast<double>(pairs - 3));
  return Interval{std::tanh(std::atanh(r) - margin), std::tanh(std::atanh(r) + margin)};
}

std::optional<double> SpearmanBrown(double split_half_r) {
  if (split_half_r <= 0) return std::nullopt;
  return 2 * split_half_r / (1 + split_half_r);
}

}  // namespace firstsweep
