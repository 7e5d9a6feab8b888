#include "workflow/replication/replicate.h"

#include <fmt/format.h>

#include <set>

#include "analysis/report/result_figures.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/analysis_step.h"
#include "workflow/built_in_protocols.h"
#include "workflow/init.h"
#include "workflow/model_step.h"
#include "workflow/output_folder.h"
#include "workflow/replication/people.h"
#include "workflow/replication/sections.h"
#include "workflow/stimuli_step.h"

namespace firstsweep {
namespace {

// A folder may be used again by the command that began it. Other results in it need --force.
class RunFolder {
 public:
  RunFolder(const std::filesystem::path& out, const Plan& plan, std::string settings,
            const Invocation& invocation)
      : out_(out), provenance_{invocation.command_line, plan.seed} {
    for (const Dataset& dataset : plan.datasets) {
      for (const SourceImage& image : dataset.images) settings += image.sha256 + image.group;
    }
    provenance_.inputs["plan"] =
        Sha256(fmt::format("{} {} {}", settings, plan.quick, plan.seed.value));
    const std::optional<Provenance> earlier = ReadProvenance(out / kProvenanceFile);
    if (earlier ? earlier->inputs != provenance_.inputs : !exists(Store()))
      RefuseToOverwrite(out, invocation.force);
  }

  [[nodiscard]] std::filesystem::path Store() const { return out_ / "runs"; }

  // `more` adds to the tables.
  void Finish(const std::vector<RunRecord>& records,
              const std::function<void(const std::filesystem::path&)>& more) const {
    OutputFolder output(out_, /*force=*/true);
    WriteTable(output.Path() / "runs.tsv", RunsTable(records));
    WriteTable(output.Path() / "summary.tsv", SummaryTable(GroupRuns(records)));
    more(output.Path());
    WriteProvenance(output.Path() / kProvenanceFile, provenance_);
    output.Commit();
  }

 private:
  std::filesystem::path out_;
  Provenance provenance_;
};

std::string ShardSummary(Shard shard) {
  return fmt::format(
      "Shard {} of {} is done. Once all are, the same command without --shard merges them.\n",
      shard.index, shard.count);
}

// The study is a study like any other, to which people can be added.
void AddStudy(Page& page, const Plan& plan, const std::filesystem::path& root,
              Invocation invocation) {
  const Dataset& dataset = plan.FindDataset(plan.study_dataset);
  page.AddHeading("The study with people: the models' side");
  if (dataset.images.empty()) return page.AddParagraph("Not run, since its data set is missing.");
  std::string text = ProtocolText(plan.study_protocol);
  const auto set = [&](const std::vector<std::string>& tables, const char* key,
                       const std::string& value) {
    Settings section = Settings::Parse(text);
    for (const std::string& table : tables) section = section.Section(table);
    text = section.TextWith(key, value);
  };
  set({"study"}, "seed", std::to_string(plan.seed.value));
  set({"images"}, "targets", TomlString(std::filesystem::absolute(dataset.targets[0])));
  set({"images"}, "distractors", TomlString(std::filesystem::absolute(dataset.distractors[0])));
  if (plan.quick) {
    set({"images"}, "per_condition", "10");
    set({"images"}, "training", "30");
    for (const std::string& model : Settings::Parse(text).Section("models").Keys())
      set({"models", model}, "runs", "2");
  }
  invocation.force = !IsStudy(root) || ReadFile(root / "protocol.toml") != text;
  const bool has_people = !RecordedParticipants(StudyFolder(root, "")).empty();
  invocation.force = invocation.force && !has_people;
  const Study study = invocation.force ? CreateStudy(root, text) : OpenStudy(root);
  MakeStimuli(study, invocation);
  RunModels(study, {}, invocation);
  AnalyzeStudy(study, {}, invocation);
  const TrialTable trials = ReadStudyTrials(study, false, {});
  const Analysis analysis(trials, study.protocol.analysis);
  page.AddParagraph(
      "The paper's participants' answers were not published. The folder study/ has its own report, "
      "and is ready for your participants.");
  page.AddFigure(PerformanceFigure(analysis, Plotted::kDPrime));
  page.AddFigure(RocFigure(analysis));
}

Page StartPage(const Plan& plan, const Table& claims) {
  Page page(plan.title, fmt::format("firstsweep {}, seed {}", Version(), plan.seed.value));
  page.AddHeading("Findings");
  if (plan.quick)
    page.AddParagraph(
        "This was a quick run, on fewer images and repeats. It shows that everything works; do not "
        "quote its numbers.");
  page.AddTable(claims,
                "Per cent correct at the equilibrium point, ± SD over the runs. The rank-sum and "
                "KS tests follow MATLAB's rules, as in the "
                "paper. Runs on one data set share images, which those tests ignore; the paired "
                "test allows for it (Nadeau and Bengio 2003), "
                "and decides the verdict. It is strict: it cannot tell the luck of the patches "
                "from that of the split. A level counts as replicated within 2 points.");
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
      if (answered != own.end())
        summary += FormatAligned(Readable(
            AddPeopleComparison(page, plan.FindDataset(answered->First().dataset), own, staged)));
      AddExperiment(page, plan, experiment, own);
    }
    if (!plan.study_protocol.empty()) AddStudy(page, plan, request.out / "study", invocation);
    WriteTable(staged / "claims.tsv", claims);
    WriteTable(staged / "tests.tsv", PairTable(all));
    page.Write(staged);
  });
  return fmt::format("{}Report: {}\n", summary, (request.out / "report.html").string());
}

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
  if (plan.datasets[0].images.empty())
    throw InputError(plan.datasets[0].absence + "Check --targets and --distractors.");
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
