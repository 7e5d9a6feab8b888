#include "analysis/statistics/paired_runs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "analysis/statistics/distributions.h"

namespace firstsweep {

std::optional<PairedTResult> PairedTTest(std::span<const double> x, std::span<const double> y,
                                         double shared_variance) {
  if (x.size() < 2) return std::nullopt;
  std::vector<double> differences(x.size());
  std::ranges::transform(x, y, differences.begin(), std::minus<>());
  const auto pairs = static_cast<double>(x.size());
  const double mean = *Mean(differences);
  const double error = std::sqrt(*Variance(differences) / pairs + shared_variance);
  const double margin = CriticalT(kConfidenceLevel, pairs - 1) * error;
  PairedTResult result{mean, {mean - margin, mean + margin}};
  if (error > 1e-12 * std::abs(mean)) {
    result.p = TwoSidedStudentP(mean / error, pairs - 1);
  } else if (mean == 0) {
    result.p = 1;
  }
  return result;
}

double VarianceFromSharedImages(std::span<const std::vector<PairedAnswer>> runs) {
  std::array<std::vector<double>, 2> by_class;
  for (const std::vector<PairedAnswer>& run : runs) {
    for (const PairedAnswer& answer : run) by_class[answer.is_target].push_back(answer.advantage);
  }
  const std::array means = {Mean(by_class[0]).value_or(0), Mean(by_class[1]).value_or(0)};
  std::unordered_map<std::size_t, double> earlier;
  double covariance = 0;
  for (const std::vector<PairedAnswer>& run : runs) {
    for (const auto [image, is_target, advantage] : run) {
      const double part = (advantage - means[is_target]) / (2.0 * by_class[is_target].size());
      covariance += 2 * part * earlier[image];
      earlier[image] += part;
    }
  }
  return 2 * std::max(0.0, covariance);
}

}  // namespace firstsweep
