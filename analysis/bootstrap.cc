#include "analysis/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/statistics/distributions.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

// Images beyond this number share weights, in random bundles, which leaves a variance as it is.
constexpr std::size_t kImageUnits = 4096;
constexpr std::size_t kObserverUnits = 1024;

float PoissonOfMeanOne(Random& random) {
  float count = 0;
  double chance = 0.36787944117144233;
  for (double left = random.Uniform() - chance; left > 0 && count < 20; left -= chance) {
    chance /= ++count;
  }
  return count;
}

// The log-linear z of whole counts. Resamples ask for the same few again and again.
double CorrectedZ(float yes, float no) {
  constexpr int kSide = 256;
  const auto exact = [&] { return NormalQuantile((yes + 0.5) / (yes + no + 1)); };
  if (yes >= kSide || no >= kSide) return exact();
  thread_local std::vector<double> known(kSide * kSide, HUGE_VAL);
  double& z = known[static_cast<int>(yes) * kSide + static_cast<int>(no)];
  if (z == HUGE_VAL) z = exact();
  return z;
}

}  // namespace

void AddTo(Resamples& __restrict sums, const Resamples& __restrict weights) {
  for (std::size_t i = 0; i < kResamples; ++i) sums[i] += weights[i];
}

BootstrapInterval IntervalOf(const GroupEstimate& a, const GroupEstimate& b) {
  std::vector<double> differences(kResamples);
  std::ranges::transform(a.resamples, b.resamples, differences.begin(), std::minus<>());
  const double variance = *Variance(differences);
  BootstrapInterval result{a.value - b.value};
  if (variance < 1e-12 || a.too_few_images || b.too_few_images) return result;
  // Satterthwaite's degrees of freedom: only the observers are few.
  double unsteadiness = 0;
  for (const GroupEstimate* group : {&a, &b}) {
    if (group->values.size() < 2) continue;
    unsteadiness += std::pow(group->observer_variance / variance, 2) /
                    static_cast<double>(group->values.size() - 1);
  }
  const double freedom = 1 / std::clamp(unsteadiness, 1e-3, 1.0);
  const double margin = CriticalT(kConfidenceLevel, freedom) * std::sqrt(variance);
  result.interval = {result.value - margin, result.value + margin};
  result.p = TwoSidedStudentP(result.value / std::sqrt(variance), freedom);
  return result;
}

Bootstrap::Bootstrap(const Observations& observations, Seed seed)
    : observations_(observations), weights_(kImageUnits + kObserverUnits) {
  ParallelFor(weights_.size(), [&](std::size_t unit) {
    Random random(seed.Derive("weights").Derive(unit));
    for (float& weight : weights_[unit]) weight = PoissonOfMeanOne(random);
  });
  const TrialTable& table = observations.Names();
  std::vector<Seed> observers;
  for (const TrialObserver& observer : table.observers) {
    observers.push_back(seed.Derive(table.groups[observer.group]).Derive(observer.name));
    of_observer_.push_back(kImageUnits + observers.back().value % kObserverUnits);
  }
  std::vector<Seed> images;
  for (const std::string& image : table.images.All()) images.push_back(seed.Derive(image));
  for (const Trial& trial : table.trials) {
    Seed& next = observers[trial.observer];
    // A trial with no named image counts as one of its own.
    of_trial_.push_back(
        (trial.image == kNoName ? next = next.Derive(1) : images[trial.image]).value % kImageUnits);
  }
}

const Resamples& Bootstrap::WeightsOf(const Trial& trial) const {
  return weights_[of_trial_[&trial - observations_.Names().trials.data()]];
}

std::optional<double> Bootstrap::Resample(const ObserverTrials& trials, Measure measure,
                                          Resamples& shifts) const {
  const NameId target = observations_.Names().target;
  // Hits, misses, false alarms and correct rejections; for accuracy, right and wrong.
  std::array<Resamples, 4> counts{};
  double correct = 0;
  for (const Trial* trial : trials.trials) {
    correct += trial->correct ? 1 : 0;
    if (measure != Measure::kDPrime) {
      AddTo(counts[trial->correct ? 0 : 1], WeightsOf(*trial));
    } else if (trial->response != kNoName) {
      AddTo(counts[(trial->truth == target ? 0 : 2) + (trial->response == target ? 0 : 1)],
            WeightsOf(*trial));
    }
  }
  double value = correct / static_cast<double>(trials.trials.size());
  if (measure == Measure::kDPrime) {
    const auto sensitivity = MeasureSensitivity(observations_.CountsOf(trials));
    if (!sensitivity) return std::nullopt;
    value = sensitivity->d_prime;
  }
  for (std::size_t i = 0; i < kResamples; ++i) {
    const float total = counts[0][i] + counts[1][i];
    if (measure == Measure::kDPrime) {
      shifts[i] =
          CorrectedZ(counts[0][i], counts[1][i]) - CorrectedZ(counts[2][i], counts[3][i]) - value;
    } else {
      shifts[i] = total > 0 ? counts[0][i] / total - value : 0;
    }
  }
  return value;
}

// Resampling both ways counts the noise of single trials more than once: it shows in the spread of
// the images and in that of the observers. So the observers' part is shrunk by as much as that
// noise explains, after Menzel 2021.
std::optional<GroupEstimate> Bootstrap::Estimate(const GroupTrials& group, Measure measure) const {
  GroupEstimate estimate;
  std::vector<std::pair<NameId, double>> shares;
  double total = 0;
  double total_squares = 0;
  std::array<std::array<double, 3>, kResamples> moments{};
  std::set<const Resamples*> images;
  for (const ObserverTrials& trials : group) {
    Resamples shifts;
    const std::optional<double> value = Resample(trials, measure, shifts);
    if (!value) continue;
    for (const Trial* trial : trials.trials) {
      if (images.size() < kFewestResampledImages) images.insert(&WeightsOf(*trial));
    }
    const double share =
        measure == Measure::kPooledAccuracy ? static_cast<double>(trials.trials.size()) : 1;
    estimate.values.push_back(*value);
    estimate.value += share * *value;
    shares.emplace_back(trials.observer, share);
    total += share;
    total_squares += share * share;
    for (std::size_t i = 0; i < kResamples; ++i) {
      const double part = share * shifts[i];
      moments[i] = {moments[i][0] + part, moments[i][1] + share * part,
                    moments[i][2] + part * part};
    }
  }
  if (shares.empty()) return std::nullopt;
  estimate.value /= total;
  estimate.too_few_images = images.size() < kFewestResampledImages;

  const auto count = static_cast<double>(shares.size());
  const double unbiased = count > 1 ? count / (count - 1) : 0;
  double noise_variance = 0;
  for (std::size_t i = 0; i < kResamples; ++i) {
    const double shift = moments[i][0] / total;
    estimate.resamples[i] = estimate.value + shift;
    noise_variance += unbiased *
                      (moments[i][2] - 2 * shift * moments[i][1] + shift * shift * total_squares) /
                      (total * total * kResamples);
  }
  const auto pull = [&](std::size_t j) {
    return shares[j].second / total * (estimate.values[j] - estimate.value);
  };
  for (std::size_t j = 0; j < shares.size(); ++j) {
    estimate.observer_variance += unbiased * pull(j) * pull(j);
  }
  if (estimate.observer_variance <= std::max(0.0, noise_variance)) return estimate;
  const double shrink = std::sqrt(unbiased * (1 - noise_variance / estimate.observer_variance));
  for (std::size_t j = 0; j < shares.size(); ++j) {
    const Resamples& weights = weights_[of_observer_[shares[j].first]];
    const float step = shrink * pull(j);
    for (std::size_t i = 0; i < kResamples; ++i) estimate.resamples[i] += step * (weights[i] - 1);
  }
  return estimate;
}

}  // namespace firstsweep
