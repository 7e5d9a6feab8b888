#pragma once

#include <vector>

#include "workflow/replication/results.h"

namespace firstsweep {

// The figures and tables of one experiment. `own` are its series.
void AddExperiment(Page& page, const Plan& plan, const Experiment& experiment,
                   const std::vector<RunSeries>& own);

}  // namespace firstsweep
