#include "analysis/statistics/multiple_tests.h"

#include <algorithm>

#include "analysis/statistics/ranks.h"

namespace firstsweep {

std::vector<double> AdjustHolm(std::span<const double> p_values) {
  std::vector<double> adjusted(p_values.size());
  auto left = static_cast<double>(p_values.size());
  double highest = 0;
  for (const std::size_t test : Rank(p_values).order) {
    adjusted[test] = highest = std::clamp(left-- * p_values[test], highest, 1.0);
  }
  return adjusted;
}

std::vector<double> AdjustBenjaminiHochberg(std::span<const double> p_values) {
  const std::vector<std::size_t> order = Rank(p_values).order;
  std::vector<double> adjusted(order.size());
  double lowest = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    const std::size_t test = order[rank - 1];
    adjusted[test] = lowest = std::min(
        lowest, p_values[test] * static_cast<double>(order.size()) / static_cast<double>(rank));
  }
  return adjusted;
}

}  // namespace firstsweep
