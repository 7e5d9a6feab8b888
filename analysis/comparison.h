#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/bootstrap.h"
#include "analysis/statistics/rank_tests.h"
#include "study/table.h"

namespace firstsweep {

// Two groups in one condition, on the stimuli that both saw.
struct Comparison {
  NameId condition = 0;
  // 0 if they share none; all their trials are compared then.
  std::size_t shared_stimuli = 0;
  std::size_t observers_a = 0;
  std::size_t observers_b = 0;
  // Of d', or of accuracy where there is no target class. Without it, `note` says why.
  std::optional<BootstrapInterval> difference;
  std::optional<TestResult> rank_sum;
  std::optional<TestResult> ks;
  // Of those three, over the family.
  std::array<std::optional<double>, 3> holm;
  // "different", "equivalent" or "inconclusive".
  std::string_view verdict;
  std::string note;
};

struct Family {
  GroupPair names;
  // kNoName for a group that has no trials.
  NameId a = kNoName;
  NameId b = kNoName;
  bool declared = false;
  std::vector<Comparison> comparisons;

  [[nodiscard]] bool Testable() const { return a != kNoName && b != kNoName; }
};

// The declared families, then one for each other pair: all among a few groups, else participants
// and a model. Each family is corrected by itself, so that more groups change no earlier result.
[[nodiscard]] std::vector<Family> CompareGroups(const Observations& observations,
                                                const Bootstrap& bootstrap,
                                                const AnalysisOptions& options);

[[nodiscard]] Table TestsTable(const TrialTable& names, const std::vector<Family>& families);

}  // namespace firstsweep
