#include "analysis/analysis_options.h"

#include <algorithm>

namespace firstsweep {

void AnalysisOptions::Check() const {
  RequireWithin(equivalence_margin, 0, 10, "equivalence_margin");
  RequireWithin(lapse_max.value_or(0), 0, 0.4, "lapse_max");
  RequireWithin(min_response_time_ms, 0, 60'000, "min_response_time_ms");
  for (const GroupPair& pair : comparisons) {
    RequireOption(pair.a != pair.b && std::ranges::count(comparisons, pair) == 1, "comparisons",
                  "must each name two different groups, once");
  }
}

AnalysisOptions ReadAnalysisOptions(const Settings& root, AnalysisOptions defaults) {
  const Settings section = root.Section("analysis");
  section.Read("equivalence_margin", defaults.equivalence_margin);
  for (const Settings& pair : section.Sections("comparisons")) {
    defaults.comparisons.push_back(
        {pair.Require<std::string>("a"), pair.Require<std::string>("b")});
  }
  section.Read("test_rule", defaults.test_rule, kTestRuleNames);
  section.Read("sigmoid", defaults.sigmoid, kSigmoidNames);
  section.Read("lapse_max", defaults.lapse_max);
  section.Read("exclude_bad_timing", defaults.exclude_bad_timing);
  section.Read("min_response_time_ms", defaults.min_response_time_ms);
  section.Read("timeouts", defaults.timeouts, kUnansweredNames);
  section.Read("blank_responses", defaults.blank_responses, kUnansweredNames);
  section.Read("include_pilots", defaults.include_pilots);
  section.Read("pool_timings", defaults.pool_timings);
  section.Check(defaults);
  return defaults;
}

}  // namespace firstsweep
