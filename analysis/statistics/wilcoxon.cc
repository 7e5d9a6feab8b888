#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/statistics/distributions.h"
#include "analysis/statistics/rank_tests.h"
#include "analysis/statistics/ranks.h"
#include "study/error.h"

namespace firstsweep {
namespace {

// Each of these takes some tenths of a second.
constexpr double kMaxRankSumWork = 2e9;
constexpr double kMaxRankSumStates = 1e7;
constexpr std::size_t kMaxExactPairs = 900;

// `chances[s]` is that of twice the statistic being s; its mean is the middle of the list.
ExactTails TailsOf(const std::vector<double>& chances, double statistic) {
  const double middle = static_cast<double>(chances.size() - 1) / 2;
  double less = 0;
  double greater = 0;
  double farther = 0;
  for (std::size_t i = 0; i < chances.size(); ++i) {
    const auto twice = static_cast<double>(i);
    if (twice <= 2 * statistic) less += chances[i];
    if (twice >= 2 * statistic) greater += chances[i];
    if (std::abs(twice - middle) >= std::abs(2 * statistic - middle)) farther += chances[i];
  }
  return {AsPValue(less), AsPValue(greater), AsPValue(2 * std::min(less, greater)),
          AsPValue(farther)};
}

void AddNormalApproximations(WilcoxonResult& result, double mean, double variance) {
  if (variance <= 0) return;
  const double distance = result.statistic - mean;
  const double corrected = std::copysign(std::max(0.0, std::abs(distance) - 0.5), distance);
  result.normal.z = distance / std::sqrt(variance);
  result.normal.p = TwoSidedNormalP(*result.normal.z);
  result.normal_corrected.z = corrected / std::sqrt(variance);
  result.normal_corrected.p = TwoSidedNormalP(*result.normal_corrected.z);
}

void ChooseP(WilcoxonResult& result, bool correct_continuity) {
  if (result.exact) {
    result.p = result.exact->doubled;
    result.method = "exact, with ties";
  } else if (correct_continuity) {
    result.p = result.normal_corrected.p;
    result.method = "normal, with tie and continuity corrections";
  } else {
    result.p = result.normal.p;
    result.method = "normal, with tie correction";
  }
}

// Deals the tie groups out in turn. `by_taken[k][s]` is the chance that x has got k of the values
// so far, with 2U = s. Chances, since the counts would overflow.
std::vector<double> RankSumChances(const std::vector<TieGroup>& groups, std::size_t m,
                                   std::size_t n) {
  std::vector<std::vector<double>> by_taken = {{1.0}};
  std::size_t dealt = 0;
  for (const TieGroup& group : groups) {
    const std::size_t size = group.x + group.y;
    std::vector<std::vector<double>> next(std::min(m, dealt + size) + 1);
    for (std::size_t k = 0; k < by_taken.size(); ++k) {
      if (by_taken[k].empty()) continue;
      const std::size_t y_left = n - (dealt - k);
      for (std::size_t j = size - std::min(size, y_left); j <= std::min(size, m - k); ++j) {
        const double chance = std::exp(LogChoose(m - k, j) + LogChoose(y_left, size - j) -
                                       LogChoose(m + n - dealt, size));
        const std::size_t gain = j * (2 * (dealt - k) + size - j);
        std::vector<double>& sums = next[k + j];
        sums.resize(2 * (k + j) * (dealt + size - k - j) + 1);
        for (std::size_t s = 0; s < by_taken[k].size(); ++s) {
          sums[s + gain] += chance * by_taken[k][s];
        }
      }
    }
    by_taken = std::move(next);
    dealt += size;
  }
  return by_taken[m];
}

bool RankSumIsQuick(const std::vector<TieGroup>& groups, double m, double n) {
  const double smaller = std::min(m, n);
  const double states = (smaller + 1) * m * n;
  double work = 0;
  for (const TieGroup& group : groups) {
    work += (std::min(static_cast<double>(group.x + group.y), smaller) + 1) * states;
  }
  return work <= kMaxRankSumWork && states <= kMaxRankSumStates;
}

std::vector<double> SignedRankChances(const std::vector<double>& ranks) {
  std::vector<double> chances = {1.0};
  for (const double rank : ranks) {
    const auto twice = static_cast<std::size_t>(2 * rank);
    chances.resize(chances.size() + twice);
    for (std::size_t s = chances.size(); s-- > 0;) {
      chances[s] = (chances[s] + (s >= twice ? chances[s - twice] : 0)) / 2;
    }
  }
  return chances;
}

}  // namespace

RankSumResult RankSumTest(std::span<const double> x, std::span<const double> y, TestRule rule) {
  if (x.empty() || y.empty()) throw InputError("The rank-sum test needs a value in each group.");
  const std::vector<TieGroup> groups = PoolSamples(x, y);
  const auto m = static_cast<double>(x.size());
  const auto n = static_cast<double>(y.size());
  RankSumResult result;
  double y_below = 0;
  double tie_term = 0;
  for (const TieGroup& group : groups) {
    const auto size = static_cast<double>(group.x + group.y);
    result.statistic += static_cast<double>(group.x) * (y_below + static_cast<double>(group.y) / 2);
    y_below += static_cast<double>(group.y);
    tie_term += size * size * size - size;
  }
  result.rank_sum_x = result.statistic + m * (m + 1) / 2;
  result.effect_size = 2 * result.statistic / (m * n) - 1;
  if (groups.size() > 1) {
    AddNormalApproximations(result, m * n / 2,
                            m * n / 12 * (m + n + 1 - tie_term / ((m + n) * (m + n - 1))));
  }
  if (rule == TestRule::kExact ? RankSumIsQuick(groups, m, n)
                               : rule == TestRule::kMatlab && std::min(m, n) < 10 && m + n < 20) {
    result.exact = TailsOf(RankSumChances(groups, x.size(), y.size()), result.statistic);
  }
  ChooseP(result, /*correct_continuity=*/true);
  return result;
}

SignedRankResult SignedRankTest(std::span<const double> x, std::span<const double> y, TestRule rule,
                                ZeroRule zeros) {
  if (x.empty() || x.size() != y.size()) {
    throw InputError(
        "The signed-rank test needs one or more pairs, and no value without its pair.");
  }
  std::vector<double> differences;
  std::vector<double> sizes;
  std::vector<double> errors;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double error = RoundingError(std::max(std::abs(x[i]), std::abs(y[i])));
    const double difference = std::abs(x[i] - y[i]) <= error ? 0 : x[i] - y[i];
    if (difference == 0 && zeros == ZeroRule::kDrop) continue;
    differences.push_back(difference);
    sizes.push_back(std::abs(difference));
    errors.push_back(difference == 0 ? 0 : error);
  }
  const std::vector<double> all_ranks = Rank(sizes, errors).MidRanks();

  SignedRankResult result;
  std::vector<double> ranks;
  double total = 0;
  double squares = 0;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    if (differences[i] == 0) continue;
    ranks.push_back(all_ranks[i]);
    total += all_ranks[i];
    squares += all_ranks[i] * all_ranks[i];
    if (differences[i] > 0) result.statistic += all_ranks[i];
  }
  result.nonzero_pairs = ranks.size();
  result.effect_size = total > 0 ? 2 * result.statistic / total - 1 : 0;
  AddNormalApproximations(result, total / 2, squares / 4);
  if (rule == TestRule::kExact ? differences.size() <= kMaxExactPairs
                               : rule == TestRule::kMatlab && ranks.size() <= 15) {
    std::ranges::sort(ranks);
    result.exact = TailsOf(SignedRankChances(ranks), result.statistic);
  }
  ChooseP(result, /*correct_continuity=*/rule != TestRule::kMatlab);
  return result;
}

}  // namespace firstsweep
