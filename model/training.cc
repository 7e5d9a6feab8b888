#include "model/training.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "model/hmax/c2.h"
#include "model/learning/greedy.h"
#include "model/learning/sampling.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

// Holds each prototype once, however many models ask for it.
class PrototypeStore {
 public:
  explicit PrototypeStore(PrototypeSet& prototypes) : prototypes_(prototypes) {}

  std::vector<int> Add(PrototypeSet candidates) {
    std::vector<int> columns;
    for (Prototype& candidate : candidates) {
      const auto [place, is_new] = columns_.try_emplace(
          {candidate.count, candidate.image, candidate.values}, prototypes_.size());
      if (is_new) prototypes_.push_back(std::move(candidate));
      columns.push_back(place->second);
    }
    return columns;
  }

 private:
  PrototypeSet& prototypes_;
  std::map<std::tuple<int, std::string, std::vector<float>>, int> columns_;
};

// Distances at `needed` prototypes, or the extractor's own features where there are none.
LabelledFeatures MeasureExamples(const ModelBank& bank, const std::set<int>& needed,
                                 const Examples& examples, const Progress& progress = {}) {
  if (examples.empty()) return {};
  const std::vector<int> columns(needed.begin(), needed.end());
  const C2Layer layer(bank.PrototypesAt(columns));
  const std::size_t own = examples[0].encoding->features.size();
  LabelledFeatures table{cv::Mat1f::zeros(examples.size(), own + bank.prototypes.size())};
  for (const Example& example : examples) {
    table.is_target.push_back(example.is_target);
    if (example.encoding->features.size() == own) continue;
    throw InputError(fmt::format(
        "{}: has other proportions than {}. The c1 and pixels models need images of one shape.",
        example.Name(), examples[0].Name()));
  }
  ProgressCounter counter(progress, "Matching prototypes", examples.size());
  ParallelFor(examples.size(), [&](std::size_t i) {
    counter.Advance();
    const Encoding& encoding = *examples[i].encoding;
    std::ranges::copy(encoding.features, table.rows[i]);
    if (columns.empty()) return;
    const std::vector<float> distances = layer.Compute(encoding.c1);
    for (std::size_t j = 0; j < columns.size(); ++j) table.rows(i, columns[j]) = distances[j];
  });
  return table;
}

LabelledFeatures FeaturesFor(const TrainedModel& model, const ModelBank& bank,
                             const LabelledFeatures& measured) {
  if (model.columns.empty()) return measured;
  LabelledFeatures features = measured.Columns(model.columns);
  for (int i = 0; model.tuning_sigma && i < features.rows.rows; ++i) {
    for (int j = 0; j < features.rows.cols; ++j) {
      features.rows(i, j) =
          Tuned(features.rows(i, j), bank.prototypes[model.columns[j]], model.tuning_sigma);
    }
  }
  return features;
}

// Each half judges the SVM of the other.
std::vector<FitnessFold> CrossedHalves(const LabelledFeatures& features, const Examples& examples,
                                       Seed seed) {
  std::map<std::string, int> row_of;
  for (int row = 0; row < std::ssize(examples); ++row) row_of[examples[row].Name()] = row;
  std::array<LabelledFeatures, 2> halves;
  const std::vector<Examples> split = SplitExamples(examples, {{}, {}}, seed);
  for (std::size_t half = 0; half < halves.size(); ++half) {
    for (const Example& example : split[half]) {
      halves[half].rows.push_back(features.rows.row(row_of[example.Name()]));
      halves[half].is_target.push_back(example.is_target);
    }
  }
  return {{halves[0], halves[1]}, {halves[1], halves[0]}};
}

// Models that differ only in how much of ART's ranked pool they keep share one pass.
std::string CandidateKey(const ModelSpec& model) {
  const bool art = model.method == Method::kArt;
  const bool ranked = model.art.budget == ArtBudget::kRanked;
  return fmt::format("{} {} {} {} {} {}", art, fmt::join(model.hmax.patch_sizes, ","),
                     model.hmax.patch_band, model.art.vigilance, model.art.best_matches,
                     art ? (ranked ? 0 : *model.features) : model.PoolSize());
}

}  // namespace

PrototypeSet ModelBank::PrototypesAt(std::span<const int> columns) const {
  PrototypeSet chosen;
  for (const int column : columns) chosen.push_back(prototypes[column]);
  return chosen;
}

std::vector<std::vector<double>> ModelBank::Score(const Examples& examples) const {
  std::set<int> needed;
  for (const TrainedModel& model : models) {
    needed.insert(model.columns.begin(), model.columns.end());
  }
  const LabelledFeatures measured = MeasureExamples(*this, needed, examples);
  std::vector<std::vector<double>> scores;
  scores.reserve(models.size());
  for (const TrainedModel& model : models) {
    scores.push_back(model.classifier.Scores(FeaturesFor(model, *this, measured).rows));
  }
  return scores;
}

PrototypeSet CandidatePrototypes(const ModelSpec& model, const Examples& targets, Seed seed,
                                 const Progress& progress) {
  if (model.method == Method::kArt) {
    return LearnByResonance(targets, model.art, model.features, model.hmax, seed.Derive("art"),
                            progress);
  }
  return SamplePrototypes(targets, model.PoolSize(), model.hmax, seed.Derive("patches"));
}

ModelBank TrainModels(std::span<const ModelSpec> models, const TrainingSet& training, Seed seed,
                      const Progress& progress) {
  ModelBank bank{.models = std::vector<TrainedModel>(models.size())};
  const auto count_like = [&](const ModelSpec& model) {
    const auto other = std::ranges::find(models, model.features_like, &ModelSpec::name);
    return bank.models.at(other - models.begin()).columns.size();
  };
  PrototypeStore store(bank.prototypes);
  std::map<std::string, std::vector<int>> candidates;
  std::set<int> needed;
  std::set<int> needed_to_select;
  const Examples targets = TargetsOf(training.fit);
  for (std::size_t i = 0; i < models.size() && models[i].HasPrototypes(); ++i) {
    ModelSpec model = models[i];
    if (!model.features_like.empty()) model.features = count_like(model);
    std::vector<int>& pool = candidates[CandidateKey(model)];
    if (pool.empty()) pool = store.Add(CandidatePrototypes(model, targets, seed, progress));
    std::vector<int>& columns = bank.models[i].columns = pool;
    if (model.method == Method::kArt && model.features) {
      columns.resize(std::min<std::size_t>(columns.size(), *model.features));
    }
    needed.insert(columns.begin(), columns.end());
    if (model.method == Method::kGenetic) needed_to_select.insert(columns.begin(), columns.end());
    bank.models[i].tuning_sigma = model.hmax.tuning_sigma;
  }
  const LabelledFeatures fit = MeasureExamples(bank, needed, training.fit, progress);
  const LabelledFeatures selection = MeasureExamples(bank, needed_to_select, training.selection);

  ParallelFor(models.size(), [&](std::size_t i) {
    const ModelSpec& spec = models[i];
    TrainedModel& model = bank.models[i];
    if (spec.method != Method::kGenetic && spec.method != Method::kGreedy) return;
    const LabelledFeatures pool = FeaturesFor(model, bank, fit);
    std::vector<int> chosen;
    if (spec.method == Method::kGreedy) {
      chosen = SelectGreedily(pool, spec.FeatureCount());
    } else {
      const std::vector<FitnessFold> folds =
          training.selection.empty()
              ? CrossedHalves(pool, training.fit, seed.Derive("halves"))
              : std::vector<FitnessFold>{{pool, FeaturesFor(model, bank, selection)}};
      model.evolution =
          Evolve(folds, spec.genetic, spec.features, spec.SvmCost(), seed.Derive("evolve"));
      chosen = SelectedColumns(model.evolution->last_population.front());
    }
    for (int& column : chosen) column = model.columns[column];
    model.pool = std::exchange(model.columns, chosen);
  });
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (!models[i].features_like.empty()) bank.models[i].columns.resize(count_like(models[i]));
  }
  ParallelFor(models.size(), [&](std::size_t i) {
    const LabelledFeatures features = FeaturesFor(bank.models[i], bank, fit);
    bank.models[i].classifier = models[i].Standardizes()
                                    ? FitStandardizedSvm(features, models[i].SvmCost())
                                    : FitLinearSvm(features, models[i].SvmCost()).classifier;
  });
  return bank;
}

ClassScores ByClass(std::span<const double> scores, const Examples& examples) {
  ClassScores by_class;
  for (std::size_t i = 0; i < scores.size(); ++i) by_class.Add(scores[i], examples[i].is_target);
  return by_class;
}

}  // namespace firstsweep
