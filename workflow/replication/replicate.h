#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "workflow/replication/runs.h"
#include "workflow/tools/learn.h"

namespace firstsweep {

struct ReplicationRequest {
  // A built-in name or a file.
  std::string protocol;
  std::filesystem::path data;
  std::filesystem::path out;
  bool quick = false;
  // Only does its share of the runs. The same command without it then writes the report.
  std::optional<Shard> shard;
  std::optional<std::uint64_t> seed;
};

// Both go on where an interrupted run into the same folder stopped, and return a summary.
std::string Replicate(const ReplicationRequest& request, const Invocation& invocation);
// `experiment` gives the split and the repeats.
std::string Evaluate(const LearningRequest& request, Experiment experiment,
                     std::optional<Shard> shard, const Invocation& invocation);

}  // namespace firstsweep
