#include "workflow/replication/evaluate.h"

#include <fmt/format.h>

#include "study/table_views.h"
#include "workflow/replication/results.h"
#include "workflow/replication/run_folder.h"

namespace firstsweep {

std::string Evaluate(const LearningRequest& request, Experiment experiment,
                     std::optional<Shard> shard, const Invocation& invocation) {
  ModelSpec model = request.model;
  model.name = NameOf(kMethodNames, model.method);
  model.key =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}", model.features.value_or(0),
                  model.pool.value_or(0), model.art.vigilance, model.art.best_matches,
                  NameOf(kArtBudgetNames, model.art.budget), model.SvmCost(), model.Standardizes(),
                  model.hmax.C1Key(), fmt::join(model.hmax.patch_sizes, " "), model.hmax.patch_band,
                  model.hmax.tuning_sigma.value_or(0));
  experiment.name = "evaluate";
  experiment.datasets = {"images"};
  experiment.models = {model.name};
  Plan plan{.seed = request.seed,
            .models = {model},
            .datasets = {{.name = "images",
                          .targets = {request.targets},
                          .distractors = {request.distractors},
                          .groups = request.groups}},
            .experiments = {experiment}};
  LocateDatasets(plan, "", invocation.progress);
  if (plan.datasets[0].images.empty()) {
    throw InputError(plan.datasets[0].absence + "Check --targets and --distractors.");
  }
  const RunFolder folder(
      request.out, plan,
      fmt::format("{} {} {} {} {} {} {} {}", model.name, model.key, model.genetic.generations,
                  experiment.repeats, static_cast<int>(experiment.split),
                  experiment.train_targets[0], experiment.train_distractors, experiment.test),
      invocation);
  const std::vector<RunRecord> records =
      RunPlan(plan, folder.Store(), shard.value_or(Shard()), invocation.progress);
  if (shard) return ShardSummary(*shard);
  folder.Finish(records, [](const std::filesystem::path& /*staged*/) {});
  return fmt::format(
      "{}Each run: {}\n",
      FormatAligned(SelectColumns(SummaryTable(GroupRuns(records)),
                                  {"model", "features", "runs", "accuracy_percent", "sd", "auc"})),
      (request.out / "runs.tsv").string());
}

}  // namespace firstsweep
