#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/psychometric.h"
#include "analysis/statistics/rank_tests.h"
#include "study/seed.h"
#include "study/settings.h"

namespace firstsweep {

// Two groups. Their tests over all conditions are one family.
struct GroupPair {
  std::string a;
  std::string b;

  friend bool operator==(const GroupPair&, const GroupPair&) = default;
};

enum class Unanswered { kExclude, kWrong };
inline constexpr Names<Unanswered, 2> kUnansweredNames = {
    {{Unanswered::kExclude, "exclude"}, {Unanswered::kWrong, "wrong"}}};

// [analysis]
struct AnalysisOptions {
  // A difference in d' whose whole interval lies within this counts as equivalent.
  double equivalence_margin = 0.5;
  std::vector<GroupPair> comparisons;
  TestRule test_rule = TestRule::kExact;
  Sigmoid sigmoid = Sigmoid::kLogistic;
  // Unset, the lapse is at most 0.1 unless the data clearly level off lower.
  std::optional<double> lapse_max;

  bool exclude_bad_timing = true;
  // Quicker answers are anticipations, and left out.
  double min_response_time_ms = 100;
  // Trials whose outcome is `timeout`, and empty responses with no outcome to explain them.
  Unanswered timeouts = Unanswered::kExclude;
  Unanswered blank_responses = Unanswered::kWrong;
  bool include_pilots = false;
  // Whether a group may hold sessions whose planned durations differ.
  bool pool_timings = false;

  // Neither is read from the section. The reasons are by observer.
  Seed seed;
  std::map<std::string, std::string> excluded_observers;

  void Check() const;
};

// The keys of [analysis] replace those of `defaults`.
[[nodiscard]] AnalysisOptions ReadAnalysisOptions(const Settings& root,
                                                  AnalysisOptions defaults = {});

}  // namespace firstsweep
