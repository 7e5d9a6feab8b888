#include "workflow/replication/run_folder.h"

#include <fmt/format.h>

#include "study/hash.h"
#include "workflow/output_folder.h"
#include "workflow/replication/results.h"

namespace firstsweep {

RunFolder::RunFolder(const std::filesystem::path& out, const Plan& plan, std::string settings,
                     const Invocation& invocation)
    : out_(out), provenance_{invocation.command_line, plan.seed} {
  for (const Dataset& dataset : plan.datasets) {
    for (const SourceImage& image : dataset.images) settings += image.sha256 + image.group;
  }
  provenance_.inputs["plan"] =
      Sha256(fmt::format("{} {} {}", settings, plan.quick, plan.seed.value));
  const std::optional<Provenance> earlier = ReadProvenance(out / kProvenanceFile);
  if (earlier ? earlier->inputs != provenance_.inputs : !exists(Store())) {
    RefuseToOverwrite(out, invocation.force);
  }
}

void RunFolder::Finish(const std::vector<RunRecord>& records,
                       const std::function<void(const std::filesystem::path&)>& more) const {
  OutputFolder output(out_, /*force=*/true);
  WriteTable(output.Path() / "runs.tsv", RunsTable(records));
  WriteTable(output.Path() / "summary.tsv", SummaryTable(GroupRuns(records)));
  more(output.Path());
  WriteProvenance(output.Path() / kProvenanceFile, provenance_);
  output.Commit();
}

std::string ShardSummary(Shard shard) {
  return fmt::format(
      "Shard {} of {} is done. Once all are, the same command without --shard merges them.\n",
      shard.index, shard.count);
}

}  // namespace firstsweep
