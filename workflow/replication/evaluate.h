#pragma once

#include <optional>
#include <string>

#include "workflow/replication/runs.h"
#include "workflow/tools/learn.h"

namespace firstsweep {

// A replication of one model on two folders. `experiment` gives the split and the repeats.
std::string Evaluate(const LearningRequest& request, Experiment experiment,
                     std::optional<Shard> shard, const Invocation& invocation);

}  // namespace firstsweep
