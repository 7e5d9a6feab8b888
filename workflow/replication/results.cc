#include "workflow/replication/results.h"

#include <fmt/format.h>

#include "analysis/statistics/paired_runs.h"
#include "analysis/statistics/rank_tests.h"

namespace firstsweep {
namespace {

// How far below the paper's accuracy ours may lie and still count as the same, in points.
constexpr double kSameLevelPoints = 2;

bool IsOfTarget(char outcome) { return outcome == kHit || outcome == kMiss; }
int IsRight(char outcome) { return outcome == kHit || outcome == kCorrectRejection ? 1 : 0; }

auto SettingOf(const RunRecord& run) {
  return std::tie(run.experiment, run.dataset, run.train_targets, run.value);
}

std::vector<Cell> SettingCells(const RunRecord& run) {
  return {run.experiment, run.dataset,
          run.train_targets > 0 ? Cell(run.train_targets) : std::nullopt,
          run.value != 0 ? Cell(FormatNumber(run.value)) : std::nullopt};
}

std::optional<PairedTResult> PairedTest(const RunSeries& a, const RunSeries& b) {
  std::vector<std::vector<PairedAnswer>> runs(a.runs.size());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::string& of_a = a.runs[run]->outcomes;
    const std::string& of_b = b.runs[run]->outcomes;
    for (std::size_t image = 0; image < of_a.size(); ++image) {
      if (of_a[image] == kUntested) continue;
      runs[run].push_back(
          {image, IsOfTarget(of_a[image]), IsRight(of_a[image]) - IsRight(of_b[image])});
    }
  }
  return PairedTTest(a.Percents(), b.Percents(), 100 * 100 * VarianceFromSharedImages(runs));
}

// The rank tests follow MATLAB's rules, as the papers' did.
void AddTests(std::vector<Cell>& cells, const RunSeries& a, const RunSeries& b) {
  const auto paired = PairedTest(a, b);
  cells.insert(cells.end(), {RankSumTest(a.Percents(), b.Percents(), TestRule::kMatlab).p,
                             KsTest(a.Percents(), b.Percents(), TestRule::kMatlab).p,
                             paired ? paired->p : std::nullopt});
}

std::string MeanAndSd(const RunSeries& series) {
  return fmt::format("{} ± {}", Rounded(Mean(series.Percents()), 1),
                     Rounded(StandardDeviation(series.Percents()), 1));
}

std::string_view VerdictOn(const Claim& claim, const RunSeries& a, const RunSeries* b) {
  if (b == nullptr) {
    return *Mean(a.Percents()) >= *claim.paper_a - kSameLevelPoints ? "replicated"
                                                                    : "not replicated";
  }
  const auto paired = PairedTest(a, *b);
  const bool clear = paired && paired->p && *paired->p < 0.05;
  const bool better = *Mean(a.Percents()) > *Mean(b->Percents());
  if (claim.paper_a && claim.paper_a == claim.paper_b) {
    return clear ? "not replicated" : "replicated";
  }
  if (better) return clear ? "replicated" : "same direction, not significant";
  return clear ? "not replicated: the reverse" : "not replicated";
}

}  // namespace

std::vector<double> RunSeries::Percents() const {
  std::vector<double> percents(runs.size());
  std::ranges::transform(runs, percents.begin(),
                         [](const RunRecord* run) { return 100 * run->accuracy; });
  return percents;
}

double RunSeries::MeanFeatures() const {
  double sum = 0;
  for (const RunRecord* run : runs) sum += run->features;
  return sum / static_cast<double>(runs.size());
}

std::vector<FigurePoint> RunSeries::MeanCurve() const {
  std::size_t length = SIZE_MAX;
  for (const RunRecord* run : runs) length = std::min(length, run->curve.size());
  std::vector<FigurePoint> points(length);
  for (const RunRecord* run : runs) {
    for (std::size_t i = 0; i < length; ++i) {
      points[i] = {run->curve[i][0],
                   points[i].y + run->curve[i][1] / static_cast<double>(runs.size())};
    }
  }
  return points;
}

std::vector<RunSeries> GroupRuns(const std::vector<RunRecord>& records) {
  std::vector<RunSeries> all;
  std::map<std::tuple<std::string, std::string, int, double, std::string>, std::size_t> places;
  for (const RunRecord& run : records) {
    const auto [place, is_new] =
        places.try_emplace(std::tuple_cat(SettingOf(run), std::tie(run.model)), all.size());
    if (is_new) all.emplace_back();
    all[place->second].runs.push_back(&run);
  }
  return all;
}

Table SummaryTable(const std::vector<RunSeries>& all) {
  Table table({"experiment", "dataset", "train_targets", "swept_value", "model", "features", "runs",
               "accuracy_percent", "sd", "auc"});
  for (const RunSeries& series : all) {
    if (series.First().tested_on == 0) continue;
    std::vector<double> aucs(series.runs.size());
    std::ranges::transform(series.runs, aucs.begin(), &RunRecord::auc);
    std::vector<Cell> cells = SettingCells(series.First());
    cells.insert(cells.end(),
                 {series.First().model, Rounded(series.MeanFeatures(), 0), series.runs.size(),
                  Rounded(Mean(series.Percents()), 2),
                  Rounded(StandardDeviation(series.Percents()), 2), Rounded(Mean(aucs), 4)});
    table.AddRow(cells);
  }
  return table;
}

Table PairTable(const std::vector<RunSeries>& all) {
  Table table({"experiment", "dataset", "train_targets", "swept_value", "a", "b",
               "difference_points", "low", "high", "p_rank_sum", "p_ks", "p_paired"});
  for (const RunSeries& b : all) {
    const RunSeries& a = *std::ranges::find_if(all, [&](const RunSeries& other) {
      return SettingOf(other.First()) == SettingOf(b.First());
    });
    if (&a == &b || a.First().tested_on == 0) continue;
    const auto paired = PairedTest(a, b);
    std::vector<Cell> cells = SettingCells(a.First());
    cells.insert(cells.end(),
                 {a.First().model, b.First().model, *Mean(a.Percents()) - *Mean(b.Percents()),
                  paired ? Cell(paired->interval.low) : std::nullopt,
                  paired ? Cell(paired->interval.high) : std::nullopt});
    AddTests(cells, a, b);
    table.AddRow(cells);
  }
  return table;
}

Table ClaimTable(const Plan& plan, const std::vector<RunSeries>& all) {
  Table table({"claim", "paper", "ours", "verdict", "p_rank_sum", "p_ks", "p_paired"});
  for (const Claim& claim : plan.claims) {
    const auto find = [&](const std::string& model) -> const RunSeries* {
      const auto found = std::ranges::find_if(all, [&](const RunSeries& series) {
        return series.First().model == model &&
               SettingOf(series.First()) == std::tuple(claim.experiment, claim.dataset,
                                                       claim.train_targets,
                                                       claim.value.value_or(0));
      });
      return found == all.end() ? nullptr : &*found;
    };
    const RunSeries* a = find(claim.a);
    const RunSeries* b = find(claim.b);
    std::vector<Cell> cells = {
        claim.text, claim.paper_a
                        ? FormatNumber(*claim.paper_a) +
                              (claim.paper_b ? " against " + FormatNumber(*claim.paper_b) : "")
                        : ""};
    if (a == nullptr || (b == nullptr && !claim.b.empty())) {
      cells.insert(cells.end(),
                   {"", plan.FindDataset(claim.dataset).images.empty() ? "not run: data missing"
                                                                       : "not run"});
    } else {
      cells.insert(cells.end(), {MeanAndSd(*a) + (b == nullptr ? "" : " against " + MeanAndSd(*b)),
                                 plan.quick ? kNoQuickVerdict : VerdictOn(claim, *a, b)});
      if (b != nullptr) AddTests(cells, *a, *b);
    }
    cells.resize(table.Columns().size(), std::nullopt);
    table.AddRow(cells);
  }
  return table;
}

}  // namespace firstsweep
