#pragma once

#include <string>
#include <vector>

#include "analysis/report/page.h"
#include "workflow/replication/runs.h"

namespace firstsweep {

inline constexpr std::string_view kNoQuickVerdict = "no verdict from a quick run";

// The repeats of one model in one setting.
struct RunSeries {
  std::vector<const RunRecord*> runs;

  [[nodiscard]] const RunRecord& First() const { return *runs.front(); }
  [[nodiscard]] std::vector<double> Percents() const;
  [[nodiscard]] double MeanFeatures() const;
  // Point by point.
  [[nodiscard]] std::vector<FigurePoint> MeanCurve() const;
};

// In the order of their first runs. `records` must outlive them.
[[nodiscard]] std::vector<RunSeries> GroupRuns(const std::vector<RunRecord>& records);

// Mean, SD and AUC of each series that measured an accuracy.
[[nodiscard]] Table SummaryTable(const std::vector<RunSeries>& all);
// In each setting, the first model against each of the others.
[[nodiscard]] Table PairTable(const std::vector<RunSeries>& all);
// The paper's number beside ours, the tests, and a verdict.
[[nodiscard]] Table ClaimTable(const Plan& plan, const std::vector<RunSeries>& all);

}  // namespace firstsweep
