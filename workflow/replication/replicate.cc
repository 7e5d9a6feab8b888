#include "workflow/replication/replicate.h"

#include <fmt/format.h>

#include "study/provenance.h"
#include "study/table_views.h"
#include "workflow/built_in_protocols.h"
#include "workflow/replication/model_study.h"
#include "workflow/replication/people.h"
#include "workflow/replication/run_folder.h"
#include "workflow/replication/sections.h"

namespace firstsweep {
namespace {

Page StartPage(const Plan& plan, const Table& claims) {
  Page page(plan.title, fmt::format("firstsweep {}, seed {}", Version(), plan.seed.value));
  page.AddHeading(claims.RowCount() > 0 ? "Findings" : "Notes");
  if (plan.quick) {
    page.AddParagraph(
        "This was a quick run, on fewer images and repeats. It shows that everything works; do not "
        "quote its numbers.");
  }
  page.AddTable(
      claims,
      "Per cent correct at the equilibrium point, ± SD over the runs. The rank-sum and KS tests "
      "follow MATLAB's rules, as in the paper. Runs on one data set share images, which those "
      "tests ignore; the paired test allows for it, by adding the covariance that shared images "
      "give, and decides the verdict. A level counts as replicated within 2 points.");
  std::vector<std::string> notes = plan.notes;
  for (const Dataset& dataset : plan.datasets) {
    for (const std::string& note :
         {dataset.absence, dataset.stand_in, dataset.images.empty() ? "" : dataset.note}) {
      if (!note.empty()) notes.push_back(note);
    }
  }
  page.AddList(notes);
  return page;
}

}  // namespace

std::string Replicate(const ReplicationRequest& request, const Invocation& invocation) {
  const Settings settings =
      Settings::Parse(ProtocolText(request.protocol, "replications/"), request.protocol);
  Plan plan = ReadPlan(settings, request.quick);
  if (request.seed) plan.seed.value = *request.seed;
  LocateDatasets(plan, request.data, invocation.progress);
  if (std::ranges::all_of(plan.datasets,
                          [](const Dataset& dataset) { return dataset.images.empty(); })) {
    throw InputError(fmt::format("{}: holds none of the data sets. {}", request.data.string(),
                                 plan.datasets.empty() ? "" : plan.datasets[0].absence));
  }
  const RunFolder folder(request.out, plan, settings.Canonical(), invocation);
  const std::vector<RunRecord> records =
      RunPlan(plan, folder.Store(), request.shard.value_or(Shard()), invocation.progress);
  if (request.shard) return ShardSummary(*request.shard);

  const std::vector<RunSeries> all = GroupRuns(records);
  const Table claims = ClaimTable(plan, all);
  std::string summary =
      claims.RowCount() == 0
          ? ""
          : FormatAligned(SelectColumns(claims, {"claim", "paper", "ours", "verdict"}));
  folder.Finish(records, [&](const std::filesystem::path& staged) {
    Page page = StartPage(plan, claims);
    for (const Experiment& experiment : plan.experiments) {
      std::vector<RunSeries> own = all;
      std::erase_if(own, [&](const RunSeries& series) {
        return series.First().experiment != experiment.name;
      });
      const auto answered = std::ranges::find_if(
          own, [](const RunSeries& series) { return !series.First().answers.empty(); });
      if (answered != own.end()) {
        summary += FormatAligned(Readable(
            AddPeopleComparison(page, plan.FindDataset(answered->First().dataset), own, staged)));
      }
      AddExperiment(page, plan, experiment, own);
    }
    if (!plan.study_protocol.empty()) AddStudy(page, plan, request.out / "study", invocation);
    WriteTable(staged / "claims.tsv", claims);
    WriteTable(staged / "tests.tsv", PairTable(all));
    page.Write(staged);
  });
  return fmt::format("{}Report: {}\n", summary, (request.out / "report.html").string());
}

}  // namespace firstsweep
