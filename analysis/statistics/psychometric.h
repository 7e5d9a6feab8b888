#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "study/names.h"

namespace firstsweep {

enum class Sigmoid { kNormal, kLogistic };

inline constexpr Names<Sigmoid, 2> kSigmoidNames = {
    {{Sigmoid::kNormal, "normal"}, {Sigmoid::kLogistic, "logistic"}}};

// guess + (1 - guess - lapse) F((level - location) / scale) (Wichmann and Hill 2001, equation 1).
struct PsychometricCurve {
  Sigmoid sigmoid = Sigmoid::kLogistic;
  // The threshold: the level halfway between the curve's two ends.
  double location = 0;
  // Negative for a curve that falls with the level.
  double scale = 1;
  double guess = 0.5;
  double lapse = 0;

  // The chance of a correct answer.
  [[nodiscard]] double At(double level) const;
};

// The trials at one level. The counts are doubles so that resamples can weight trials.
struct LevelCounts {
  double level = 0;
  double successes = 0;
  double trials = 0;
};

struct PsychometricOptions {
  Sigmoid sigmoid = Sigmoid::kLogistic;
  // Fixed: one over the number of alternatives.
  double guess = 0.5;
  // The lapse rate is fitted between 0 and this.
  double lapse_max = 0.1;
};

struct PsychometricFit {
  // Undefined when the likelihood has no finite maximum; `reason` then says why.
  std::optional<PsychometricCurve> curve;
  std::string_view reason;
  // Where the best step lies, when a step fits better than any curve and lies among the levels.
  std::optional<double> step_level;
  // Of the best curve or step: without the binomial coefficients, and against the saturated model.
  double log_likelihood = 0;
  double deviance = 0;
};

// Maximum likelihood, rising or falling. Levels are distinct and in rising order. For a resample,
// pass the fit to the whole data as `start`, which spares the search for a starting point.
[[nodiscard]] PsychometricFit FitPsychometric(
    std::span<const LevelCounts> counts, const PsychometricOptions& options,
    const std::optional<PsychometricCurve>& start = std::nullopt);

}  // namespace firstsweep
