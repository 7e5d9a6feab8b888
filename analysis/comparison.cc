#include "analysis/comparison.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "analysis/statistics/multiple_tests.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMostGroupsPairedFreely = 4;

std::vector<Family> ChooseFamilies(const Observations& observations,
                                   const AnalysisOptions& options) {
  const NameList& names = observations.Names().groups;
  std::vector<Family> families;
  const auto add = [&](const GroupPair& pair, bool declared) {
    const auto id = [&](const std::string& name) {
      return std::ranges::count(observations.Groups(), names.Find(name)) > 0 ? names.Find(name)
                                                                             : kNoName;
    };
    if (std::ranges::count(families, pair, &Family::names) +
            std::ranges::count(families, GroupPair{pair.b, pair.a}, &Family::names) ==
        0) {
      families.push_back({pair, id(pair.a), id(pair.b), declared});
    }
  };
  for (const GroupPair& pair : options.comparisons) add(pair, true);
  std::vector<NameId> groups = observations.Groups();
  std::erase_if(groups, [&](NameId group) { return names[group].ends_with(kFixedSuffix); });
  const bool all_pairs = groups.size() <= kMostGroupsPairedFreely;
  for (std::size_t a = 0; a < groups.size(); ++a) {
    for (std::size_t b = a + 1; b < groups.size(); ++b) {
      if (all_pairs ||
          IsParticipantGroup(names[groups[a]]) != IsParticipantGroup(names[groups[b]])) {
        add({names[groups[a]], names[groups[b]]}, false);
      }
    }
  }
  return families;
}

std::unordered_set<NameId> StimuliOf(const GroupTrials& group) {
  std::unordered_set<NameId> stimuli;
  for (const ObserverTrials& own : group) {
    for (const Trial* trial : own.trials) stimuli.insert(trial->stimulus);
  }
  stimuli.erase(kNoName);
  return stimuli;
}

Comparison Compare(const Observations& observations, const Bootstrap& bootstrap,
                   const Family& family, NameId condition, double margin, TestRule rule) {
  std::array<GroupTrials, 2> groups = {observations.Of(family.a, condition),
                                       observations.Of(family.b, condition)};
  std::unordered_set<NameId> shared = StimuliOf(groups[0]);
  std::erase_if(shared, [others = StimuliOf(groups[1])](NameId stimulus) {
    return !others.contains(stimulus);
  });
  Comparison result{.condition = condition, .shared_stimuli = shared.size()};
  bool mostly_at_ceiling = false;
  for (GroupTrials& group : groups) {
    for (ObserverTrials& own : group) {
      std::erase_if(own.trials, [&](const Trial* trial) {
        return !shared.empty() && !shared.contains(trial->stimulus);
      });
    }
    std::erase_if(group, [](const ObserverTrials& own) { return own.trials.empty(); });
    mostly_at_ceiling |= observations.IsDetection() &&
                         2 * std::ranges::count_if(group, [&](const ObserverTrials& own) {
                           return observations.CountsOf(own).HasExtremeRate();
                         }) > std::ssize(group);
  }
  const Measure measure = observations.IsDetection() ? Measure::kDPrime : Measure::kAccuracy;
  const std::optional<GroupEstimate> a = bootstrap.Estimate(groups[0], measure);
  const std::optional<GroupEstimate> b = bootstrap.Estimate(groups[1], measure);
  if (!a || !b) {
    result.note = (a ? family.names.b : family.names.a) + " lacks answers to both classes here";
    return result;
  }
  result.observers_a = a->values.size();
  result.observers_b = b->values.size();
  result.difference = IntervalOf(*a, *b);
  result.rank_sum = RankSumTest(a->values, b->values, rule);
  result.ks = KsTest(a->values, b->values, rule);

  const std::optional<Interval> interval = result.difference->interval;
  // Two values that the number of trials has capped look alike whatever the truth.
  const bool equivalent = interval && measure == Measure::kDPrime && !mostly_at_ceiling &&
                          interval->low > -margin && interval->high < margin;
  const bool different = interval && (interval->low > 0 || interval->high < 0);
  result.verdict = equivalent ? "equivalent" : (different ? "different" : "inconclusive");
  const auto note = [&](bool holds, const char* text) {
    if (holds) result.note += (result.note.empty() ? "" : "; ") + std::string(text);
  };
  note(!interval, a->too_few_images || b->too_few_images ? "too few images for an interval"
                                                         : "no resample differs");
  note(mostly_at_ceiling, "d' mostly at its ceiling");
  note(shared.empty(), "no shared stimuli");
  note(std::min(result.observers_a, result.observers_b) == 1,
       "a group of one, so about that observer only");
  return result;
}

std::optional<double> POf(const Comparison& comparison, std::size_t test) {
  if (!comparison.difference) return std::nullopt;
  return std::array<std::optional<double>, 3>{comparison.difference->p, comparison.rank_sum->p,
                                              comparison.ks->p}[test];
}

void CorrectFamily(std::vector<Comparison>& comparisons) {
  for (std::size_t test = 0; test < 3; ++test) {
    std::vector<double> p_values;
    for (const Comparison& comparison : comparisons) {
      if (const auto p = POf(comparison, test)) p_values.push_back(*p);
    }
    const std::vector<double> adjusted = AdjustHolm(p_values);
    auto next = adjusted.begin();
    for (Comparison& comparison : comparisons) {
      if (POf(comparison, test)) comparison.holm[test] = *next++;
    }
  }
}

}  // namespace

std::vector<Family> CompareGroups(const Observations& observations, const Bootstrap& bootstrap,
                                  const AnalysisOptions& options) {
  std::vector<Family> families = ChooseFamilies(observations, options);
  for (Family& family : families) {
    std::vector<NameId> conditions = observations.Conditions();
    std::erase_if(conditions, [&](NameId condition) {
      return observations.Of(family.a, condition).empty() ||
             observations.Of(family.b, condition).empty();
    });
    family.comparisons.resize(conditions.size());
    ParallelFor(conditions.size(), [&](std::size_t i) {
      family.comparisons[i] = Compare(observations, bootstrap, family, conditions[i],
                                      options.equivalence_margin, options.test_rule);
    });
    CorrectFamily(family.comparisons);
  }
  return families;
}

Table TestsTable(const TrialTable& names, const std::vector<Family>& families) {
  Table table({"group_a", "group_b", "condition", "test", "n_a", "n_b", "shared_stimuli",
               "statistic", "low", "high", "effect_size", "p", "p_holm", "verdict", "method",
               "declared", "note"});
  for (const Family& family : families) {
    for (const Comparison& one : family.comparisons) {
      const auto add = [&](std::size_t test, std::string_view name,
                           const std::optional<TestResult>& result) {
        const auto interval = test == 0 && one.difference ? one.difference->interval : std::nullopt;
        table.AddRow({family.names.a, family.names.b, names.conditions[one.condition], name,
                      one.observers_a, one.observers_b, one.shared_stimuli,
                      result ? Cell(result->statistic) : std::nullopt, Low(interval),
                      High(interval), result ? Cell(result->effect_size) : std::nullopt,
                      POf(one, test), one.holm[test], test == 0 ? one.verdict : "",
                      result ? result->method : "", family.declared, one.note});
      };
      std::optional<TestResult> difference;
      if (one.difference) {
        difference = {1, "bootstrap over observers and images", one.difference->value,
                      one.difference->value};
      }
      add(0, names.target == kNoName ? "accuracy_difference" : "d_prime_difference", difference);
      add(1, "rank_sum", one.rank_sum);
      add(2, "ks", one.ks);
    }
  }
  return table;
}

}  // namespace firstsweep
