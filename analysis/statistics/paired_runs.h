#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

struct PairedTResult {
  // Of x - y.
  double mean_difference = 0;
  Interval interval;
  // Undefined when all differences are equal, unless they are 0, which gives 1.
  std::optional<double> p;
};

// The two-sided paired t test. `shared_variance` is a part of the mean difference's variance that
// all pairs have in common, and that their spread cannot show. Undefined for fewer than two pairs.
[[nodiscard]] std::optional<PairedTResult> PairedTTest(std::span<const double> x,
                                                       std::span<const double> y,
                                                       double shared_variance = 0);

// One test image of one run, on which two methods were scored.
struct PairedAnswer {
  std::size_t image = 0;
  bool is_target = false;
  // 1 if only the first method was right, -1 if only the second, and else 0.
  int advantage = 0;
};

// Runs on random splits of one data set share its luck. This is the variance that the luck gives to
// their mean difference in accuracy, a share that weighs both classes equally. It is the covariance
// between runs on the same test images (two-way clustering; Cameron, Gelbach and Miller 2011),
// doubled to allow for their shared training images.
[[nodiscard]] double VarianceFromSharedImages(std::span<const std::vector<PairedAnswer>> runs);

}  // namespace firstsweep
