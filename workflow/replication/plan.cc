#include "workflow/replication/plan.h"

#include <fmt/format.h>

#include "study/text.h"
#include "workflow/protocol.h"

namespace firstsweep {
namespace {

constexpr Names<SplitKind, 3> kSplitNames = {{{SplitKind::kHalves, "halves"},
                                              {SplitKind::kThirds, "thirds"},
                                              {SplitKind::kCounts, "counts"}}};

void RequireAmong(const Settings& section, std::string_view key,
                  const std::vector<std::string>& names, const std::vector<std::string>& known) {
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      section.Fail(key, fmt::format("cannot be '{}'. {}", name, SuggestAmong(name, known)));
    }
  }
}

Dataset ReadDataset(const Settings& section, const std::string& name) {
  Dataset dataset{name, section.Require<std::vector<std::string>>("targets"),
                  section.Require<std::vector<std::string>>("distractors")};
  if (dataset.targets.empty() || dataset.distractors.empty()) {
    section.Fail("targets", "and distractors must each name a folder");
  }
  section.Read("source", dataset.source);
  section.Read("note", dataset.note);
  section.Read("groups", dataset.groups);
  section.Read("responses", dataset.responses);
  section.Read("development", dataset.development);
  return dataset;
}

void ReadExperimentKeys(const Settings& section, const Settings& root, Experiment& experiment) {
  section.Read("title", experiment.title);
  section.Read("datasets", experiment.datasets);
  section.Read("repeats", experiment.repeats);
  section.Read("split", experiment.split, kSplitNames);
  section.Read("train_targets", experiment.train_targets);
  section.Read("train_distractors", experiment.train_distractors);
  section.Read("selection", experiment.selection);
  section.Read("test", experiment.test);
  section.Read("validate", experiment.validate);
  section.Read("stability", experiment.stability);
  section.Read("show_roc", experiment.show_roc);
  section.Read("models", experiment.models);
  section.Read("swept_models", experiment.swept_models);
  section.Read("swept", experiment.swept, kSweptNames);
  section.Read("values", experiment.values);
  RequireAmong(section, "datasets", experiment.datasets, root.Section("datasets").Keys());
  RequireAmong(section, "models", experiment.models, root.Section("models").Keys());
  RequireAmong(section, "swept_models", experiment.swept_models, root.Section("models").Keys());
  if (experiment.repeats < 1 || experiment.repeats > 10'000) {
    section.Fail("repeats", "must be from 1 to 10000");
  }
  if (experiment.models.empty() && (experiment.swept_models.empty() || experiment.values.empty())) {
    section.Fail("models", "is missing. List models, or swept_models and values");
  }
  if (experiment.train_targets.empty() ||
      (experiment.split == SplitKind::kCounts &&
       std::min({std::ranges::min(experiment.train_targets), experiment.train_distractors,
                 experiment.test, experiment.selection + 1}) < 1)) {
    section.Fail("train_targets", "and the other counts must be 1 or more");
  }
  if (experiment.stability && (experiment.swept != Swept::kPatchSize ||
                               experiment.swept_models.size() != 1 || !experiment.models.empty())) {
    section.Fail("stability", "needs one ART model in swept_models, and swept = \"patch_size\"");
  }
}

Claim ReadClaim(const Settings& section, const Settings& root) {
  Claim claim{section.Require<std::string>("text"), section.Require<std::string>("experiment"),
              section.Require<std::string>("dataset"), section.Require<std::string>("a")};
  section.Read("b", claim.b);
  section.Read("value", claim.value);
  section.Read("train_targets", claim.train_targets);
  section.Read("paper_a", claim.paper_a);
  section.Read("paper_b", claim.paper_b);
  RequireAmong(section, "experiment", {claim.experiment}, root.Section("experiments").Keys());
  RequireAmong(section, "dataset", {claim.dataset}, root.Section("datasets").Keys());
  RequireAmong(section, "a", {claim.a}, root.Section("models").Keys());
  if (!claim.b.empty()) RequireAmong(section, "b", {claim.b}, root.Section("models").Keys());
  if (claim.b.empty() && !claim.paper_a) {
    section.Fail("b", "is missing. A claim needs b, or paper_a");
  }
  return claim;
}

}  // namespace

std::vector<PartSize> Experiment::Parts(int targets) const {
  if (split != SplitKind::kCounts) {
    return std::vector<PartSize>(split == SplitKind::kHalves ? 2 : 3);
  }
  const auto part = [](std::size_t of_targets, std::size_t of_distractors) {
    return PartSize{{{kTargetLabel, of_targets}, {kDistractorLabel, of_distractors}}};
  };
  // The test part is drawn first, so that it is the same for every number of training targets.
  std::vector<PartSize> parts = {part(test, test), part(targets, train_distractors)};
  if (selection > 0) parts.insert(parts.begin() + 1, part(selection, selection));
  return parts;
}

const Dataset& Plan::FindDataset(const std::string& name) const {
  return *std::ranges::find(datasets, name, &Dataset::name);
}

Plan ReadPlan(const Settings& root, bool quick) {
  ReadFormat(root);
  Plan plan{
      .title = root.Require<std::string>("title"), .quick = quick, .models = ReadModels(root)};
  root.Read("notes", plan.notes);
  root.Read("seed", plan.seed.value);
  const Settings shortened = root.Section("quick");
  int quick_repeats = 2;
  int quick_generations = 5;
  shortened.Read("images", plan.most_images);
  shortened.Read("repeats", quick_repeats);
  shortened.Read("generations", quick_generations);
  if (!quick) plan.most_images.reset();
  for (ModelSpec& model : plan.models) {
    if (quick) model.genetic.generations = quick_generations;
  }
  for (const std::string& name : root.Section("datasets").Keys()) {
    plan.datasets.push_back(ReadDataset(root.Section("datasets").Section(name), name));
  }
  for (const std::string& name : root.Section("experiments").Keys()) {
    const Settings section = root.Section("experiments").Section(name);
    if (!IsBidsLabel(ReplaceAll(name, "_", ""))) {
      root.Section("experiments").Fail(name, "must be named with letters, digits and _");
    }
    Experiment full{.name = name, .title = name};
    ReadExperimentKeys(section, root, full);
    Experiment brief = full;
    brief.repeats = quick_repeats;
    ReadExperimentKeys(section.Section("quick"), root, brief);
    plan.experiments.push_back(quick ? brief : full);
  }
  for (const Settings& section : root.Sections("claims")) {
    plan.claims.push_back(ReadClaim(section, root));
  }
  if (root.Has("study")) {
    plan.study_protocol = root.Section("study").Require<std::string>("protocol");
    plan.study_dataset = root.Section("study").Require<std::string>("dataset");
    RequireAmong(root.Section("study"), "dataset", {plan.study_dataset},
                 root.Section("datasets").Keys());
  }
  root.RejectUnknownKeys();
  return plan;
}

void LocateDatasets(Plan& plan, const std::filesystem::path& data, const Progress& progress) {
  for (Dataset& dataset : plan.datasets) {
    for (const auto& [label, folders] : {std::pair(kTargetLabel, &dataset.targets),
                                         std::pair(kDistractorLabel, &dataset.distractors)}) {
      const auto found = std::ranges::find_if(
          *folders, [&](const std::string& folder) { return is_directory(data / folder); });
      if (found == folders->end()) {
        dataset.absence = fmt::format("The data set '{}' is missing: there is no folder {}. {}",
                                      dataset.name, folders->front(), dataset.source);
        break;
      }
      if (found != folders->begin()) {
        dataset.stand_in += fmt::format("For '{}', {} stands in for {}, which is missing. ",
                                        dataset.name, *found, folders->front());
      }
      std::ranges::move(ListImages(data / *found, label), std::back_inserter(dataset.images));
      *folders = {data / *found};
    }
    if (!dataset.absence.empty()) dataset.images.clear();
    if (dataset.images.empty()) continue;
    if (!dataset.groups.empty()) ReadGroups(data / dataset.groups, dataset.images);
    if (!dataset.responses.empty()) dataset.responses = data / dataset.responses;
    std::map<std::string, int> seen;
    if (dataset.development) {
      std::erase_if(dataset.images,
                    [&](const SourceImage& image) { return seen[image.label]++ % 3 != 0; });
    }
    HashImages(dataset.images, progress);
    static_cast<void>(FindRepeatedFiles(dataset.images));
  }
}

}  // namespace firstsweep
