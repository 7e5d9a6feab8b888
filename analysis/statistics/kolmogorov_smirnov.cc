#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "analysis/statistics/distributions.h"
#include "analysis/statistics/rank_tests.h"
#include "analysis/statistics/ranks.h"
#include "study/error.h"

namespace firstsweep {
namespace {

constexpr double kMaxLatticePoints = 3e7;

// Kolmogorov's tail. Each of the two series converges quickly on its own side of 1.
double KolmogorovTail(double lambda) {
  constexpr double kPi = std::numbers::pi;
  if (lambda <= 0) return 1;
  double sum = 0;
  for (int k = 1; k <= 20; ++k) {
    sum += lambda < 1 ? std::exp(-std::pow((2 * k - 1) * kPi / lambda, 2) / 8)
                      : (k % 2 == 1 ? 2 : -2) * std::exp(-2 * k * k * lambda * lambda);
  }
  return AsPValue(lambda < 1 ? 1 - std::sqrt(2 * kPi) / lambda * sum : sum);
}

// Walks the lattice of all orderings, and sums the chance of each first step onto |i n - j m| >=
// `gap`, which keeps tiny tails exact. The gap shows only after the counts of values in `ends`.
double ChanceOfGap(std::int64_t m, std::int64_t n, std::int64_t gap,
                   const std::vector<bool>& ends) {
  std::vector<double> reach(n + 1);
  double tail = 0;
  for (std::int64_t i = 0; i <= m; ++i) {
    for (std::int64_t j = 0; j <= n; ++j) {
      const auto left = static_cast<double>(m + n - i - j + 1);
      const double by_x = reach[j] * static_cast<double>(m - i + 1);
      const double by_y = j > 0 ? reach[j - 1] * static_cast<double>(n - j + 1) : 0;
      reach[j] = i + j == 0 ? 1 : (by_x + by_y) / left;
      const bool crosses = ends[i + j] && std::abs(i * n - j * m) >= gap;
      if (crosses) tail += reach[j];
      if (crosses || reach[j] < kSmallestP) reach[j] = 0;
    }
  }
  return AsPValue(tail);
}

}  // namespace

KsResult KsTest(std::span<const double> x, std::span<const double> y, TestRule rule) {
  if (x.empty() || y.empty()) throw InputError("The KS test needs a value in each group.");
  const std::int64_t m = std::ssize(x);
  const std::int64_t n = std::ssize(y);
  std::vector<bool> ends(m + n + 1);
  std::int64_t i = 0;
  std::int64_t j = 0;
  std::int64_t gap = 0;
  for (const TieGroup& group : PoolSamples(x, y)) {
    i += static_cast<std::int64_t>(group.x);
    j += static_cast<std::int64_t>(group.y);
    ends[i + j] = true;
    gap = std::max(gap, std::abs(i * n - j * m));
  }

  KsResult result;
  const auto points = static_cast<double>(m * n);
  result.statistic = result.effect_size = static_cast<double>(gap) / points;
  const double root = std::sqrt(points / static_cast<double>(m + n));
  if (rule == TestRule::kExact && points <= kMaxLatticePoints) {
    result.p = ChanceOfGap(m, n, gap, ends);
    result.p_ignoring_ties = ChanceOfGap(m, n, gap, std::vector<bool>(ends.size(), true));
    result.method = "exact, with ties";
  } else if (rule == TestRule::kMatlab) {
    result.p = KolmogorovTail(result.statistic * (root + 0.12 + 0.11 / root));
    result.method = "asymptotic, with Stephens' correction";
  } else {
    result.p = KolmogorovTail(result.statistic * root);
    result.method = "asymptotic";
  }
  return result;
}

}  // namespace firstsweep
