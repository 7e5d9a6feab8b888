#pragma once

#include <filesystem>
#include <string>

#include "analysis/statistics/rank_tests.h"

namespace firstsweep {

enum class StatsKind { kRankSum, kSignedRank, kKs, kRoc, kDPrime, kKappa, kProportion, kAdjust };

inline constexpr Names<StatsKind, 8> kStatsNames = {{{StatsKind::kRankSum, "rank-sum"},
                                                     {StatsKind::kSignedRank, "signed-rank"},
                                                     {StatsKind::kKs, "ks"},
                                                     {StatsKind::kRoc, "roc"},
                                                     {StatsKind::kDPrime, "d-prime"},
                                                     {StatsKind::kKappa, "kappa"},
                                                     {StatsKind::kProportion, "proportion"},
                                                     {StatsKind::kAdjust, "adjust"}}};

struct StatsRequest {
  StatsKind kind = StatsKind::kRankSum;
  std::filesystem::path file;
  // Columns. `by` has two groups; the first in the file is x, or the positives.
  std::string by;
  std::string value;
  // Pairs the rows for signed-rank and kappa; by default their order does.
  std::string pair;
  // For roc: a second score of the same rows, for DeLong's test.
  std::string compare;
  // "COLUMN=VALUE" and the like, as in a trial mapping.
  std::vector<std::string> where;
  TestRule rule = TestRule::kExact;
  ZeroRule zeros = ZeroRule::kDrop;
  bool json = false;
};

// A statistic of any table, as lines of text or as JSON.
[[nodiscard]] std::string ComputeStats(const StatsRequest& request);

}  // namespace firstsweep
