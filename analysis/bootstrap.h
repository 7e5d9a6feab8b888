#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/observations.h"
#include "analysis/statistics/descriptive.h"

namespace firstsweep {

inline constexpr std::size_t kResamples = 1000;
// Resamples of fewer images than this say nothing about other images.
inline constexpr std::size_t kFewestResampledImages = 10;
// A value for each resample.
using Resamples = std::array<float, kResamples>;

void AddTo(Resamples& sums, const Resamples& weights);

enum class Measure { kDPrime, kAccuracy, kPooledAccuracy };

// A group's mean, and what it comes to in each resample of images and observers.
struct GroupEstimate {
  double value = 0;
  Resamples resamples{};
  // Of each observer for whom the measure is defined.
  std::vector<double> values;
  // The variance of their mean, as they alone suggest it.
  double observer_variance = 0;
  bool too_few_images = false;
};

struct BootstrapInterval {
  double value = 0;
  // Both are undefined if no resample differs, or a group has too few images.
  std::optional<Interval> interval;
  std::optional<double> p;
};

// Student's interval about `a`, or about `a` less `b`, with the resamples' SD as its error.
[[nodiscard]] BootstrapInterval IntervalOf(const GroupEstimate& a, const GroupEstimate& b = {});

// A Poisson bootstrap. A weight depends on the seed and on the image's or observer's name alone, so
// every group, condition and comparison sees the same resamples, whatever other data there are.
class Bootstrap {
 public:
  Bootstrap(const Observations& observations, Seed seed);

  // How often the trial's image counts in each resample.
  [[nodiscard]] const Resamples& WeightsOf(const Trial& trial) const;
  // Undefined if the measure is so for every observer.
  [[nodiscard]] std::optional<GroupEstimate> Estimate(const GroupTrials& group,
                                                      Measure measure) const;

 private:
  // The observer's value, with each resample's change to it in `shifts`.
  std::optional<double> Resample(const ObserverTrials& trials, Measure measure,
                                 Resamples& shifts) const;

  const Observations& observations_;
  std::vector<Resamples> weights_;
  // Indices into `weights_`.
  std::vector<std::uint16_t> of_trial_;
  std::vector<std::uint16_t> of_observer_;
};

}  // namespace firstsweep
