#include "workflow/replication/runs.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "analysis/report/result_figures.h"
#include "model/extractor.h"
#include "model/training.h"
#include "study/files.h"
#include "study/hash.h"
#include "study/parallel.h"
#include "study/provenance.h"
#include "workflow/replication/stability.h"

namespace firstsweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PatchPlace, image, square)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, experiment, dataset, train_targets, repeat, model,
                                   method, value, features, trained_on, tested_on, accuracy, auc,
                                   outcomes, curve, chosen_of_size, first_population,
                                   last_population, places, answers)

namespace {

// The models of an experiment that share an extractor, with the record that each will fill.
struct Variants {
  std::vector<ModelSpec> specs;
  std::vector<RunRecord> records;
};

std::map<std::string, Variants> VariantsOf(const Plan& plan, const Experiment& experiment) {
  std::map<std::string, Variants> by_extractor;
  const auto add = [&](const std::string& name, double value) {
    ModelSpec spec = FindModel(plan.models, name);
    if (value != 0) {
      const int whole = static_cast<int>(std::clamp(value, -1.0, 1e6));
      if (experiment.swept == Swept::kFeatures && spec.features_like.empty()) spec.features = whole;
      if (experiment.swept == Swept::kPatchSize) spec.hmax.patch_sizes = {whole};
      if (experiment.swept == Swept::kVigilance) spec.art.vigilance = value;
      spec.name += fmt::format("@{}", value);
      if (!spec.features_like.empty()) spec.features_like += fmt::format("@{}", value);
    }
    spec.Check();
    Variants& variants = by_extractor[ExtractorKey(spec)];
    if (!spec.features_like.empty() &&
        std::ranges::count(variants.specs, spec.features_like, &ModelSpec::name) == 0) {
      throw InputError(
          fmt::format("[experiments.{}] lists {} without the model that it takes its features from "
                      "before it. Add that.",
                      experiment.name, name));
    }
    variants.specs.push_back(spec);
    variants.records.push_back({.experiment = experiment.name,
                                .model = name,
                                .method = std::string(NameOf(kMethodNames, spec.method)),
                                .value = value});
  };
  for (const std::string& name : experiment.models) add(name, 0);
  for (const double value : experiment.values) {
    for (const std::string& name : experiment.swept_models) add(name, value);
  }
  return by_extractor;
}

// One split.
struct Job {
  const Experiment* experiment = nullptr;
  const Dataset* dataset = nullptr;
  Variants variants;
  int train_targets = 0;
  int repeat = 0;
  std::filesystem::path file;
};

// A quick run's share of a data set.
std::vector<SourceImage> ImagesFor(const Plan& plan, const Experiment& experiment,
                                   const Dataset& dataset) {
  if (!plan.most_images) return dataset.images;
  const int counted =
      experiment.split != SplitKind::kCounts
          ? 0
          : std::max(std::ranges::max(experiment.train_targets), experiment.train_distractors) +
                experiment.selection + experiment.test + 10;
  std::vector<SourceImage> images = dataset.images;
  std::ranges::stable_sort(images, {}, &SourceImage::sha256);
  std::map<std::string, int> seen;
  std::erase_if(images, [&](const SourceImage& image) {
    return ++seen[image.label] > std::max(*plan.most_images, counted);
  });
  return images;
}

std::vector<Job> ListJobs(const Plan& plan, const std::filesystem::path& store) {
  std::vector<Job> jobs;
  for (const Experiment& experiment : plan.experiments) {
    for (const std::string& name : experiment.datasets) {
      const Dataset& dataset = plan.FindDataset(name);
      if (dataset.images.empty()) continue;
      std::string inputs = fmt::format(
          "{} {} {} {} {} {} {} {} {} {} {} {}", Version(), plan.seed.value, experiment.name, name,
          static_cast<int>(experiment.split), experiment.train_distractors, experiment.selection,
          experiment.test, experiment.validate, experiment.stability,
          NameOf(kSweptNames, experiment.swept), dataset.responses.empty());
      for (const SourceImage& image : ImagesFor(plan, experiment, dataset)) {
        inputs += fmt::format("\n{} {} {} {}", image.label, image.name, image.group, image.sha256);
      }
      for (const auto& [extractor, variants] : VariantsOf(plan, experiment)) {
        std::string key = Sha256(inputs);
        for (const ModelSpec& spec : variants.specs) {
          key += fmt::format("\n{} {} {}", spec.name, spec.key, spec.genetic.generations);
        }
        for (const int targets : experiment.train_targets) {
          for (int repeat = 1; repeat <= experiment.repeats; ++repeat) {
            jobs.push_back(
                {&experiment, &dataset, variants, targets, repeat,
                 PathInside(store,
                            Sha256(fmt::format("{} {} {}", key, targets, repeat)).substr(0, 32) +
                                ".json")});
          }
        }
      }
    }
  }
  return jobs;
}

void DescribeSelection(const ModelBank& bank, const TrainedModel& model, const HmaxOptions& hmax,
                       RunRecord& record) {
  for (const Prototype& prototype : bank.PrototypesAt(model.columns)) {
    ++record.chosen_of_size[prototype.size];
    const cv::Rect area =
        PixelsUnder(hmax, hmax.patch_band - 1, prototype.row, prototype.column, prototype.size);
    if (record.repeat == 1) {
      record.places.push_back({prototype.image, {area.x, area.y, area.width}});
    }
  }
  if (!model.evolution || record.repeat != 1) return;
  const std::vector<int> order = FolderOrder(bank.PrototypesAt(model.pool));
  const auto as_text = [&](const std::vector<Chromosome>& population) {
    std::vector<std::string> rows(population.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const int gene : order) rows[i] += population[i][gene] ? '1' : '0';
    }
    return rows;
  };
  record.first_population = as_text(model.evolution->first_population);
  record.last_population = as_text(model.evolution->last_population);
}

std::string OutcomesOf(const std::vector<double>& scores, const Examples& test,
                       const std::map<std::string, std::size_t>& place_of) {
  const double threshold = EqualErrorThreshold(ByClass(scores, test));
  std::string outcomes(place_of.size(), kUntested);
  for (std::size_t i = 0; i < test.size(); ++i) {
    const bool yes = scores[i] > threshold;
    outcomes[place_of.at(test[i].Name())] =
        test[i].is_target ? (yes ? kHit : kMiss) : (yes ? kFalseAlarm : kCorrectRejection);
  }
  return outcomes;
}

std::vector<RunRecord> RunJob(const Job& job, const Examples& examples, Seed plan_seed) {
  const Experiment& experiment = *job.experiment;
  // Neither the experiment nor the method is in the seed, so all share their splits.
  const Seed seed = plan_seed.Derive("repeat").Derive(job.repeat);
  std::vector<Examples> parts =
      SplitExamples(examples, experiment.Parts(job.train_targets), seed.Derive("split"));
  if (experiment.validate) parts = SplitExamples(parts.back(), {{}, {}}, seed.Derive("validate"));
  const Examples& test = parts.front();
  const TrainingSet training{parts.back(), parts.size() == 3 ? parts[1] : Examples()};

  std::vector<RunRecord> records = job.variants.records;
  for (RunRecord& record : records) {
    record.dataset = job.dataset->name;
    record.train_targets = job.train_targets;
    record.repeat = job.repeat;
  }
  if (experiment.stability) {
    return MeasureStability(job.variants.specs, records, TargetsOf(training.fit), seed);
  }
  const ModelBank bank = TrainModels(job.variants.specs, training, seed);
  const std::vector<std::vector<double>> scores = bank.Score(test);
  std::map<std::string, std::size_t> place_of;
  for (const Example& example : examples) place_of.emplace(example.Name(), place_of.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    RunRecord& record = records[i];
    const Roc roc = MeasureRoc(ByClass(scores[i], test)).value();
    record.features = static_cast<int>(bank.models[i].classifier.weights.size());
    record.trained_on = static_cast<int>(training.fit.size());
    record.tested_on = static_cast<int>(test.size());
    record.accuracy = roc.equal_error_accuracy;
    record.auc = roc.auc;
    record.outcomes = OutcomesOf(scores[i], test, place_of);
    for (const FigurePoint& point : MeanRoc({&roc, 1})) record.curve.push_back({point.x, point.y});
    if (!bank.models[i].pool.empty()) {
      DescribeSelection(bank, bank.models[i], job.variants.specs[i].hmax, record);
    }
    for (std::size_t j = 0; !job.dataset->responses.empty() && j < test.size(); ++j) {
      record.answers[test[j].Name()] = scores[i][j] > 0;
    }
  }
  return records;
}

// A damaged record is simply computed again.
std::optional<std::vector<RunRecord>> ReadJob(const Job& job) {
  if (!exists(job.file)) return std::nullopt;
  try {
    return nlohmann::json::parse(ReadFile(job.file)).at("records").get<std::vector<RunRecord>>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

// Each image's C1 is computed once, for all experiments.
class EncodingCache {
 public:
  Examples Load(const ModelSpec& model, const std::vector<SourceImage>& images,
                const Progress& progress) {
    auto& known = encodings_[ExtractorKey(model)];
    std::vector<SourceImage> missing = images;
    std::erase_if(missing, [&](const SourceImage& image) { return known.contains(image.sha256); });
    for (const Example& example : Extractor(model).Load(missing, kTargetLabel, progress)) {
      known[example.image.sha256] = example.encoding;
    }
    Examples examples;
    for (const SourceImage& image : images) {
      examples.push_back({image, image.label == kTargetLabel, known.at(image.sha256)});
    }
    return examples;
  }

 private:
  std::map<std::string, std::map<std::string, std::shared_ptr<const Encoding>>> encodings_;
};

}  // namespace

std::vector<RunRecord> RunPlan(const Plan& plan, const std::filesystem::path& store, Shard shard,
                               const Progress& progress) {
  std::vector<Job> jobs = ListJobs(plan, store);
  int place = 0;
  std::erase_if(jobs, [&](const Job& /*job*/) { return place++ % shard.count != shard.index - 1; });
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!ReadJob(jobs[i])) pending.push_back(i);
  }
  if (pending.size() < jobs.size()) {
    progress.Note(fmt::format("{} of {} splits are done already.", jobs.size() - pending.size(),
                              jobs.size()));
  }

  EncodingCache cache;
  ProgressCounter counter(progress, "Running splits", pending.size());
  for (auto first = pending.begin(); first != pending.end();) {
    const Job& lead = jobs[*first];
    const auto end = std::find_if(first, pending.end(), [&](std::size_t i) {
      return jobs[i].experiment != lead.experiment || jobs[i].dataset != lead.dataset ||
             jobs[i].variants.specs[0].name != lead.variants.specs[0].name;
    });
    const Examples examples = cache.Load(
        lead.variants.specs[0], ImagesFor(plan, *lead.experiment, *lead.dataset), progress);
    ParallelFor(end - first, [&](std::size_t i) {
      const Job& job = jobs[first[i]];
      const nlohmann::json stored = {{"format", kFormatVersion},
                                     {"records", RunJob(job, examples, plan.seed)}};
      WriteFile(job.file, stored.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
      counter.Advance();
    });
    first = end;
  }
  std::vector<RunRecord> records;
  for (const Job& job : jobs) std::ranges::move(ReadJob(job).value(), std::back_inserter(records));
  return records;
}

Table RunsTable(const std::vector<RunRecord>& records) {
  Table table({"experiment", "dataset", "model", "method", "train_targets", "swept_value",
               "features", "repeat", "accuracy", "auc", "trained_on", "tested_on"});
  for (const RunRecord& run : records) {
    if (run.tested_on == 0) continue;
    table.AddRow({run.experiment, run.dataset, run.model, run.method,
                  run.train_targets > 0 ? Cell(run.train_targets) : std::nullopt,
                  run.value != 0 ? Cell(run.value) : std::nullopt, run.features, run.repeat,
                  run.accuracy, run.auc, run.trained_on, run.tested_on});
  }
  return table;
}

}  // namespace firstsweep
