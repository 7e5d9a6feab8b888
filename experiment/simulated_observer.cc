#include "experiment/simulated_observer.h"

#include <cmath>

namespace firstsweep {

SimulatedAnswer SimulateAnswer(const SimulatedPopulation& population, const std::string& observer,
                               const std::string& image, bool is_target, double d_prime) {
  const Seed own = population.seed.Derive("observer").Derive(observer);
  Random traits(own);
  Random moment(own.Derive(image));
  const double signal = d_prime * (1 + population.d_prime_spread * traits.Normal()) / 2;
  const double criterion = population.criterion_spread * traits.Normal();
  const double shared = Random(population.seed.Derive("image").Derive(image)).Normal();
  const double evidence = (is_target ? signal : -signal) - criterion +
                          std::sqrt(population.image_share) * shared +
                          std::sqrt(1 - population.image_share) * moment.Normal();
  return {evidence > 0, evidence,
          0.3 + 0.25 * std::exp(-0.35 * std::abs(evidence) + 0.3 * moment.Normal())};
}

}  // namespace firstsweep
