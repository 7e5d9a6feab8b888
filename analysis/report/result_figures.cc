#include "analysis/report/result_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/condition.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMostPanels = 12;
constexpr std::size_t kMostCategories = 24;
constexpr std::size_t kMostSeries = 14;

// People are black. A model's two criteria share its look.
int LookOfGroup(const Analysis& analysis, NameId group) {
  std::string name = analysis.names.groups[group];
  if (name.ends_with(kFixedSuffix)) name.resize(name.size() - kFixedSuffix.size());
  int look = IsParticipantGroup(analysis.names.groups[analysis.observations.Groups()[0]]) ? 0 : 1;
  for (const NameId other : analysis.observations.Groups()) {
    if (analysis.names.groups[other] == name) break;
    if (!analysis.names.groups[other].ends_with(kFixedSuffix)) ++look;
  }
  return look;
}

std::string FactorLabel(const std::string& factor) {
  return factor == kSoaFactor ? "SOA (s)" : factor;
}

struct ConditionAxis {
  Panel panel;
  std::map<NameId, double> x_of;
  // A small step along the axis, to set groups apart.
  double nudge = 0.08;
};

// The numeric factor with the most levels runs along x, with a panel for each level of the others.
// Failing that, the conditions are categories.
std::vector<ConditionAxis> ConditionAxes(const Analysis& analysis, const std::string& y_label) {
  std::vector<ConditionAxis> axes;
  const std::vector<Sweep> sweeps = FindSweeps(analysis.observations);
  for (const Sweep& sweep : sweeps) {
    if (sweep.factor != sweeps[0].factor || axes.size() == kMostPanels) continue;
    ConditionAxis& axis = axes.emplace_back();
    axis.panel = {sweep.rest == kOnlyCondition ? "" : sweep.rest, FactorLabel(sweep.factor),
                  y_label};
    axis.nudge = 0.014 * (sweep.levels.back() - sweep.levels.front());
    for (std::size_t i = 0; i < sweep.levels.size(); ++i) {
      axis.x_of[sweep.conditions[i]] = sweep.levels[i];
    }
  }
  if (!axes.empty()) return axes;
  ConditionAxis& axis = axes.emplace_back(ConditionAxis{{"", "condition", y_label}});
  for (const NameId condition : analysis.observations.Conditions()) {
    if (axis.x_of.size() == kMostCategories) break;
    axis.x_of.emplace(condition, axis.panel.categories.size());
    axis.panel.categories.push_back(analysis.names.conditions[condition]);
  }
  return axes;
}

// Sets each label's series a little apart, and leaves out what is empty.
void AddPanel(Figure& figure, ConditionAxis axis) {
  std::vector<Series>& all = axis.panel.series;
  std::erase_if(all, [](const Series& series) { return series.points.empty(); });
  NameList labels;
  for (const Series& series : all) labels.Add(series.label);
  const double step = axis.nudge * std::min(1.0, 5.0 / labels.Size());
  for (Series& series : all) {
    for (FigurePoint& point : series.points) {
      point.x += step * (labels.Find(series.label) - (labels.Size() - 1) / 2.0);
    }
    if (!axis.panel.categories.empty() && series.style != Style::kObservers) {
      series.style = Style::kSymbols;
    }
  }
  if (!all.empty()) figure.panels.push_back(std::move(axis.panel));
}

std::optional<double> PlottedValue(const ObserverPerformance& one, Plotted plotted) {
  if (plotted == Plotted::kAccuracy) return one.Accuracy();
  if (plotted == Plotted::kResponseTime) return one.median_time_s;
  if (!one.sensitivity) return std::nullopt;
  return plotted == Plotted::kDPrime ? one.sensitivity->d_prime : one.sensitivity->criterion;
}

}  // namespace

Figure PerformanceFigure(const Analysis& analysis, Plotted plotted) {
  constexpr std::array<std::array<const char*, 3>, 4> kTexts = {{
      {"d_prime", "d′", "Sensitivity. Bars are 95% intervals over observers and images"},
      {"accuracy", "share correct", "Accuracy. Bars are 95% intervals over observers and images"},
      {"criterion", "criterion c", "Criterion, positive towards “no”"},
      {"response_time", "median response time (s)", "Response times"},
  }};
  const auto [name, y_label, caption] = kTexts[static_cast<int>(plotted)];
  Figure figure{
      name,
      fmt::format(
          "{}; small symbols are single observers or training runs. Groups are set a little apart.",
          caption)};
  for (ConditionAxis& axis : ConditionAxes(analysis, y_label)) {
    for (const NameId group : analysis.observations.Groups()) {
      const std::string& label = analysis.names.groups[group];
      const bool fixed = label.ends_with(kFixedSuffix);
      Series singles{label, Style::kObservers, LookOfGroup(analysis, group)};
      Series means{label, fixed ? Style::kDashed : Style::kMeans, singles.look};
      for (const GroupPerformance& cell : analysis.performance) {
        if (cell.group != group || !axis.x_of.contains(cell.condition)) continue;
        const double x = axis.x_of[cell.condition];
        std::vector<double> values;
        for (const ObserverPerformance& one : cell.observers) {
          if (const auto value = PlottedValue(one, plotted)) values.push_back(*value);
        }
        if (values.empty()) continue;
        FigurePoint& mean = means.points.emplace_back(FigurePoint{x, *Mean(values)});
        if (fixed) continue;
        if (plotted == Plotted::kDPrime) mean.interval = cell.d_prime->interval;
        if (plotted == Plotted::kAccuracy) mean.interval = cell.accuracy.interval;
        for (const double value : values) singles.points.push_back({x, value});
      }
      if (axis.panel.series.size() < 2 * kMostSeries) {
        axis.panel.series.insert(axis.panel.series.end(), {singles, means});
      }
    }
    AddPanel(figure, std::move(axis));
  }
  return figure;
}

std::vector<FigurePoint> MeanRoc(std::span<const Roc> curves) {
  constexpr int kSteps = 60;
  std::vector<FigurePoint> points(1);
  for (int step = 0; step <= kSteps; ++step) {
    FigurePoint& point = points.emplace_back(FigurePoint{std::pow(1.0 * step / kSteps, 2)});
    for (const Roc& roc : curves) {
      point.y += roc.HitRateAt(point.x) / static_cast<double>(curves.size());
    }
  }
  return points;
}

Panel RocPanel(std::string title) {
  return {std::move(title), "false-alarm rate", "hit rate", Interval{-0.03, 1.03},
          Interval{-0.03, 1.03}};
}

Figure RocFigure(const Analysis& analysis) {
  Figure figure{"roc",
                "ROC curves. Thick lines are a group's mean, and thin lines its runs of lowest and "
                "highest AUC. Each symbol is one observer's hit and false-alarm rate."};
  for (const NameId condition : analysis.observations.Conditions()) {
    Panel panel = RocPanel(analysis.names.conditions[condition]);
    std::vector<Series> on_top;
    for (const GroupPerformance& cell : analysis.performance) {
      const std::string& label = analysis.names.groups[cell.group];
      if (cell.condition != condition || label.ends_with(kFixedSuffix)) continue;
      Series points{label, Style::kSymbols, LookOfGroup(analysis, cell.group)};
      std::vector<Roc> curves;
      for (const ObserverPerformance& one : cell.observers) {
        if (one.roc) curves.push_back(*one.roc);
        if (one.sensitivity && (!one.roc || IsParticipantGroup(label))) {
          points.points.push_back({*one.counts.FalseAlarmRate(), *one.counts.HitRate()});
        }
      }
      if (!points.points.empty()) on_top.push_back(points);
      if (curves.empty()) continue;
      std::ranges::sort(curves, {}, &Roc::auc);
      panel.series.push_back({label, Style::kThinLine, points.look, MeanRoc({&curves.front(), 1})});
      panel.series.push_back({label, Style::kThinLine, points.look, MeanRoc({&curves.back(), 1})});
      panel.series.push_back({label, Style::kLine, points.look, MeanRoc(curves)});
    }
    std::ranges::move(on_top, std::back_inserter(panel.series));
    if (!panel.series.empty() && figure.panels.size() < kMostPanels) {
      figure.panels.push_back(std::move(panel));
    }
  }
  return figure;
}

Figure CurveFigure(const Analysis& analysis) {
  constexpr int kSteps = 60;
  Figure figure{"psychometric",
                "Psychometric curves, fitted by maximum likelihood to each group's pooled trials."};
  const Sweep* sweep = nullptr;
  for (const Curve& curve : analysis.curves) {
    if (curve.observer != kNoName) continue;
    if (sweep == nullptr || sweep->conditions != curve.sweep.conditions) {
      if (figure.panels.size() == kMostPanels) break;
      sweep = &curve.sweep;
      figure.panels.push_back({sweep->rest == kOnlyCondition ? "" : sweep->rest,
                               FactorLabel(sweep->factor), "share correct"});
    }
    Series points{analysis.names.groups[curve.group], Style::kSymbols,
                  LookOfGroup(analysis, curve.group)};
    Series line{points.label, Style::kLine, points.look};
    for (const LevelCounts& counts : curve.counts) {
      points.points.push_back({counts.level, counts.successes / counts.trials});
    }
    for (int step = 0; curve.fit.curve && step <= kSteps; ++step) {
      const double level =
          std::lerp(sweep->levels.front(), sweep->levels.back(), 1.0 * step / kSteps);
      line.points.push_back({level, curve.fit.curve->At(level)});
    }
    std::vector<Series>& series = figure.panels.back().series;
    if (series.size() < 2 * kMostSeries) series.insert(series.end(), {points, line});
  }
  return figure;
}

Figure ConsistencyFigure(const Analysis& analysis) {
  Figure figure{"consistency",
                "Error consistency: agreement on which trials are right and wrong, beyond what the "
                "two accuracies explain. The first group with itself is the ceiling. Bars are 95% "
                "intervals over images."};
  for (ConditionAxis& axis : ConditionAxes(analysis, "error consistency κ")) {
    std::vector<Series>& series = axis.panel.series;
    for (const Consistency& row : analysis.consistency) {
      if (row.a != analysis.observations.Groups()[0] || !row.kappa ||
          !axis.x_of.contains(row.condition)) {
        continue;
      }
      const std::string label =
          analysis.names.groups[row.a] + " with " + analysis.names.groups[row.b];
      if (series.empty() || series.back().label != label) {
        if (series.size() == kMostSeries) break;
        series.push_back({label, Style::kMeans, LookOfGroup(analysis, row.b)});
      }
      series.back().points.push_back({axis.x_of[row.condition], *row.kappa, row.interval});
    }
    AddPanel(figure, std::move(axis));
  }
  return figure;
}

Figure TimingFigure(const Analysis& analysis) {
  constexpr std::array<const char*, 3> kTitles = {"image", "SOA", "mask"};
  constexpr double kBinMs = 0.25;
  Figure figure{"timing",
                "Measured less planned durations, over all trials shown. The outer bins hold all "
                "beyond them."};
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    std::array<int, 81> counts{};
    for (const Trial& trial : analysis.names.trials) {
      if (!trial.planned[i] || !trial.measured[i]) continue;
      ++counts[40 + std::lround(std::clamp(1000 * (*trial.measured[i] - *trial.planned[i]) / kBinMs,
                                           -40.0, 40.0))];
    }
    Series series{"", Style::kColumns, 1};
    for (int bin = 0; bin < std::ssize(counts); ++bin) {
      series.points.push_back({(bin - 40) * kBinMs, 1.0 * counts[bin]});
    }
    if (std::ranges::max(counts) > 0) {
      figure.panels.push_back(
          {.title = kTitles[i], .x_label = "error (ms)", .y_label = "trials", .series = {series}});
    }
  }
  return figure;
}

}  // namespace firstsweep
