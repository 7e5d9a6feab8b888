#include "analysis/consistency.h"

#include <algorithm>
#include <set>

#include "analysis/statistics/agreement.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

// Beyond these, a sample of the pairs keeps the time linear in the trials.
constexpr std::size_t kMostPairs = 1000;
constexpr std::size_t kMostGroupsAllPaired = 12;

using Answers = std::vector<const Trial*>;

std::vector<Answers> FirstAnswersByStimulus(const GroupTrials& group) {
  std::vector<Answers> all;
  for (const ObserverTrials& own : group) {
    Answers& answers = all.emplace_back(own.trials);
    std::erase_if(answers, [](const Trial* trial) { return trial->stimulus == kNoName; });
    std::ranges::stable_sort(answers, {}, &Trial::stimulus);
    answers.erase(std::ranges::unique(answers, {}, &Trial::stimulus).begin(), answers.end());
  }
  return all;
}

std::set<std::pair<std::size_t, std::size_t>> ChoosePairs(std::size_t count_a, std::size_t count_b,
                                                          bool same, Seed seed) {
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  const bool all = (same ? count_a * (count_a - 1) / 2 : count_a * count_b) <= kMostPairs;
  Random random(seed);
  for (std::size_t i = 0; all ? i < count_a * count_b : pairs.size() < kMostPairs; ++i) {
    const std::size_t pair = all ? i : random.Below(count_a * count_b);
    if (!same || pair / count_b < pair % count_b) pairs.emplace(pair / count_b, pair % count_b);
  }
  return pairs;
}

void MeasurePairs(const Observations& observations, const Bootstrap& bootstrap, Seed seed,
                  Consistency& row) {
  const std::vector<Answers> a = FirstAnswersByStimulus(observations.Of(row.a, row.condition));
  const std::vector<Answers> b = FirstAnswersByStimulus(observations.Of(row.b, row.condition));
  const auto pairs = ChoosePairs(a.size(), b.size(), row.a == row.b, seed);
  std::vector<double> kappas;
  std::vector<double> sums(kResamples);
  std::vector<double> defined(kResamples);
  row.note = "no shared stimuli";
  for (const auto& [first, second] : pairs) {
    std::array<double, 4> counts{};
    std::array<Resamples, 4> weighted{};
    auto other = b[second].begin();
    for (const Trial* trial : a[first]) {
      while (other != b[second].end() && (*other)->stimulus < trial->stimulus) ++other;
      if (other == b[second].end() || (*other)->stimulus != trial->stimulus) continue;
      const int cell = (trial->correct ? 0 : 2) + ((*other)->correct ? 0 : 1);
      ++counts[cell];
      AddTo(weighted[cell], bootstrap.WeightsOf(*trial));
    }
    const AgreementCounts agreement{counts[0], counts[1], counts[2], counts[3]};
    const std::optional<double> kappa = Kappa(agreement);
    if (agreement.Total() > 0) row.note = "every pair was always right, or always wrong";
    if (!kappa) continue;
    kappas.push_back(*kappa);
    row.shared_stimuli += agreement.Total();
    for (std::size_t i = 0; i < kResamples; ++i) {
      if (const auto resampled =
              Kappa({weighted[0][i], weighted[1][i], weighted[2][i], weighted[3][i]})) {
        sums[i] += *resampled;
        ++defined[i];
      }
    }
  }
  if (kappas.empty()) return;
  std::vector<double> means;
  for (std::size_t i = 0; i < kResamples; ++i) {
    if (defined[i] > 0) means.push_back(sums[i] / defined[i]);
  }
  row.kappa = Mean(kappas);
  row.interval = PercentileInterval(means);
  row.pairs = kappas.size();
  row.shared_stimuli /= static_cast<double>(row.pairs);
  row.note = pairs.size() == kMostPairs ? "a random sample of the pairs" : "";
}

}  // namespace

std::vector<Consistency> MeasureConsistency(const Observations& observations,
                                            const Bootstrap& bootstrap, Seed seed) {
  const NameList& names = observations.Names().groups;
  std::vector<NameId> groups = observations.Groups();
  std::erase_if(groups, [&](NameId group) { return names[group].ends_with(kFixedSuffix); });
  std::vector<Consistency> rows;
  for (auto a = groups.begin(); a != groups.end(); ++a) {
    for (auto b = a; b != groups.end(); ++b) {
      if (a != b && groups.size() > kMostGroupsAllPaired && !IsParticipantGroup(names[*a])) break;
      for (const NameId condition : observations.Conditions()) {
        if (!observations.Of(*a, condition).empty() &&
            observations.Of(*b, condition).size() > (a == b ? 1 : 0)) {
          rows.push_back({*a, *b, condition});
        }
      }
    }
  }
  ParallelFor(rows.size(), [&](std::size_t i) {
    MeasurePairs(observations, bootstrap, seed.Derive("pairs"), rows[i]);
  });
  return rows;
}

Table ConsistencyTable(const TrialTable& names, const std::vector<Consistency>& rows) {
  Table table({"group_a", "group_b", "condition", "kappa", "low", "high", "pairs", "shared_stimuli",
               "note"});
  for (const Consistency& row : rows) {
    table.AddRow({names.groups[row.a], names.groups[row.b], names.conditions[row.condition],
                  row.kappa, Low(row.interval), High(row.interval), row.pairs, row.shared_stimuli,
                  row.note});
  }
  return table;
}

Table MeanConsistencyTable(const TrialTable& names, const std::vector<Consistency>& rows) {
  Table table({"group_a", "group_b", "conditions", "mean_kappa"});
  std::vector<double> kappas;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (row->kappa) kappas.push_back(*row->kappa);
    if (row + 1 != rows.end() && row[1].a == row->a && row[1].b == row->b) continue;
    table.AddRow({names.groups[row->a], names.groups[row->b], kappas.size(), Mean(kappas)});
    kappas.clear();
  }
  return table;
}

}  // namespace firstsweep
