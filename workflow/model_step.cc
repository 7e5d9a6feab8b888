#include "workflow/model_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/extractor.h"
#include "model/saved_model.h"
#include "study/hash.h"
#include "study/parallel.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/design_lock.h"
#include "workflow/observer_rows.h"
#include "workflow/session_files.h"

namespace firstsweep {
namespace {

// Keeps memory flat however many stimuli there are.
constexpr std::size_t kStimuliAtOnce = 2000;

std::map<std::string, std::string> ModelInputs(const Study& study, const ModelSpec& model) {
  std::string stimuli = Sha256OfFile(study.folder.Manifest());
  for (const Manifest& own : AdaptiveManifests(study.folder)) {
    stimuli += Sha256OfFile(own.folder / kManifestFile);
  }
  std::map<std::string, std::string> inputs = {{"settings", Sha256(model.key)},
                                               {"stimuli", Sha256(stimuli)}};
  const std::filesystem::path network = study.folder.Root() / model.network.file;
  if (is_regular_file(network)) inputs["network"] = Sha256OfFile(network);
  return inputs;
}

// The training runs of models that share an extractor. Only those that are `wanted` are saved.
class StudyRuns {
 public:
  StudyRuns(const Study& study, const Manifest& manifest, std::vector<ModelSpec> models,
            const std::set<std::string>& wanted, const Progress& progress)
      : study_(study),
        manifest_(manifest),
        models_(std::move(models)),
        progress_(progress),
        extractor_(models_[0], study.folder.Root()),
        training_(manifest.WithRole(Role::kTraining)),
        runs_(std::ranges::max(models_, {}, &ModelSpec::runs).runs) {
    for (std::size_t i = 0; i < models_.size(); ++i) {
      if (wanted.contains(models_[i].name)) outputs_.try_emplace(i, study, models_[i]);
    }
  }

  // A third of the training images gives neither prototypes nor examples, and sets the criterion.
  void Train() {
    const Examples clean = Encode(manifest_, training_);
    ProgressCounter counter(progress_, "Training", runs_.size());
    ParallelFor(runs_.size(), [&](std::size_t run) {
      const Seed seed = study_.protocol.seed.Derive("run").Derive(run);
      const std::vector<Examples> parts =
          SplitExamples(clean, {{.share = 2}, {.share = 1}}, seed.Derive("split"));
      runs_[run].bank = TrainModels(models_, {parts[0]}, seed);
      for (const Example& example : parts[1]) runs_[run].set_aside.insert(example.Name());
      counter.Advance();
    });
  }

  void Answer(const Manifest& source) {
    const std::vector<ManifestEntry> stimuli = source.WithRole(Role::kTest);
    for (const ManifestEntry& entry : stimuli) Calibrate(entry.recipe);
    ProgressCounter counter(progress_, "Answering", stimuli.size() * runs_.size());
    for (std::size_t first = 0; first < stimuli.size(); first += kStimuliAtOnce) {
      const auto batch =
          std::span(stimuli).subspan(first, std::min(kStimuliAtOnce, stimuli.size() - first));
      const Examples examples = Encode(source, batch);
      for (std::size_t run = 0; run < runs_.size(); ++run) {
        const auto scores = runs_[run].bank.Score(examples);
        for (auto& [model, output] : outputs_) {
          AddAnswers(output.rows, model, run, batch, scores[model]);
        }
        counter.Advance(batch.size());
      }
    }
  }

  // Returns a line for each model.
  std::string Save(const std::string& command_line) {
    std::string summary;
    for (auto& [model, output] : outputs_) {
      const ModelSpec& spec = models_[model];
      output.rows.Commit();
      WriteRuns(model, output.staged.Path());
      WriteProvenance(output.staged.Path() / kProvenanceFile,
                      {command_line, study_.protocol.seed, ModelInputs(study_, spec)});
      output.staged.Commit();
      summary += fmt::format("{}: {} in {}\n", spec.name, Counted(spec.runs, "training run"),
                             ModelFolder(study_, spec).string());
    }
    return summary;
  }

 private:
  struct Output {
    StagedFolder staged;
    ObserverRows rows;

    Output(const Study& study, const ModelSpec& model)
        : staged(ModelFolder(study, model)), rows(study.protocol.stimuli, staged.Path()) {}
  };

  struct Run {
    ModelBank bank;
    std::set<std::string> set_aside;
    // By recipe, for each model.
    std::map<std::string, std::vector<double>> thresholds;
  };

  void WriteRuns(std::size_t model, const std::filesystem::path& folder) const {
    Table criteria({"run", "features", "recipe", "threshold"});
    for (int run = 0; run < models_[model].runs; ++run) {
      const ModelBank& bank = runs_[run].bank;
      WriteModel(folder / RunName(run), bank, bank.models[model]);
      for (const auto& [recipe, thresholds] : runs_[run].thresholds) {
        criteria.AddRow({RunName(run), bank.models[model].classifier.weights.size(), recipe,
                         thresholds[model]});
      }
    }
    WriteTable(folder / "criteria.tsv", criteria);
  }

  [[nodiscard]] Examples Encode(const Manifest& source, std::span<const ManifestEntry> entries,
                                const Recipe& recipe = {}) const {
    Examples examples(entries.size());
    ForEachImage(entries.size(), progress_, "Reading stimuli", [&](std::size_t i) {
      const ManifestEntry& entry = entries[i];
      const Seed seed = study_.protocol.seed.Derive("calibration").Derive(entry.stimulus);
      const std::string name =
          entry.image.substr(std::min(entry.image.size(), entry.truth.size() + 1));
      examples[i] = {
          {"", name, entry.truth, entry.group, entry.image_sha256},
          entry.truth == study_.protocol.stimuli.images.target_label,
          extractor_.Encode(Render(source.Load(entry), recipe, seed).image, entry.stimulus)};
    });
    return examples;
  }

  void Calibrate(const std::string& recipe) {
    if (runs_[0].thresholds.contains(recipe)) return;
    const Examples distorted = Encode(manifest_, training_, ParseRecipe(recipe));
    ParallelFor(runs_.size(), [&](std::size_t index) {
      Run& run = runs_[index];
      Examples own = distorted;
      std::erase_if(
          own, [&](const Example& example) { return !run.set_aside.contains(example.Name()); });
      for (const std::vector<double>& scores : run.bank.Score(own)) {
        run.thresholds[recipe].push_back(EqualErrorThreshold(ByClass(scores, own)));
      }
    });
  }

  void AddAnswers(ObserverRows& rows, std::size_t model, int run,
                  std::span<const ManifestEntry> stimuli, const std::vector<double>& scores) {
    const std::string& name = models_[model].name;
    const std::string observer = name + "-" + RunName(run);
    for (std::size_t i = 0; run < models_[model].runs && i < stimuli.size(); ++i) {
      const double margin = scores[i] - runs_[run].thresholds.at(stimuli[i].recipe)[model];
      rows.Add(observer, name, stimuli[i], margin > 0, margin);
      rows.Add(observer + std::string(kFixedSuffix), name + std::string(kFixedSuffix), stimuli[i],
               scores[i] > 0, scores[i]);
    }
  }

  const Study& study_;
  const Manifest& manifest_;
  std::vector<ModelSpec> models_;
  const Progress& progress_;
  Extractor extractor_;
  std::vector<ManifestEntry> training_;
  std::vector<Run> runs_;
  // By the model's index.
  std::map<std::size_t, Output> outputs_;
};

}  // namespace

std::filesystem::path ModelFolder(const Study& study, const ModelSpec& model) {
  return PathInside(study.folder.Models(), model.name);
}

std::string RunName(int run) { return fmt::format("run{:02}", run + 1); }

ModelState StateOf(const Study& study, const ModelSpec& model) {
  const std::optional<Provenance> made =
      ReadProvenance(ModelFolder(study, model) / kProvenanceFile);
  if (!made) return ModelState::kNotRun;
  // A network's file need not travel with its answers.
  const bool current = std::ranges::includes(made->inputs, ModelInputs(study, model)) &&
                       exists(ModelFolder(study, model) / kTrialsFile);
  return current ? ModelState::kCurrent : ModelState::kStale;
}

std::string RunModels(const Study& study, const std::vector<std::string>& only,
                      const Invocation& invocation) {
  const std::vector<ModelSpec>& all = study.protocol.models;
  LogAmendments(study);
  const Manifest manifest = study.Stimuli();
  const std::vector<Manifest> adaptive = AdaptiveManifests(study.folder);
  if (all.empty()) {
    throw InputError(fmt::format("{}: has no models. Add [models.hmax] with method = \"random\".",
                                 study.folder.ProtocolFile().string()));
  }
  if (study.protocol.stimuli.design.assignment == Assignment::kAdaptive && adaptive.empty()) {
    throw InputError(
        "In an adaptive study the models answer the stimuli that people were shown. Run a session "
        "first.");
  }
  std::set<std::string> wanted;
  std::set<std::string> needed;
  for (const std::string& name : only) static_cast<void>(FindModel(all, name));
  for (const ModelSpec& model : all) {
    if (!only.empty() && std::ranges::count(only, model.name) == 0) continue;
    if (!invocation.force && StateOf(study, model) == ModelState::kCurrent) continue;
    wanted.insert(model.name);
    needed.insert({model.name, model.features_like});
  }
  std::map<std::string, std::vector<ModelSpec>> by_extractor;
  for (const ModelSpec& model : all) {
    if (needed.contains(model.name)) by_extractor[ExtractorKey(model)].push_back(model);
  }

  std::string summary;
  for (const auto& [key, models] : by_extractor) {
    StudyRuns runs(study, manifest, models, wanted, invocation.progress);
    runs.Train();
    runs.Answer(manifest);
    for (const Manifest& own : adaptive) runs.Answer(own);
    summary += runs.Save(invocation.command_line);
  }
  return summary.empty() ? "The models are up to date; --force runs them again.\n" : summary;
}

}  // namespace firstsweep
