#include "analysis/observations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "study/condition.h"

namespace firstsweep {
namespace {

// Empty for a trial that counts.
std::string ExclusionReason(const TrialTable& table, const Trial& trial,
                            const AnalysisOptions& options) {
  const bool pilot = trial.phase == TrialPhase::kPilot;
  if (trial.phase == TrialPhase::kPractice) return "practice";
  if (pilot && !options.include_pilots) return "pilot";
  const auto excluded = options.excluded_observers.find(table.observers[trial.observer].name);
  if (excluded != options.excluded_observers.end()) {
    return fmt::format("{} excluded: {}", excluded->first, excluded->second);
  }
  if (trial.outcome == Outcome::kInterrupted) return "interrupted";
  // Pilots run on any display, so whoever asks for them does not ask for their timing.
  if (trial.timing_fault != kNoName && options.exclude_bad_timing && !pilot) {
    return "bad timing: " + table.timing_faults[trial.timing_fault];
  }
  if ((trial.outcome == Outcome::kTimeout && options.timeouts == Unanswered::kExclude) ||
      (trial.blank && options.blank_responses == Unanswered::kExclude)) {
    return "no answer";
  }
  if (options.min_response_time_ms > 0 && trial.response_time_s &&
      *trial.response_time_s < options.min_response_time_ms / 1000) {
    return "anticipation";
  }
  return "";
}

void RequireOneTiming(const TrialTable& table, const Trial& first, const Trial& other) {
  for (std::size_t i = 0; i < first.planned.size(); ++i) {
    const float a_ms = 1000 * first.planned[i].value_or(0);
    const float b_ms = 1000 * other.planned[i].value_or(0);
    // Two measurements of one screen's rate differ by far less.
    if (std::abs(a_ms - b_ms) <= std::max(1.0F, 0.01F * a_ms)) continue;
    throw InputError(
        fmt::format("{} and {} had different timings in the condition {}: {:.1f} ms against {:.1f} "
                    "ms. Analyse them apart, or pool them on purpose with --pool-timings.",
                    table.observers[first.observer].name, table.observers[other.observer].name,
                    table.conditions[first.condition], a_ms, b_ms));
  }
}

}  // namespace

bool IsParticipantGroup(std::string_view group) {
  return group == kHumanGroup || group == kPilotGroup || group == kSimulatedGroup;
}

Observations::Observations(const TrialTable& table, const AnalysisOptions& options)
    : table_(table) {
  std::map<std::pair<NameId, NameId>, ObserverTrials> by_observer;
  std::map<std::pair<NameId, NameId>, const Trial*> first_timed;
  for (const Trial& trial : table.trials) {
    const NameId group = table.observers[trial.observer].group;
    if (const std::string reason = ExclusionReason(table, trial, options); !reason.empty()) {
      ++exclusions_[{group, reason}];
      continue;
    }
    by_observer[{trial.observer, trial.condition}].trials.push_back(&trial);
    if (trial.planned[0] && !options.pool_timings) {
      RequireOneTiming(
          table, *first_timed.try_emplace({group, trial.condition}, &trial).first->second, trial);
    }
  }
  std::set<NameId> groups;
  std::map<Condition, NameId> conditions;
  for (auto& [key, trials] : by_observer) {
    trials.observer = key.first;
    cells_[{table.observers[key.first].group, key.second}].push_back(std::move(trials));
  }
  for (auto& [key, cell] : cells_) {
    std::ranges::sort(cell, {}, [&](const ObserverTrials& trials) {
      return table.observers[trials.observer].name;
    });
    groups.insert(key.first);
    conditions.emplace(ParseCondition(table.conditions[key.second]), key.second);
  }
  groups_.assign(groups.begin(), groups.end());
  std::ranges::sort(groups_, {}, [&](NameId group) {
    return std::pair(!IsParticipantGroup(table.groups[group]), table.groups[group]);
  });
  for (const auto& entry : conditions) conditions_.push_back(entry.second);
}

const GroupTrials& Observations::Of(NameId group, NameId condition) const {
  static const GroupTrials kNone;
  const auto found = cells_.find({group, condition});
  return found == cells_.end() ? kNone : found->second;
}

DetectionCounts Observations::CountsOf(const ObserverTrials& trials) const {
  DetectionCounts counts;
  for (const Trial* trial : trials.trials) {
    if (IsDetection() && trial->response != kNoName) {
      counts.Add(trial->truth == table_.target, trial->response == table_.target);
    }
  }
  return counts;
}

}  // namespace firstsweep
