#include "analysis/statistics/ranks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace firstsweep {

std::vector<double> Ranking::MidRanks() const {
  std::vector<double> ranks(order.size());
  std::size_t done = 0;
  for (const std::size_t size : group_sizes) {
    const double rank = static_cast<double>(2 * done + size + 1) / 2;
    for (std::size_t i = 0; i < size; ++i) ranks[order[done++]] = rank;
  }
  return ranks;
}

double RoundingError(double magnitude) {
  return 2 * std::numeric_limits<double>::epsilon() * std::abs(magnitude);
}

Ranking Rank(std::span<const double> values) {
  std::vector<double> errors(values.size());
  std::ranges::transform(values, errors.begin(), RoundingError);
  return Rank(values, errors);
}

Ranking Rank(std::span<const double> values, std::span<const double> errors) {
  Ranking ranking{.order = std::vector<std::size_t>(values.size())};
  std::iota(ranking.order.begin(), ranking.order.end(), 0);
  std::ranges::stable_sort(ranking.order, {}, [&](std::size_t i) { return values[i]; });
  std::size_t first = 0;
  for (const std::size_t i : ranking.order) {
    if (ranking.group_sizes.empty() || values[i] - values[first] > errors[i] + errors[first]) {
      first = i;
      ranking.group_sizes.push_back(0);
    }
    ++ranking.group_sizes.back();
  }
  return ranking;
}

std::vector<TieGroup> PoolSamples(std::span<const double> x, std::span<const double> y) {
  std::vector<double> pooled(x.begin(), x.end());
  pooled.insert(pooled.end(), y.begin(), y.end());
  const Ranking ranking = Rank(pooled);
  std::vector<TieGroup> groups;
  auto next = ranking.order.begin();
  for (const std::size_t size : ranking.group_sizes) {
    TieGroup& group = groups.emplace_back();
    for (std::size_t i = 0; i < size; ++i) ++(*next++ < x.size() ? group.x : group.y);
  }
  return groups;
}

}  // namespace firstsweep
