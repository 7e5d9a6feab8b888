#include "workflow/report/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/condition.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMostNamedConditions = 6;
constexpr std::size_t kMostSentencesOfAKind = 10;

std::string ScoreOf(const GroupPerformance& cell) {
  return cell.d_prime ? "d′ " + Rounded(cell.d_prime->value, 2)
                      : Rounded(100 * cell.accuracy.value, 1) + "% correct";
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
  const auto [worst, best] = std::ranges::minmax(
      cells, {}, [](const GroupPerformance* cell) { return cell->accuracy.value; });
  const std::string who =
      fmt::format("{} ({})", names.groups[group],
                  Counted(observers, names.groups[group] == kSimulatedGroup ? "simulated observer"
                                                                            : "observer"));
  if (worst == best) return fmt::format("{} reached {}.", who, ScoreOf(*best));
  return fmt::format("{} went from {} at {} to {} at {}.", who, ScoreOf(*best),
                     names.conditions[best->condition], ScoreOf(*worst),
                     names.conditions[worst->condition]);
}

std::string FamilySentence(const Analysis& analysis, const Family& family) {
  const auto& [a, b] = family.names;
  if (!family.Testable()) {
    return fmt::format("Not tested: {} against {}, since {} has no trials yet.", a, b,
                       family.a == kNoName ? a : b);
  }
  if (family.comparisons.empty())
    return fmt::format("Not tested: {} against {}, since they share no condition.", a, b);
  std::map<std::string, std::vector<std::string>> by_outcome;
  for (const Comparison& one : family.comparisons) {
    std::string outcome = one.difference ? "the data are inconclusive" : "nothing could be tested";
    if (one.verdict == "different")
      outcome = fmt::format("{} did better", one.difference->value > 0 ? a : b);
    if (one.verdict == "equivalent")
      outcome =
          fmt::format("they were equivalent within {} d′", analysis.options.equivalence_margin);
    by_outcome[outcome].push_back(analysis.names.conditions[one.condition]);
  }
  std::vector<std::string> parts;
  for (const auto& [outcome, conditions] : by_outcome) {
    const bool everywhere = conditions.size() == family.comparisons.size();
    parts.push_back(everywhere ? outcome + (conditions.size() > 1 ? " in every condition" : "")
                               : outcome + (conditions.size() > kMostNamedConditions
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
    if (!names.groups[group].ends_with(kFixedSuffix))
      some.push_back(GroupSentence(analysis, group));
  }
  if (some.empty()) some.emplace_back("No trial is left to analyse; see the exclusions.");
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
    if (threshold < curve.sweep.levels.front() || threshold > curve.sweep.levels.back()) continue;
    some.push_back(
        fmt::format("{} is halfway between chance and its ceiling at {} = {:.3g}{} (95% interval "
                    "{:.3g} to {:.3g}).",
                    names.groups[curve.group], curve.sweep.factor, threshold,
                    curve.sweep.rest == kOnlyCondition ? "" : " for " + curve.sweep.rest,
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
