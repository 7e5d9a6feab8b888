#include "analysis/statistics/signal_detection.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/statistics/distributions.h"

namespace firstsweep {
namespace {

std::optional<double> ShareOf(double part, double rest) {
  return part + rest > 0 ? std::optional(part / (part + rest)) : std::nullopt;
}

double CorrectedRate(double yes, double no, RateCorrection correction) {
  const double trials = yes + no;
  if (correction == RateCorrection::kLogLinear) return (yes + 0.5) / (trials + 1);
  if (correction == RateCorrection::kNone) return yes / trials;
  return std::clamp(yes, 0.5, trials - 0.5) / trials;
}

Interval NormalInterval(double estimate, double variance, double level) {
  const double margin = CriticalZ(level) * std::sqrt(variance);
  return {estimate - margin, estimate + margin};
}

}  // namespace

std::optional<double> DetectionCounts::HitRate() const { return ShareOf(hits, misses); }

std::optional<double> DetectionCounts::FalseAlarmRate() const {
  return ShareOf(false_alarms, correct_rejections);
}

bool DetectionCounts::HasExtremeRate() const {
  return std::min({hits, misses, false_alarms, correct_rejections}) == 0;
}

Interval Sensitivity::DPrimeInterval(double level) const {
  return NormalInterval(d_prime, variance, level);
}

Interval Sensitivity::CriterionInterval(double level) const {
  return NormalInterval(criterion, variance / 4, level);
}

std::optional<Sensitivity> MeasureSensitivity(const DetectionCounts& counts,
                                              RateCorrection correction) {
  if (!counts.HitRate() || !counts.FalseAlarmRate()) return std::nullopt;
  if (correction == RateCorrection::kNone && counts.HasExtremeRate()) return std::nullopt;
  double variance = 0;
  const auto z_of = [&](double yes, double no) {
    const double rate = CorrectedRate(yes, no, correction);
    const double z = NormalQuantile(rate);
    variance += rate * (1 - rate) / (yes + no) * 2 * std::numbers::pi * std::exp(z * z);
    return z;
  };
  const double z_hit = z_of(counts.hits, counts.misses);
  const double z_false_alarm = z_of(counts.false_alarms, counts.correct_rejections);
  return Sensitivity{z_hit - z_false_alarm, -(z_hit + z_false_alarm) / 2, variance};
}

}  // namespace firstsweep
