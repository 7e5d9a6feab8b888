#include "analysis/statistics/roc.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/statistics/distributions.h"
#include "analysis/statistics/ranks.h"

namespace firstsweep {
namespace {

// For each of `scores`, the share of `others` below it, ties counting half (DeLong et al. 1988).
std::vector<double> Placements(std::span<const double> scores, std::span<const double> others) {
  std::vector<double> pooled(scores.begin(), scores.end());
  pooled.insert(pooled.end(), others.begin(), others.end());
  const std::vector<double> among_all = Rank(pooled).MidRanks();
  std::vector<double> placements = Rank(scores).MidRanks();
  for (std::size_t i = 0; i < scores.size(); ++i) {
    placements[i] = (among_all[i] - placements[i]) / static_cast<double>(others.size());
  }
  return placements;
}

double VarianceOfMean(const std::vector<double>& values) {
  return *Variance(values) / static_cast<double>(values.size());
}

// From the highest score down.
std::vector<RocPoint> CurveOf(const ClassScores& scores) {
  std::vector<TieGroup> groups = PoolSamples(scores.positives, scores.negatives);
  std::ranges::reverse(groups);
  std::vector<RocPoint> curve(1);
  TieGroup above;
  for (const TieGroup& group : groups) {
    above = {above.x + group.x, above.y + group.y};
    curve.push_back({static_cast<double>(above.y) / static_cast<double>(scores.negatives.size()),
                     static_cast<double>(above.x) / static_cast<double>(scores.positives.size())});
  }
  return curve;
}

}  // namespace

std::optional<Interval> Roc::AucInterval(double level) const {
  if (!auc_variance) return std::nullopt;
  const double margin = CriticalZ(level) * std::sqrt(*auc_variance);
  return Interval{std::max(0.0, auc - margin), std::min(1.0, auc + margin)};
}

double Roc::HitRateAt(double false_alarm_rate) const {
  const auto after =
      std::ranges::upper_bound(curve, false_alarm_rate, {}, &RocPoint::false_alarm_rate);
  if (after == curve.end()) return 1;
  const RocPoint& before = *(after - 1);
  return std::lerp(before.hit_rate, after->hit_rate,
                   (false_alarm_rate - before.false_alarm_rate) /
                       (after->false_alarm_rate - before.false_alarm_rate));
}

std::optional<double> EqualErrorAccuracy(const ClassScores& scores) {
  if (scores.positives.empty() || scores.negatives.empty()) return std::nullopt;
  const std::vector<RocPoint> curve = CurveOf(scores);
  const auto excess = [](const RocPoint& at) { return at.hit_rate + at.false_alarm_rate - 1; };
  const auto after = std::ranges::lower_bound(curve, 0.0, {}, excess);
  const RocPoint& before = *(after - 1);
  return std::lerp(before.hit_rate, after->hit_rate,
                   excess(before) / (excess(before) - excess(*after)));
}

double EqualErrorThreshold(const ClassScores& scores) {
  std::vector<double> sorted(scores.positives.begin(), scores.positives.end());
  sorted.insert(sorted.end(), scores.negatives.begin(), scores.negatives.end());
  std::ranges::sort(sorted, std::greater<>());
  const std::vector<TieGroup> groups = PoolSamples(scores.positives, scores.negatives);
  const std::vector<RocPoint> curve = CurveOf(scores);
  // Each inner point of the curve stands for the middle of a gap between scores.
  double threshold = sorted.front();
  double excess = -1;
  std::size_t above = 0;
  for (std::size_t point = 1; point + 1 < curve.size(); ++point) {
    above += groups[groups.size() - point].x + groups[groups.size() - point].y;
    const double middle = (sorted[above - 1] + sorted[above]) / 2;
    const double reached = curve[point].hit_rate + curve[point].false_alarm_rate - 1;
    if (reached >= 0) return std::lerp(threshold, middle, excess / (excess - reached));
    threshold = middle;
    excess = reached;
  }
  return threshold;
}

std::optional<Roc> MeasureRoc(const ClassScores& scores) {
  const std::optional<double> accuracy = EqualErrorAccuracy(scores);
  if (!accuracy) return std::nullopt;
  const std::vector<double> of_positives = Placements(scores.positives, scores.negatives);
  Roc roc{.curve = CurveOf(scores), .auc = *Mean(of_positives), .equal_error_accuracy = *accuracy};
  if (scores.positives.size() > 1 && scores.negatives.size() > 1) {
    roc.auc_variance = VarianceOfMean(of_positives) +
                       VarianceOfMean(Placements(scores.negatives, scores.positives));
  }
  return roc;
}

std::optional<AucComparison> DeLongTest(const ClassScores& a, const ClassScores& b) {
  if (a.positives.size() < 2 || a.negatives.size() < 2) return std::nullopt;
  const auto variance_of_change = [](std::vector<double> of_a, const std::vector<double>& of_b) {
    std::ranges::transform(of_a, of_b, of_a.begin(), std::minus<>());
    return VarianceOfMean(of_a);
  };
  const std::vector<double> of_a = Placements(a.positives, a.negatives);
  const std::vector<double> of_b = Placements(b.positives, b.negatives);
  AucComparison result{
      *Mean(of_a), *Mean(of_b),
      variance_of_change(of_a, of_b) + variance_of_change(Placements(a.negatives, a.positives),
                                                          Placements(b.negatives, b.positives))};
  if (result.variance_of_difference > 0) {
    result.z = (result.auc_a - result.auc_b) / std::sqrt(result.variance_of_difference);
    result.p = TwoSidedNormalP(*result.z);
  } else if (result.auc_a == result.auc_b) {
    result.p = 1;
  }
  return result;
}

}  // namespace firstsweep
