#pragma once

#include <vector>

#include "workflow/protocol.h"

namespace firstsweep {

struct SimulationRequest {
  int observers = 16;
  // The planted d': one for all conditions, or one for each in the protocol's order.
  std::vector<double> d_primes = {2};
};

// Replaces derivatives/simulated/ with the answers of simulated observers.
void SimulateObservers(const Study& study, const SimulationRequest& request,
                       const Invocation& invocation);

}  // namespace firstsweep
