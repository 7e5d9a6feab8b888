#include "workflow/report/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/condition.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMostLettersOfConditions = 70;
constexpr double kNotableShareLeftOut = 0.1;
constexpr std::size_t kMostSentencesOfAKind = 10;

// Empty unless it is notable.
std::string ExclusionSentence(const Analysis& analysis, NameId group) {
  std::size_t left_out = 0;
  std::pair<std::size_t, std::string> commonest;
  for (const auto& [key, count] : analysis.observations.Exclusions()) {
    if (key.first != group || key.second == "practice") continue;
    left_out += count;
    commonest = std::max(commonest, {count, key.second});
  }
  std::size_t total = left_out;
  for (const NameId condition : analysis.observations.Conditions()) {
    for (const ObserverTrials& own : analysis.observations.Of(group, condition)) {
      total += own.trials.size();
    }
  }
  if (left_out < kNotableShareLeftOut * total) return "";
  return fmt::format(" {} of its {} trials were left out, most often as “{}”.", left_out, total,
                     commonest.second);
}

std::string GroupSentence(const Analysis& analysis, NameId group) {
  const TrialTable& names = analysis.names;
  std::vector<const GroupPerformance*> cells;
  std::size_t observers = 0;
  for (const GroupPerformance& cell : analysis.performance) {
    if (cell.group != group) continue;
    cells.push_back(&cell);
    observers = std::max(observers, cell.observers.size());
  }
  const bool by_d_prime = std::ranges::all_of(
      cells, [](const GroupPerformance* cell) { return cell->d_prime.has_value(); });
  const auto value = [&](const GroupPerformance* cell) {
    return by_d_prime ? cell->d_prime->value : 100 * cell->accuracy.value;
  };
  const auto score = [&](const GroupPerformance* cell) {
    return by_d_prime ? "d′ " + Rounded(value(cell), 2) : Rounded(value(cell), 1) + "% correct";
  };
  const auto [worst, best] = std::ranges::minmax(cells, {}, value);
  const std::string who =
      fmt::format("{} ({})", names.groups[group],
                  Counted(observers, names.groups[group] == kSimulatedGroup ? "simulated observer"
                                                                            : "observer"));
  if (score(worst) == score(best)) return fmt::format("{} reached {}.", who, score(best));
  return fmt::format("{} did best at {} ({}) and worst at {} ({}).", who,
                     names.conditions[best->condition], score(best),
                     names.conditions[worst->condition], score(worst));
}

std::string FamilySentence(const Analysis& analysis, const Family& family) {
  const auto& [a, b] = family.names;
  if (!family.Testable()) {
    return fmt::format("Not tested: {} against {}, since {} has no trials yet.", a, b,
                       family.a == kNoName ? a : b);
  }
  if (family.comparisons.empty()) {
    return fmt::format("Not tested: {} against {}, since they share no condition.", a, b);
  }
  std::map<std::string, std::vector<std::string>> by_outcome;
  for (const Comparison& one : family.comparisons) {
    std::string outcome = one.difference ? "the data are inconclusive" : "nothing could be tested";
    if (one.verdict == "different") {
      outcome = fmt::format("{} did better", one.difference->value > 0 ? a : b);
    }
    if (one.verdict == "equivalent") {
      outcome =
          fmt::format("they were equivalent within {} d′", analysis.options.equivalence_margin);
    }
    by_outcome[outcome].push_back(analysis.names.conditions[one.condition]);
  }
  std::vector<std::string> parts;
  for (const auto& [outcome, conditions] : by_outcome) {
    const bool everywhere = conditions.size() == family.comparisons.size();
    parts.push_back(everywhere ? outcome + (conditions.size() > 1 ? " in every condition" : "")
                               : outcome + (InWords(conditions).size() > kMostLettersOfConditions
                                                ? " in " + Counted(conditions.size(), "condition")
                                                : " at " + InWords(conditions)));
  }
  const bool alone =
      std::min(family.comparisons[0].observers_a, family.comparisons[0].observers_b) == 1;
  return fmt::format(
      "{} against {}: {}.{}", a, b, fmt::join(parts, "; "),
      alone
          ? " One side is a single observer, so differences between observers could not be tested."
          : "");
}

}  // namespace

std::string InWords(const std::vector<std::string>& items) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::vector<std::string> Findings(const Analysis& analysis) {
  const TrialTable& names = analysis.names;
  std::vector<std::string> all;
  std::vector<std::string> some;
  const auto close_kind = [&] {
    if (some.size() > kMostSentencesOfAKind) {
      some.resize(kMostSentencesOfAKind);
      some.emplace_back("The tables hold more like these.");
    }
    all.insert(all.end(), some.begin(), some.end());
    some.clear();
  };
  for (const NameId group : analysis.observations.Groups()) {
    if (!names.groups[group].ends_with(kFixedSuffix)) {
      some.push_back(GroupSentence(analysis, group) + ExclusionSentence(analysis, group));
    }
  }
  if (some.empty()) {
    some.emplace_back(names.trials.empty() ? "There are no trials yet."
                                           : "No trial is left to analyse; see the exclusions.");
  }
  close_kind();
  for (const bool testable : {true, false}) {
    for (const Family& family : analysis.families) {
      if (family.Testable() == testable) some.push_back(FamilySentence(analysis, family));
    }
  }
  close_kind();
  for (const Curve& curve : analysis.curves) {
    if (curve.observer != kNoName || !curve.interval) continue;
    const double threshold = curve.fit.curve->location;
    // Beyond the levels shown, only the curve's shape speaks.
    if (std::min(threshold, curve.interval->low) < curve.sweep.levels.front() ||
        std::max(threshold, curve.interval->high) > curve.sweep.levels.back()) {
      continue;
    }
    some.push_back(fmt::format(
        "{} is halfway between chance and its ceiling of {:.0f}% at {} = {:.3g}{} (95% interval "
        "{:.3g} to {:.3g}).",
        names.groups[curve.group], 100 * (1 - curve.fit.curve->lapse), curve.sweep.factor,
        threshold, curve.sweep.rest == kOnlyCondition ? "" : " for " + curve.sweep.rest,
        curve.interval->low, curve.interval->high));
  }
  close_kind();
  const Table kappas = MeanConsistencyTable(names, analysis.consistency);
  for (std::size_t row = 0; row < kappas.RowCount(); ++row) {
    const auto kappa = kappas.Number(row, kappas.Column("mean_kappa"));
    if (!kappa || kappas.Text(row, "group_a") != kappas.Text(0, "group_a")) continue;
    some.push_back(
        fmt::format("Error consistency of {} with {} is κ = {}, as a mean over the conditions.",
                    kappas.Text(row, "group_a"), kappas.Text(row, "group_b"), Rounded(kappa, 3)));
  }
  close_kind();
  return all;
}

}  // namespace firstsweep
