#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "study/names.h"

namespace firstsweep {

// How the p-value of a rank test is found.
enum class TestRule {
  kExact,       // Counts all relabellings, ties kept; asymptotic where that would be slow.
  kMatlab,      // What ranksum, signrank and kstest2 do by default.
  kAsymptotic,  // The large-sample formula at any size.
};

inline constexpr Names<TestRule, 3> kTestRuleNames = {{{TestRule::kExact, "exact"},
                                                       {TestRule::kMatlab, "matlab"},
                                                       {TestRule::kAsymptotic, "asymptotic"}}};

// What all three tests report.
struct TestResult {
  // Two-sided.
  double p = 1;
  // How `p` was found, in words for a report.
  std::string_view method;
  // U of x, the sum of the positive ranks, or D.
  double statistic = 0;
  // The rank-biserial correlation, from -1 to 1 and positive when x is larger; for KS, D.
  double effect_size = 0;
};

struct ExactTails {
  // The chance of a statistic at most, and at least, as large as the one observed.
  double less = 1;
  double greater = 1;
  // Twice the smaller tail, capped at 1.
  double doubled = 1;
  // The chance of a statistic at least as far from its mean.
  double by_distance = 1;
};

struct NormalApproximation {
  // Undefined when all values tie; p is then 1.
  std::optional<double> z;
  double p = 1;
};

struct WilcoxonResult : TestResult {
  // Present when `p` is exact.
  std::optional<ExactTails> exact;
  // Both use the variance under ties; the second also moves the statistic 0.5 towards its mean.
  NormalApproximation normal;
  NormalApproximation normal_corrected;
};

struct RankSumResult : WilcoxonResult {
  double rank_sum_x = 0;
};

// The Wilcoxon rank-sum (Mann-Whitney) test. An empty sample is an InputError.
[[nodiscard]] RankSumResult RankSumTest(std::span<const double> x, std::span<const double> y,
                                        TestRule rule = TestRule::kExact);

// Pairs without a difference are removed before ranking (Wilcoxon) or after it (Pratt 1959).
enum class ZeroRule { kDrop, kPratt };

inline constexpr Names<ZeroRule, 2> kZeroRuleNames = {
    {{ZeroRule::kDrop, "drop"}, {ZeroRule::kPratt, "pratt"}}};

struct SignedRankResult : WilcoxonResult {
  std::size_t nonzero_pairs = 0;
};

// The Wilcoxon signed-rank test of x - y. Differences that are equal in decimal are ties.
// No pairs, or samples of unequal size, are an InputError.
[[nodiscard]] SignedRankResult SignedRankTest(std::span<const double> x, std::span<const double> y,
                                              TestRule rule = TestRule::kExact,
                                              ZeroRule zeros = ZeroRule::kDrop);

struct KsResult : TestResult {
  // Present when `p` is exact: the textbook value, which assumes continuous data.
  std::optional<double> p_ignoring_ties;
};

// The two-sample Kolmogorov-Smirnov test. An empty sample is an InputError.
[[nodiscard]] KsResult KsTest(std::span<const double> x, std::span<const double> y,
                              TestRule rule = TestRule::kExact);

}  // namespace firstsweep
