#pragma once

#include <limits>

namespace firstsweep {

// No p-value is ever 0. One that is too small for a double is given as this upper bound.
inline constexpr double kSmallestP = std::numeric_limits<double>::min();

// Brings a computed probability into [kSmallestP, 1].
[[nodiscard]] double AsPValue(double probability);

[[nodiscard]] double NormalCdf(double z);
// `probability` is in (0, 1).
[[nodiscard]] double NormalQuantile(double probability);
[[nodiscard]] double TwoSidedNormalP(double z);
// The z of a central interval: 1.96 for a level of 0.95.
[[nodiscard]] double CriticalZ(double level);

[[nodiscard]] double TwoSidedStudentP(double t, double degrees_of_freedom);
[[nodiscard]] double CriticalT(double level, double degrees_of_freedom);

[[nodiscard]] double BetaQuantile(double a, double b, double probability);
// The logarithm of the binomial coefficient.
[[nodiscard]] double LogChoose(double n, double k);

}  // namespace firstsweep
