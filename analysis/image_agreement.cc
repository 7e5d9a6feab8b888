#include "analysis/image_agreement.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "analysis/statistics/correlation.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

constexpr int kHalfSplits = 20;
constexpr std::size_t kShownDisagreements = 8;

struct RunningMean {
  double sum = 0;
  double count = 0;

  void Add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double Value() const { return sum / count; }
};

struct StimulusAnswers {
  NameId truth = kNoName;
  RunningMean answer;
  RunningMean correct;
  RunningMean margin;
  RunningMean time_s;
};

using AnswersByStimulus = std::unordered_map<NameId, StimulusAnswers>;

AnswersByStimulus Summarize(std::span<const ObserverTrials> observers, NameId target) {
  AnswersByStimulus all;
  for (const ObserverTrials& own : observers) {
    for (const Trial* trial : own.trials) {
      if (trial->stimulus == kNoName) continue;
      StimulusAnswers& answers = all[trial->stimulus];
      answers.truth = trial->truth;
      answers.answer.Add((target == kNoName ? trial->correct : trial->response == target) ? 1 : 0);
      answers.correct.Add(trial->correct ? 1 : 0);
      if (trial->score) answers.margin.Add(trial->truth == target ? *trial->score : -*trial->score);
      if (trial->correct && trial->response_time_s) answers.time_s.Add(*trial->response_time_s);
    }
  }
  return all;
}

struct AnswerPairs {
  std::vector<double> a;
  std::vector<double> b;
};

// For all stimuli, within classes, and for each of `classes`.
std::vector<AnswerPairs> PairAnswers(const AnswersByStimulus& a, const AnswersByStimulus& b,
                                     std::span<const NameId> classes) {
  std::map<NameId, AnswerPairs> by_class;
  for (const auto& [stimulus, answers] : a) {
    const auto other = b.find(stimulus);
    if (other == b.end()) continue;
    by_class[answers.truth].a.push_back(answers.answer.Value());
    by_class[answers.truth].b.push_back(other->second.answer.Value());
  }
  std::vector<AnswerPairs> scopes(2);
  for (const auto& [truth, pairs] : by_class) {
    for (const auto side : {&AnswerPairs::a, &AnswerPairs::b}) {
      const double mean = *Mean(pairs.*side);
      for (const double value : pairs.*side) {
        (scopes[0].*side).push_back(value);
        (scopes[1].*side).push_back(value - mean);
      }
    }
  }
  for (const NameId truth : classes) scopes.push_back(by_class[truth]);
  return scopes;
}

std::vector<std::optional<double>> Reliabilities(GroupTrials group, NameId target,
                                                 std::span<const NameId> classes, Seed seed) {
  std::vector<std::vector<double>> found(2 + classes.size());
  Random random(seed);
  for (int split = 0; group.size() > 1 && split < kHalfSplits; ++split) {
    random.Shuffle(group);
    const std::size_t half = group.size() / 2;
    const std::vector<AnswerPairs> scopes =
        PairAnswers(Summarize(std::span(group).first(half), target),
                    Summarize(std::span(group).subspan(half), target), classes);
    for (std::size_t i = 0; i < scopes.size(); ++i) {
      if (const auto r = Pearson(scopes[i].a, scopes[i].b)) found[i].push_back(*r);
    }
  }
  std::vector<std::optional<double>> reliabilities(found.size());
  std::ranges::transform(found, reliabilities.begin(), [](const std::vector<double>& rs) {
    return SpearmanBrown(Mean(rs).value_or(0));
  });
  return reliabilities;
}

void KeepLargest(std::vector<Disagreement>& disagreements, const TrialTable& names) {
  std::erase_if(disagreements, [](const Disagreement& one) { return one.a == one.b; });
  const auto end = disagreements.begin() + std::min(disagreements.size(), kShownDisagreements);
  std::ranges::partial_sort(disagreements, end, {}, [&](const Disagreement& one) {
    return std::pair(-std::abs(one.a - one.b), std::string_view(names.stimuli[one.stimulus]));
  });
  disagreements.erase(end, disagreements.end());
}

ImageAgreement AgreeIn(const Observations& observations, const Family& family, NameId condition,
                       Seed seed) {
  const TrialTable& names = observations.Names();
  const AnswersByStimulus a = Summarize(observations.Of(family.a, condition), names.target);
  const AnswersByStimulus b = Summarize(observations.Of(family.b, condition), names.target);
  const auto classes = std::span(names.true_classes).first(names.true_classes.size() == 2 ? 2 : 0);
  const std::vector<AnswerPairs> scopes = PairAnswers(a, b, classes);
  ImageAgreement found;
  if (scopes[0].a.empty()) return found;
  const auto reliabilities =
      Reliabilities(observations.Of(family.a, condition), names.target, classes, seed);
  for (std::size_t i = 0; i < scopes.size(); ++i) {
    found.correlations.push_back(
        {family.names, condition,
         i < 2 ? (i == 0 ? "all" : "within classes") : names.classes[classes[i - 2]],
         scopes[i].a.size(), Pearson(scopes[i].a, scopes[i].b), reliabilities[i]});
  }
  AnswerPairs timed;
  for (const auto& [stimulus, answers] : a) {
    const auto other = b.find(stimulus);
    if (other == b.end()) continue;
    found.disagreements.push_back({family.names, stimulus, condition, answers.truth,
                                   answers.correct.Value(), other->second.correct.Value()});
    if (answers.time_s.count == 0 || other->second.margin.count == 0) continue;
    timed.a.push_back(answers.time_s.Value());
    timed.b.push_back(other->second.margin.Value());
  }
  KeepLargest(found.disagreements, names);
  if (!timed.a.empty()) {
    found.correlations.push_back({family.names, condition, "margin against time", timed.a.size(),
                                  Spearman(timed.a, timed.b)});
  }
  return found;
}

}  // namespace

ImageAgreement MeasureImageAgreement(const Observations& observations,
                                     const std::vector<Family>& families, Seed seed) {
  ImageAgreement all;
  for (const Family& family : families) {
    std::vector<ImageAgreement> parts(family.comparisons.size());
    ParallelFor(parts.size(), [&](std::size_t i) {
      parts[i] =
          AgreeIn(observations, family, family.comparisons[i].condition, seed.Derive("halves"));
    });
    std::vector<Disagreement> disagreements;
    for (const ImageAgreement& part : parts) {
      std::ranges::copy(part.correlations, std::back_inserter(all.correlations));
      std::ranges::copy(part.disagreements, std::back_inserter(disagreements));
    }
    KeepLargest(disagreements, observations.Names());
    std::ranges::copy(disagreements, std::back_inserter(all.disagreements));
  }
  return all;
}

Table CorrelationTable(const TrialTable& names, const ImageAgreement& agreement) {
  Table table({"group_a", "group_b", "condition", "scope", "stimuli", "r", "low", "high",
               "reliability", "ceiling", "note"});
  for (const ImageCorrelation& row : agreement.correlations) {
    const auto interval = row.r ? CorrelationInterval(*row.r, row.stimuli) : std::nullopt;
    table.AddRow({row.groups.a, row.groups.b, names.conditions[row.condition], row.scope,
                  row.stimuli, row.r, Low(interval), High(interval), row.reliability,
                  row.reliability ? Cell(std::sqrt(*row.reliability)) : std::nullopt,
                  row.r ? "" : "a group's answers do not vary"});
  }
  return table;
}

Table DisagreementTable(const TrialTable& names, const ImageAgreement& agreement) {
  Table table({"group_a", "group_b", "stimulus", "condition", "truth", "correct_a", "correct_b"});
  for (const Disagreement& row : agreement.disagreements) {
    table.AddRow({row.groups.a, row.groups.b, names.stimuli[row.stimulus],
                  names.conditions[row.condition],
                  row.truth == kNoName ? "" : names.classes[row.truth], row.a, row.b});
  }
  return table;
}

}  // namespace firstsweep
