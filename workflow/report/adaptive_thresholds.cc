#include "workflow/report/adaptive_thresholds.h"

#include "experiment/trial_source.h"

namespace firstsweep {

std::optional<Table> AdaptiveThresholds(const Study& study, const Analysis& analysis) {
  const StimulusOptions& options = study.protocol.stimuli;
  if (options.design.assignment != Assignment::kAdaptive) return std::nullopt;
  const TrialTable& names = analysis.names;
  const std::vector<Condition> conditions = options.Conditions();
  Table table({"group", "observer", "factor", "trials", "threshold", "low", "high", "note"});
  for (const NameId group : analysis.observations.Groups()) {
    if (!IsParticipantGroup(names.groups[group])) continue;
    // For each observer, the level and correctness of each answer. Their order does not matter.
    std::map<std::string, std::vector<std::pair<std::size_t, bool>>> answers;
    for (std::size_t level = 0; level < conditions.size(); ++level) {
      for (const ObserverTrials& own :
           analysis.observations.Of(group, names.conditions.Find(conditions[level].Name()))) {
        for (const Trial* trial : own.trials) {
          answers[names.observers[own.observer].name].emplace_back(level, trial->correct);
        }
      }
    }
    for (const auto& [observer, own] : answers) {
      QuestPlus quest = QuestFor(options);
      for (const auto& [level, correct] : own) quest.Update(level, correct);
      const ThresholdEstimate estimate = quest.Estimate();
      table.AddRow({names.groups[group], observer, options.factors[0].name, own.size(),
                    estimate.threshold, estimate.interval.low, estimate.interval.high,
                    estimate.beats_guessing ? "" : "do not use: the answers fit guessing too"});
    }
  }
  return table;
}

}  // namespace firstsweep
