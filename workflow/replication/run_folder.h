#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "study/provenance.h"
#include "workflow/protocol.h"
#include "workflow/replication/runs.h"

namespace firstsweep {

// The output of `evaluate` and `replicate`. It may be used again by the command that began it;
// other results in it need --force.
class RunFolder {
 public:
  // `settings` is all that decides the results, beside the plan's images and seed.
  RunFolder(const std::filesystem::path& out, const Plan& plan, std::string settings,
            const Invocation& invocation);

  // For RunPlan.
  [[nodiscard]] std::filesystem::path Store() const { return out_ / "runs"; }
  // Writes the tables of the runs. `more` adds to them, in the folder that it is given.
  void Finish(const std::vector<RunRecord>& records,
              const std::function<void(const std::filesystem::path&)>& more) const;

 private:
  std::filesystem::path out_;
  Provenance provenance_;
};

[[nodiscard]] std::string ShardSummary(Shard shard);

}  // namespace firstsweep
