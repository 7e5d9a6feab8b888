#pragma once

#include <string>

#include "study/seed.h"

namespace firstsweep {

// An equal-variance signal detection observer. It looks at no pixels: its answers follow from
// planted numbers, so that a design or an analysis can be tried where the truth is known.
struct SimulatedPopulation {
  // The SD between observers of d', as a share of the mean, and of the criterion.
  double d_prime_spread = 0.15;
  double criterion_spread = 0.2;
  // The share of the evidence's variance that belongs to the image, and so is common to all.
  double image_share = 0.35;
  // Decides the images' effects; populations with one seed find the same images hard.
  Seed seed;
};

struct SimulatedAnswer {
  bool yes = false;
  // The distance from the criterion.
  double evidence = 0;
  double response_time_s = 0;
};

// `d_prime` is the population's mean, over observers and images.
[[nodiscard]] SimulatedAnswer SimulateAnswer(const SimulatedPopulation& population,
                                             const std::string& observer, const std::string& image,
                                             bool is_target, double d_prime);

}  // namespace firstsweep
