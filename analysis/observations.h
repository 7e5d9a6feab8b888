#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/analysis_options.h"
#include "analysis/statistics/signal_detection.h"
#include "analysis/trials/trials.h"

namespace firstsweep {

// One observer's trials in one condition.
struct ObserverTrials {
  NameId observer = 0;
  std::vector<const Trial*> trials;
};

// In the order of the observers' names.
using GroupTrials = std::vector<ObserverTrials>;

// The trials that count, by group and condition.
class Observations {
 public:
  // `table` must outlive it. Planned durations that differ within a group are an InputError.
  Observations(const TrialTable& table, const AnalysisOptions& options);

  [[nodiscard]] const TrialTable& Names() const { return table_; }
  // Those that have trials: people first, and conditions in the order of their levels.
  [[nodiscard]] const std::vector<NameId>& Groups() const { return groups_; }
  [[nodiscard]] const std::vector<NameId>& Conditions() const { return conditions_; }
  // Empty if the group has none there.
  [[nodiscard]] const GroupTrials& Of(NameId group, NameId condition) const;
  // Trials left out, by group and reason.
  [[nodiscard]] const auto& Exclusions() const { return exclusions_; }

  // Whether there is a target class, and so a d'.
  [[nodiscard]] bool IsDetection() const { return table_.target != kNoName; }
  // Trials without a response are neither yes nor no.
  [[nodiscard]] DetectionCounts CountsOf(const ObserverTrials& trials) const;

 private:
  const TrialTable& table_;
  std::vector<NameId> groups_;
  std::vector<NameId> conditions_;
  std::map<std::pair<NameId, NameId>, GroupTrials> cells_;
  std::map<std::pair<NameId, std::string>, std::size_t> exclusions_;
};

// People, and those who stand in for them; every other group is a model or an import.
[[nodiscard]] bool IsParticipantGroup(std::string_view group);

}  // namespace firstsweep
