#include "analysis/performance.h"

#include <algorithm>

#include "analysis/statistics/proportion.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

ObserverPerformance MeasureObserver(const Observations& observations,
                                    const ObserverTrials& trials) {
  const NameId target = observations.Names().target;
  ObserverPerformance result{.observer = trials.observer,
                             .trials = trials.trials.size(),
                             .counts = observations.CountsOf(trials)};
  ClassScores scores;
  std::vector<double> times_s;
  std::vector<double> correct_times_s;
  float least_sure = 1;
  for (const Trial* trial : trials.trials) {
    least_sure = std::min(least_sure, trial->confidence.value_or(1));
  }
  for (const Trial* trial : trials.trials) {
    if (trial->correct) ++result.correct;
    if (trial->response_time_s && !trial->blank) times_s.push_back(*trial->response_time_s);
    if (trial->response_time_s && trial->correct) {
      correct_times_s.push_back(*trial->response_time_s);
    }
    if (trial->score) {
      scores.Add(*trial->score, trial->truth == target);
    } else if (trial->confidence && trial->response != kNoName) {
      // From a sure no to a sure yes.
      scores.Add((trial->response == target ? 1 : -1) * (*trial->confidence - least_sure + 1),
                 trial->truth == target);
    }
  }
  result.sensitivity = MeasureSensitivity(result.counts);
  if (observations.IsDetection()) result.roc = MeasureRoc(scores);
  result.median_time_s = Median(times_s);
  result.median_correct_time_s = Median(correct_times_s);
  return result;
}

template <typename Owner, typename Member>
std::optional<double> Field(const std::optional<Owner>& owner, Member member) {
  return owner ? std::optional<double>((*owner).*member) : std::nullopt;
}

template <typename Select>
std::optional<double> MeanOver(const std::vector<ObserverPerformance>& observers, Select select) {
  std::vector<double> values;
  for (const ObserverPerformance& observer : observers) {
    if (const std::optional<double> value = select(observer)) values.push_back(*value);
  }
  return Mean(values);
}

}  // namespace

std::vector<GroupPerformance> MeasurePerformance(const Observations& observations,
                                                 const Bootstrap& bootstrap) {
  std::vector<GroupPerformance> groups;
  for (const NameId group : observations.Groups()) {
    for (const NameId condition : observations.Conditions()) {
      if (!observations.Of(group, condition).empty()) groups.push_back({group, condition});
    }
  }
  ParallelFor(groups.size(), [&](std::size_t i) {
    GroupPerformance& result = groups[i];
    const GroupTrials& trials = observations.Of(result.group, result.condition);
    for (const ObserverTrials& own : trials) {
      result.observers.push_back(MeasureObserver(observations, own));
    }
    result.accuracy = IntervalOf(*bootstrap.Estimate(trials, Measure::kAccuracy));
    if (auto& interval = result.accuracy.interval) {
      interval = {std::max(0.0, interval->low), std::min(1.0, interval->high)};
    }
    if (observations.IsDetection()) {
      if (const auto d_prime = bootstrap.Estimate(trials, Measure::kDPrime)) {
        result.d_prime = IntervalOf(*d_prime);
      }
    }
    const auto& all = result.observers;
    result.criterion = MeanOver(
        all, [](const auto& one) { return Field(one.sensitivity, &Sensitivity::criterion); });
    result.auc = MeanOver(all, [](const auto& one) { return Field(one.roc, &Roc::auc); });
    result.equal_error_accuracy =
        MeanOver(all, [](const auto& one) { return Field(one.roc, &Roc::equal_error_accuracy); });
    result.median_time_s = MeanOver(all, [](const auto& one) { return one.median_time_s; });
  });
  return groups;
}

Table PerformanceTable(const TrialTable& names, const std::vector<GroupPerformance>& groups) {
  Table table({"observer",
               "group",
               "condition",
               "n",
               "accuracy",
               "hit_rate",
               "false_alarm_rate",
               "d_prime",
               "criterion",
               "auc",
               "equal_error_accuracy",
               "accuracy_low",
               "accuracy_high",
               "d_prime_low",
               "d_prime_high",
               "criterion_low",
               "criterion_high",
               "auc_low",
               "auc_high",
               "at_ceiling",
               "median_response_time",
               "median_correct_response_time",
               "note"});
  for (const GroupPerformance& group : groups) {
    for (const ObserverPerformance& one : group.observers) {
      const auto accuracy = WilsonInterval(one.correct, one.trials);
      const auto d_prime =
          one.sensitivity ? std::optional(one.sensitivity->DPrimeInterval()) : std::nullopt;
      const auto criterion =
          one.sensitivity ? std::optional(one.sensitivity->CriterionInterval()) : std::nullopt;
      const auto auc = one.roc ? one.roc->AucInterval() : std::nullopt;
      std::string_view note = one.roc ? "" : "no AUC: no scores or ratings";
      if (!one.sensitivity) {
        note = names.target == kNoName ? "no d': no target class"
                                       : "no d': needs answers to both classes";
      }
      table.AddRow({names.observers[one.observer].name,
                    names.groups[group.group],
                    names.conditions[group.condition],
                    one.trials,
                    one.Accuracy(),
                    one.counts.HitRate(),
                    one.counts.FalseAlarmRate(),
                    Field(one.sensitivity, &Sensitivity::d_prime),
                    Field(one.sensitivity, &Sensitivity::criterion),
                    Field(one.roc, &Roc::auc),
                    Field(one.roc, &Roc::equal_error_accuracy),
                    Low(accuracy),
                    High(accuracy),
                    Low(d_prime),
                    High(d_prime),
                    Low(criterion),
                    High(criterion),
                    Low(auc),
                    High(auc),
                    one.AtCeiling(),
                    one.median_time_s,
                    one.median_correct_time_s,
                    note});
    }
  }
  return table;
}

Table GroupTable(const TrialTable& names, const std::vector<GroupPerformance>& groups) {
  Table table({"group", "condition", "observers", "accuracy", "accuracy_low", "accuracy_high",
               "d_prime", "d_prime_low", "d_prime_high", "at_ceiling", "criterion", "auc",
               "equal_error_accuracy", "median_response_time"});
  for (const GroupPerformance& group : groups) {
    const auto d_prime = group.d_prime ? group.d_prime->interval : std::nullopt;
    table.AddRow({names.groups[group.group], names.conditions[group.condition],
                  group.observers.size(), group.accuracy.value, Low(group.accuracy.interval),
                  High(group.accuracy.interval), Field(group.d_prime, &BootstrapInterval::value),
                  Low(d_prime), High(d_prime),
                  std::ranges::count_if(group.observers, &ObserverPerformance::AtCeiling),
                  group.criterion, group.auc, group.equal_error_accuracy, group.median_time_s});
  }
  return table;
}

}  // namespace firstsweep
