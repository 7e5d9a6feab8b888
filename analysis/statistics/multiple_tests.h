#pragma once

#include <span>
#include <vector>

namespace firstsweep {

// Both take the p-values of one family of tests and return adjusted ones in the same order.

// Bounds the chance of any false rejection (Holm 1979).
[[nodiscard]] std::vector<double> AdjustHolm(std::span<const double> p_values);
// Bounds the expected share of rejections that are false (Benjamini and Hochberg 1995).
[[nodiscard]] std::vector<double> AdjustBenjaminiHochberg(std::span<const double> p_values);

}  // namespace firstsweep
