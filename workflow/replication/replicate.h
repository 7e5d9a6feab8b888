#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "workflow/protocol.h"
#include "workflow/replication/runs.h"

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

// Goes on where an interrupted run into the same folder stopped, and returns a summary.
std::string Replicate(const ReplicationRequest& request, const Invocation& invocation);
}  // namespace firstsweep
