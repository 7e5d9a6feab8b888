#include "analysis/statistics/quest_plus.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace firstsweep {
namespace {

constexpr int kThresholdSteps = 60;

double AnswerEntropy(double chance) {
  return -chance * std::log(chance) - (1 - chance) * std::log1p(-chance);
}

}  // namespace

QuestPlus::QuestPlus(const std::vector<double>& levels, bool rising) {
  const auto [lowest, highest] = std::ranges::minmax(levels);
  for (int step = 0; step <= kThresholdSteps; ++step) {
    for (const double width : {0.02, 0.035, 0.06, 0.1, 0.17, 0.3}) {
      for (const double lapse : {0.005, 0.02, 0.05}) {
        candidates_.push_back({.location = std::lerp(lowest, highest, 1.0 * step / kThresholdSteps),
                               .scale = (rising ? width : -width) * (highest - lowest),
                               .lapse = lapse});
      }
    }
  }
  posterior_.assign(candidates_.size(), 1.0 / static_cast<double>(candidates_.size()));
  for (const double level : levels) {
    std::vector<double>& chances = chances_.emplace_back();
    std::vector<double>& entropies = entropies_.emplace_back();
    for (const PsychometricCurve& curve : candidates_) {
      chances.push_back(curve.At(level));
      entropies.push_back(AnswerEntropy(chances.back()));
    }
  }
}

// The least expected entropy is the most information between the answer and the curve.
std::size_t QuestPlus::NextLevel() const {
  const auto expected = [&](const std::vector<double>& values) {
    return std::inner_product(values.begin(), values.end(), posterior_.begin(), 0.0);
  };
  std::vector<double> information(chances_.size());
  for (std::size_t level = 0; level < chances_.size(); ++level) {
    information[level] = AnswerEntropy(expected(chances_[level])) - expected(entropies_[level]);
  }
  return std::ranges::max_element(information) - information.begin();
}

void QuestPlus::Update(std::size_t level_index, bool correct) {
  for (std::size_t i = 0; i < posterior_.size(); ++i) {
    posterior_[i] *= correct ? chances_[level_index][i] : 1 - chances_[level_index][i];
  }
  const double total = std::accumulate(posterior_.begin(), posterior_.end(), 0.0);
  for (double& probability : posterior_) probability /= total;
  evidence_ += std::log(total / 0.5);
}

ThresholdEstimate QuestPlus::Estimate() const {
  ThresholdEstimate estimate{.beats_guessing = evidence_ > std::log(10.0)};
  double below = 0;
  for (std::size_t i = 0; i < posterior_.size(); ++i) {
    const double location = candidates_[i].location;
    estimate.threshold += posterior_[i] * location;
    if (below < (1 - kConfidenceLevel) / 2) estimate.interval.low = location;
    if (below < (1 + kConfidenceLevel) / 2) estimate.interval.high = location;
    below += posterior_[i];
  }
  return estimate;
}

}  // namespace firstsweep
