#include "analysis/curves.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/condition.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

constexpr std::size_t kRefits = 400;
// With more resamples than this share lacking a threshold, an interval would flatter the fit.
constexpr double kMostFailedRefits = 0.05;

// Chi-squared with one degree of freedom, at 95%.
constexpr double kClearGainInDeviance = 3.84;

// A ceiling that is held too high drags the threshold with it, so data that clearly level off lower
// get a free one. Returns the options of the fit that stands.
PsychometricOptions FitWithCeiling(PsychometricOptions shape, bool may_free, Curve& curve) {
  curve.fit = FitPsychometric(curve.counts, shape);
  if (!curve.fit.curve || curve.fit.curve->lapse < shape.lapse_max - 1e-6) return shape;
  PsychometricOptions free = shape;
  free.lapse_max = 0.9 * (1 - shape.guess);
  const PsychometricFit freed = FitPsychometric(curve.counts, free);
  if (curve.fit.deviance - freed.deviance < kClearGainInDeviance) return shape;
  if (!may_free) {
    curve.ceiling_note = "accuracy levels off lower than lapse_max allows";
    return shape;
  }
  curve.ceiling_note = "accuracy levels off below 0.9, so the ceiling is free";
  curve.fit = freed;
  return free;
}

void FitGroup(const Observations& observations, const Bootstrap& bootstrap,
              const PsychometricOptions& options, Curve& curve) {
  std::vector<Resamples> resamples;
  for (const NameId condition : curve.sweep.conditions) {
    if (const auto estimate =
            bootstrap.Estimate(observations.Of(curve.group, condition), Measure::kPooledAccuracy)) {
      resamples.push_back(estimate->resamples);
    }
  }
  std::vector<double> thresholds;
  std::vector<LevelCounts> counts = curve.counts;
  for (std::size_t i = 0; i < kRefits; ++i) {
    for (std::size_t level = 0; level < counts.size(); ++level) {
      counts[level].successes = std::clamp(resamples[level][i], 0.0F, 1.0F) * counts[level].trials;
    }
    const PsychometricFit fit = FitPsychometric(counts, options, curve.fit.curve);
    if (fit.curve || fit.step_level) {
      thresholds.push_back(fit.curve ? fit.curve->location : *fit.step_level);
    }
  }
  if (thresholds.size() >= (1 - kMostFailedRefits) * kRefits) {
    curve.interval = PercentileInterval(thresholds);
  }
}

// The group's curve, then each participant's.
std::vector<Curve> CountAlong(const Observations& observations, const Sweep& sweep, NameId group) {
  std::vector<Curve> curves = {{sweep, group}};
  std::map<NameId, Curve> own_curves;
  for (std::size_t i = 0; i < sweep.levels.size(); ++i) {
    LevelCounts pooled{sweep.levels[i]};
    for (const ObserverTrials& own : observations.Of(group, sweep.conditions[i])) {
      const LevelCounts counts{pooled.level,
                               1.0 * std::ranges::count(own.trials, true, &Trial::correct),
                               1.0 * own.trials.size()};
      own_curves.try_emplace(own.observer, Curve{sweep, group, own.observer})
          .first->second.counts.push_back(counts);
      pooled = {pooled.level, pooled.successes + counts.successes, pooled.trials + counts.trials};
    }
    if (pooled.trials > 0) curves[0].counts.push_back(pooled);
  }
  if (own_curves.size() > 1 && IsParticipantGroup(observations.Names().groups[group])) {
    for (auto& entry : own_curves) curves.push_back(std::move(entry.second));
  }
  return curves;
}

}  // namespace

std::vector<Sweep> FindSweeps(const Observations& observations) {
  std::map<std::pair<std::string, Condition>, Sweep> found;
  for (const NameId id : observations.Conditions()) {
    const Condition condition = ParseCondition(observations.Names().conditions[id]);
    for (const auto& [factor, level] : condition.levels) {
      const std::optional<double> number = ParseNumber(level);
      if (!number) continue;
      const Condition rest = condition.Without(factor);
      Sweep& sweep = found.try_emplace({factor, rest}, Sweep{factor, rest.Name()}).first->second;
      sweep.levels.push_back(*number);
      sweep.conditions.push_back(id);
    }
  }
  std::vector<Sweep> sweeps;
  for (auto& entry : found) {
    if (entry.second.levels.size() > 1) sweeps.push_back(std::move(entry.second));
  }
  std::ranges::stable_sort(sweeps, std::greater<>(),
                           [](const Sweep& sweep) { return sweep.levels.size(); });
  return sweeps;
}

std::vector<Curve> FitCurves(const Observations& observations, const Bootstrap& bootstrap,
                             const AnalysisOptions& options) {
  const TrialTable& names = observations.Names();
  std::vector<Curve> curves;
  for (const Sweep& sweep : FindSweeps(observations)) {
    for (const NameId group : observations.Groups()) {
      if (!names.groups[group].ends_with(kFixedSuffix)) {
        std::ranges::move(CountAlong(observations, sweep, group), std::back_inserter(curves));
      }
    }
  }
  std::erase_if(curves, [](const Curve& curve) { return curve.counts.size() < 3; });
  PsychometricOptions usual{options.sigmoid,
                            1.0 / std::max<std::size_t>(2, names.true_classes.size())};
  usual.lapse_max = options.lapse_max.value_or(usual.lapse_max);
  ParallelFor(curves.size(), [&](std::size_t i) {
    Curve& curve = curves[i];
    const PsychometricOptions shape = FitWithCeiling(usual, !options.lapse_max, curve);
    if (curve.fit.curve && curve.observer == kNoName) {
      FitGroup(observations, bootstrap, shape, curve);
    }
  });
  return curves;
}

Table ThresholdTable(const TrialTable& names, const std::vector<Curve>& curves) {
  Table table({"group", "observer", "factor", "other_factors", "threshold", "low", "high", "scale",
               "guess", "lapse", "deviance", "note"});
  for (const Curve& curve : curves) {
    const std::optional<PsychometricCurve>& fit = curve.fit.curve;
    const auto value = [&](double PsychometricCurve::*member) {
      return fit ? Cell((*fit).*member) : std::nullopt;
    };
    std::vector<std::string_view> notes = {fit ? curve.ceiling_note : curve.fit.reason};
    if (fit &&
        (fit->location < curve.counts.front().level || fit->location > curve.counts.back().level)) {
      notes.emplace_back("the threshold lies beyond the levels shown");
    } else if (fit && !curve.interval && curve.observer == kNoName) {
      notes.emplace_back("no interval: too many resamples have no threshold");
    }
    std::erase(notes, "");
    const std::string note = fmt::format("{}", fmt::join(notes, "; "));
    table.AddRow({names.groups[curve.group],
                  curve.observer == kNoName ? "all" : names.observers[curve.observer].name,
                  curve.sweep.factor, curve.sweep.rest, value(&PsychometricCurve::location),
                  Low(curve.interval), High(curve.interval), value(&PsychometricCurve::scale),
                  value(&PsychometricCurve::guess), value(&PsychometricCurve::lapse),
                  fit ? Cell(curve.fit.deviance) : std::nullopt, note});
  }
  return table;
}

}  // namespace firstsweep
