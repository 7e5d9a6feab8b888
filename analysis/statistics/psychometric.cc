#include "analysis/statistics/psychometric.h"

#include <nlopt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>

#include "analysis/statistics/distributions.h"

namespace firstsweep {
namespace {

constexpr double kSteepestSlope = 2000;
constexpr double kLikelihoodTolerance = 1e-6;

double SigmoidAt(Sigmoid sigmoid, double z) {
  return sigmoid == Sigmoid::kNormal ? NormalCdf(z) : 1 / (1 + std::exp(-z));
}

double BinomialLogLikelihood(const LevelCounts& counts, double chance) {
  const double failures = counts.trials - counts.successes;
  return (counts.successes > 0 ? counts.successes * std::log(chance) : 0) +
         (failures > 0 ? failures * std::log1p(-chance) : 0);
}

// The search runs on z = offset + slope * x, with x from -1 to 1 over the levels, and the lapse.
struct CurveSearch {
  using Point = std::array<double, 3>;

  std::span<const LevelCounts> counts;
  PsychometricOptions options;
  double middle = (counts.front().level + counts.back().level) / 2;
  double half_range = (counts.back().level - counts.front().level) / 2;
  double trials = 0;

  // Per trial, which keeps the optimiser's first step of a sensible length.
  static double Objective(unsigned /*size*/, const double* at, double* gradient, void* self) {
    const auto& search = *static_cast<const CurveSearch*>(self);
    const double range = 1 - search.options.guess - at[2];
    Point slopes{};
    double sum = 0;
    for (const LevelCounts& level : search.counts) {
      const double x = (level.level - search.middle) / search.half_range;
      const double z = at[0] + at[1] * x;
      const double f = SigmoidAt(search.options.sigmoid, z);
      const double density = search.options.sigmoid == Sigmoid::kNormal
                                 ? std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi)
                                 : f * (1 - f);
      const double chance = std::clamp(search.options.guess + range * f, 1e-12, 1 - 1e-12);
      const double by_chance =
          (level.successes - level.trials * chance) / (chance * (1 - chance) * search.trials);
      sum += BinomialLogLikelihood(level, chance);
      slopes[0] += by_chance * range * density;
      slopes[1] += by_chance * range * density * x;
      slopes[2] -= by_chance * f;
    }
    if (gradient != nullptr) std::ranges::copy(slopes, gradient);
    return sum / search.trials;
  }

  // Moves `point` uphill, and returns the log likelihood there.
  double Climb(Point& point, double tolerance) {
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(
        nlopt_create(NLOPT_LD_SLSQP, point.size()), nlopt_destroy);
    const Point lowest = {-kSteepestSlope, -kSteepestSlope, 0};
    const Point highest = {kSteepestSlope, kSteepestSlope, options.lapse_max};
    for (std::size_t i = 0; i < point.size(); ++i) {
      point[i] = std::clamp(point[i], lowest[i], highest[i]);
    }
    nlopt_set_lower_bounds(optimiser.get(), lowest.data());
    nlopt_set_upper_bounds(optimiser.get(), highest.data());
    nlopt_set_max_objective(optimiser.get(), Objective, this);
    nlopt_set_xtol_rel(optimiser.get(), tolerance);
    nlopt_set_maxeval(optimiser.get(), 300);
    double best = 0;
    // Whatever stops it, NLopt leaves the best point that it found.
    nlopt_optimize(optimiser.get(), point.data(), &best);
    return Objective(0, point.data(), nullptr, this) * trials;
  }
};

struct BestStep {
  double log_likelihood = -std::numeric_limits<double>::infinity();
  std::optional<double> level;
};

// The limit of ever steeper curves: chance on one side, the ceiling on the other, and any value in
// between at one level.
BestStep FitStep(std::span<const LevelCounts> counts, const PsychometricOptions& options) {
  BestStep best;
  for (const bool rising : {true, false}) {
    for (std::size_t edge = 0; edge < counts.size(); ++edge) {
      LevelCounts low;
      LevelCounts high;
      for (std::size_t i = 0; i < counts.size(); ++i) {
        if (i == edge) continue;
        LevelCounts& side = (i > edge) == rising ? high : low;
        side.successes += counts[i].successes;
        side.trials += counts[i].trials;
      }
      double at_edge = counts[edge].successes / counts[edge].trials;
      double ceiling = high.trials > 0 ? high.successes / high.trials : 1;
      if (at_edge > ceiling) {
        ceiling = (high.successes + counts[edge].successes) / (high.trials + counts[edge].trials);
      }
      ceiling = std::clamp(ceiling, 1 - options.lapse_max, 1.0);
      at_edge = std::clamp(at_edge, options.guess, ceiling);
      const double log_likelihood = BinomialLogLikelihood(low, options.guess) +
                                    BinomialLogLikelihood(high, ceiling) +
                                    BinomialLogLikelihood(counts[edge], at_edge);
      if (log_likelihood <= best.log_likelihood) continue;
      best = {log_likelihood, std::nullopt};
      if (low.trials > 0 && high.trials > 0) best.level = counts[edge].level;
    }
  }
  return best;
}

}  // namespace

double PsychometricCurve::At(double level) const {
  return guess + (1 - guess - lapse) * SigmoidAt(sigmoid, (level - location) / scale);
}

PsychometricFit FitPsychometric(std::span<const LevelCounts> counts,
                                const PsychometricOptions& options,
                                const std::optional<PsychometricCurve>& start) {
  if (counts.size() < 3) return {.reason = "fewer than three levels"};
  CurveSearch search{counts, options};
  double saturated = 0;
  for (const LevelCounts& level : counts) {
    search.trials += level.trials;
    saturated += BinomialLogLikelihood(level, level.successes / level.trials);
  }

  CurveSearch::Point best{};
  if (start) {
    best = {(search.middle - start->location) / start->scale, search.half_range / start->scale,
            start->lapse};
  } else {
    double highest = -std::numeric_limits<double>::infinity();
    for (const double slope : {-8.0, -2.0, 2.0, 8.0}) {
      for (const double centre : {-0.6, 0.0, 0.6}) {
        CurveSearch::Point point = {-slope * centre, slope, options.lapse_max / 2};
        const double reached = search.Climb(point, 1e-4);
        if (reached > highest) best = point;
        highest = std::max(highest, reached);
      }
    }
  }
  const double log_likelihood = search.Climb(best, start ? 1e-5 : 1e-11);

  const BestStep step = FitStep(counts, options);
  PsychometricFit fit{.log_likelihood = std::max(log_likelihood, step.log_likelihood)};
  fit.deviance = 2 * (saturated - fit.log_likelihood);
  if (step.log_likelihood >= log_likelihood - kLikelihoodTolerance) {
    fit.reason = step.level ? "a step fits better than any curve"
                            : "the levels do not span the change from chance to ceiling";
    fit.step_level = step.level;
  } else if (std::abs(best[1]) < 1e-6) {
    fit.reason = "accuracy does not change with the level";
  } else {
    const double scale = search.half_range / best[1];
    fit.curve = {options.sigmoid, search.middle - best[0] * scale, scale, options.guess, best[2]};
  }
  return fit;
}

}  // namespace firstsweep
