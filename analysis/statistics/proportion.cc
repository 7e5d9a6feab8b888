#include "analysis/statistics/proportion.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/distributions.h"

namespace firstsweep {

std::optional<Interval> WilsonInterval(double successes, double trials, double level) {
  if (trials <= 0) return std::nullopt;
  const double z = CriticalZ(level);
  const double centre = successes + z * z / 2;
  const double margin = z * std::sqrt(successes * (trials - successes) / trials + z * z / 4);
  return Interval{std::max(0.0, (centre - margin) / (trials + z * z)),
                  std::min(1.0, (centre + margin) / (trials + z * z))};
}

std::optional<Interval> ClopperPearsonInterval(double successes, double trials, double level) {
  if (trials <= 0) return std::nullopt;
  const double failures = trials - successes;
  return Interval{successes > 0 ? BetaQuantile(successes, failures + 1, (1 - level) / 2) : 0,
                  failures > 0 ? BetaQuantile(successes + 1, failures, (1 + level) / 2) : 1};
}

}  // namespace firstsweep
