#pragma once

#include <optional>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

// Trials of a yes/no task. The counts are doubles so that resamples can weight trials.
struct DetectionCounts {
  double hits = 0;
  double misses = 0;
  double false_alarms = 0;
  double correct_rejections = 0;

  void Add(bool is_target, bool said_yes) {
    if (is_target) {
      ++(said_yes ? hits : misses);
    } else {
      ++(said_yes ? false_alarms : correct_rejections);
    }
  }

  // Uncorrected. Each is undefined without trials of its kind.
  [[nodiscard]] std::optional<double> HitRate() const;
  [[nodiscard]] std::optional<double> FalseAlarmRate() const;

  // Whether a rate is 0 or 1, so that d' rests on the correction and the number of trials.
  [[nodiscard]] bool HasExtremeRate() const;
};

enum class RateCorrection {
  kLogLinear,  // (k + 0.5) / (n + 1), always (Hautus 1995).
  kHalfCount,  // 0 becomes 1 / 2n and 1 becomes 1 - 1 / 2n (Macmillan and Kaplan 1985).
  kNone,       // d' is undefined at an extreme rate.
};

struct Sensitivity {
  // z(H) - z(F).
  double d_prime = 0;
  // -(z(H) + z(F)) / 2; positive for an observer who leans towards "no".
  double criterion = 0;
  // The sampling variance of d' (Gourevitch and Galanter 1967); the criterion's is a quarter.
  double variance = 0;

  [[nodiscard]] Interval DPrimeInterval(double level = kConfidenceLevel) const;
  [[nodiscard]] Interval CriterionInterval(double level = kConfidenceLevel) const;
};

// Undefined without both target and distractor trials.
[[nodiscard]] std::optional<Sensitivity> MeasureSensitivity(
    const DetectionCounts& counts, RateCorrection correction = RateCorrection::kLogLinear);

}  // namespace firstsweep
