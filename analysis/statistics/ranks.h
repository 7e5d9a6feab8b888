#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace firstsweep {

// Values in rising order, with ties gathered into groups.
struct Ranking {
  // Indices of the values, smallest first.
  std::vector<std::size_t> order;
  // How many of `order` each group takes; 1 for a value without ties.
  std::vector<std::size_t> group_sizes;

  // In the order of the values, from 1; ties share their mean rank.
  [[nodiscard]] std::vector<double> MidRanks() const;
};

// The most that reading a decimal number of this size, and one operation on it, can change it.
[[nodiscard]] double RoundingError(double magnitude);

// Values that differ only by binary rounding, such as 0.1 + 0.2 and 0.3, are ties.
[[nodiscard]] Ranking Rank(std::span<const double> values);
// For values that are less precise than their size suggests, such as differences.
[[nodiscard]] Ranking Rank(std::span<const double> values, std::span<const double> errors);

// How many values of each of two samples share one place in their pooled order.
struct TieGroup {
  std::size_t x = 0;
  std::size_t y = 0;
};

// Smallest value first.
[[nodiscard]] std::vector<TieGroup> PoolSamples(std::span<const double> x,
                                                std::span<const double> y);

}  // namespace firstsweep
