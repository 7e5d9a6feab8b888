#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

struct RocPoint {
  double false_alarm_rate = 0;
  double hit_rate = 0;
};

struct Roc {
  // From (0, 0) to (1, 1), with a point for each distinct score, joined by straight lines.
  std::vector<RocPoint> curve;
  // Ties count as half. It is below 0.5 when negatives tend to score higher.
  double auc = 0.5;
  // DeLong et al. 1988. Undefined unless each class has two scores.
  std::optional<double> auc_variance;
  // The equilibrium point: the accuracy where the curve's miss and false-alarm rates are equal.
  double equal_error_accuracy = 0.5;

  // Clipped to [0, 1].
  [[nodiscard]] std::optional<Interval> AucInterval(double level = kConfidenceLevel) const;
  // The top of the curve at this false-alarm rate, for averaging curves.
  [[nodiscard]] double HitRateAt(double false_alarm_rate) const;
};

// A higher score always means "positive".
struct ClassScores {
  std::vector<double> positives;
  std::vector<double> negatives;

  void Add(double score, bool is_positive) {
    (is_positive ? positives : negatives).push_back(score);
  }
};

// Both are undefined when a class is empty.
[[nodiscard]] std::optional<Roc> MeasureRoc(const ClassScores& scores);
[[nodiscard]] std::optional<double> EqualErrorAccuracy(const ClassScores& scores);
// The score above which to say "positive" for as many misses as false alarms. No class is empty.
[[nodiscard]] double EqualErrorThreshold(const ClassScores& scores);

struct AucComparison {
  double auc_a = 0.5;
  double auc_b = 0.5;
  double variance_of_difference = 0;
  // Undefined when the variance is 0. So is p then, unless the areas are equal, which gives 1.
  std::optional<double> z;
  std::optional<double> p;
};

// DeLong's two-sided test for two scorers of the same items, in the same order.
// Undefined unless each class has two items.
[[nodiscard]] std::optional<AucComparison> DeLongTest(const ClassScores& a, const ClassScores& b);

}  // namespace firstsweep
