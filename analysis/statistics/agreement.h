#pragma once

#include <optional>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

// How two observers did on the stimuli that both saw. Doubles, so that resamples can weight them.
struct AgreementCounts {
  double both_correct = 0;
  double only_a_correct = 0;
  double only_b_correct = 0;
  double both_wrong = 0;

  [[nodiscard]] double Total() const {
    return both_correct + only_a_correct + only_b_correct + both_wrong;
  }
};

// Cohen's kappa on correct and wrong: error consistency (Geirhos, Meding and Wichmann 2020).
// Undefined without trials, and when both observers are always right or both always wrong.
[[nodiscard]] std::optional<double> Kappa(const AgreementCounts& counts);

struct ErrorConsistency {
  // The share of trials with the same outcome, and the share that independent observers reach.
  double observed = 0;
  double expected = 0;
  std::optional<double> kappa;
  // The lowest and highest kappa that the two accuracies allow.
  std::optional<Interval> kappa_bounds;
};

// Undefined without trials.
[[nodiscard]] std::optional<ErrorConsistency> MeasureErrorConsistency(
    const AgreementCounts& counts);

}  // namespace firstsweep
