#include "analysis/statistics/resampled_t.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "analysis/statistics/distributions.h"

namespace firstsweep {

std::optional<PairedTResult> CorrectedResampledTTest(std::span<const double> x,
                                                     std::span<const double> y,
                                                     double test_to_train_ratio, double level) {
  if (x.size() < 2) return std::nullopt;
  std::vector<double> differences(x.size());
  std::ranges::transform(x, y, differences.begin(), std::minus<>());
  const auto runs = static_cast<double>(x.size());
  const double mean = *Mean(differences);
  const double error = std::sqrt(*Variance(differences) * (1 / runs + test_to_train_ratio));
  const double margin = CriticalT(level, runs - 1) * error;
  PairedTResult result{mean, {mean - margin, mean + margin}};
  if (error > 1e-12 * std::abs(mean)) {
    result.p = TwoSidedStudentP(mean / error, runs - 1);
  } else if (mean == 0) {
    result.p = 1;
  }
  return result;
}

}  // namespace firstsweep
