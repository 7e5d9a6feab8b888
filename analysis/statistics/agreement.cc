#include "analysis/statistics/agreement.h"

#include <cmath>

namespace firstsweep {

std::optional<double> Kappa(const AgreementCounts& counts) {
  const auto [both, only_a, only_b, neither] = counts;
  const double chance_disagreement =
      (both + only_a) * (only_a + neither) + (both + only_b) * (only_b + neither);
  if (chance_disagreement <= 0) return std::nullopt;
  return 2 * (both * neither - only_a * only_b) / chance_disagreement;
}

std::optional<ErrorConsistency> MeasureErrorConsistency(const AgreementCounts& counts) {
  const double trials = counts.Total();
  if (trials <= 0) return std::nullopt;
  const double a = (counts.both_correct + counts.only_a_correct) / trials;
  const double b = (counts.both_correct + counts.only_b_correct) / trials;
  ErrorConsistency result{.observed = (counts.both_correct + counts.both_wrong) / trials,
                          .expected = a * b + (1 - a) * (1 - b),
                          .kappa = Kappa(counts)};
  if (result.kappa) {
    const auto kappa_at = [&](double observed) {
      return (observed - result.expected) / (1 - result.expected);
    };
    result.kappa_bounds = {kappa_at(std::abs(a + b - 1)), kappa_at(1 - std::abs(a - b))};
  }
  return result;
}

}  // namespace firstsweep
