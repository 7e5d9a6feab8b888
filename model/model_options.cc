#include "model/model_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/study_folder.h"
#include "study/text.h"
#include "study/trial_terms.h"

namespace firstsweep {
namespace {

constexpr int kMostPrototypes = 20'000;

// Only the method's own keys are read, so that any other is reported and not ignored.
void ReadMethodKeys(const Settings& section, ModelSpec& model) {
  if (model.HasPrototypes()) section.Read("features", model.features);
  if (model.HasPrototypes() || model.method == Method::kC1) {
    model.hmax = ReadHmaxOptions(section, model.hmax);
  }
  switch (model.method) {
    case Method::kRandom:
      section.Read("features_like", model.features_like);
      break;
    case Method::kArt:
      section.Read("vigilance", model.art.vigilance);
      section.Read("best_matches", model.art.best_matches);
      section.Read("budget", model.art.budget, kArtBudgetNames);
      break;
    case Method::kGenetic:
      section.Read("budget", model.genetic.budget, kGeneticBudgetNames);
      section.Read("population", model.genetic.population);
      section.Read("elites", model.genetic.elites);
      section.Read("mutation", model.genetic.mutation);
      section.Read("generations", model.genetic.generations);
      section.Read("patience", model.genetic.patience);
      [[fallthrough]];
    case Method::kGreedy:
      section.Read("pool", model.pool);
      break;
    case Method::kC1:
      break;
    case Method::kPixels:
      section.Read("height_px", model.pixel_rows);
      break;
    case Method::kOnnx:
      model.network = ReadNetworkOptions(section);
  }
}

}  // namespace

int ModelSpec::FeatureCount() const {
  if (method == Method::kGenetic) return features.value_or((pool.value_or(1000) + 1) / 2);
  return features.value_or(method == Method::kGreedy ? 9 : 1000);
}

int ModelSpec::PoolSize() const {
  if (method == Method::kRandom) return FeatureCount();
  if (genetic.budget == GeneticBudget::kHalf) return 2 * FeatureCount();
  return pool.value_or(std::max(method == Method::kGenetic ? 1000 : 3000, 2 * FeatureCount()));
}

void ModelSpec::Check() const {
  RequireWithin(FeatureCount(), 1, method == Method::kGreedy ? 200 : kMostPrototypes, "features");
  RequireWithin(PoolSize(), FeatureCount(), 2 * kMostPrototypes, "pool");
  RequireOption(!pool || genetic.budget != GeneticBudget::kHalf, "pool",
                "cannot be set beside the budget half, which makes a pool of twice the features");
  RequireOption(!features || features_like.empty(), "features_like",
                "cannot be set beside features");
  RequireOption(features || art.budget == ArtBudget::kRanked, "budget",
                "needs a number of features");
  RequireWithin(runs, 1, 1000, "runs");
  RequireWithin(SvmCost(), 1e-6, 1e4, "svm_cost");
  RequireWithin(pixel_rows, 1, 512, "height_px");
  hmax.Check();
  art.Check();
  genetic.Check();
}

std::vector<ModelSpec> ReadModels(const Settings& root) {
  const Settings shared = root.Section("hmax");
  const Settings all = root.Section("models");
  const HmaxOptions defaults = ReadHmaxOptions(shared);
  std::vector<ModelSpec> models;
  for (const std::string& name : all.Keys()) {
    if (!IsBidsLabel(ReplaceAll(name, "_", "")) || name == kHumanGroup || name == kSimulatedGroup ||
        name == kPilotGroup) {
      all.Fail(
          name,
          "cannot name a model. Use letters, digits and _, and not human, simulated or pilot.");
    }
    const Settings section = all.Section(name);
    ModelSpec model{
        .name = name, .hmax = defaults, .key = shared.Canonical() + section.Canonical()};
    static_cast<void>(section.Require<std::string>("method"));
    section.Read("method", model.method, kMethodNames);
    section.Read("runs", model.runs);
    section.Read("svm_cost", model.svm_cost);
    section.Read("standardize", model.standardize);
    ReadMethodKeys(section, model);
    section.Check(model);
    if (!model.features_like.empty()) {
      const auto other = std::ranges::find(models, model.features_like, &ModelSpec::name);
      if (other == models.end() || !other->HasPrototypes() || other->method == Method::kRandom ||
          other->hmax.C1Key() != model.hmax.C1Key()) {
        section.Fail("features_like",
                     "must name an art, ga or greedy model above it, with the same C1");
      }
      model.key += other->key;
    }
    models.push_back(std::move(model));
  }
  return models;
}

const ModelSpec& FindModel(const std::vector<ModelSpec>& models, const std::string& name) {
  const auto found = std::ranges::find(models, name, &ModelSpec::name);
  if (found != models.end()) return *found;
  std::vector<std::string> names(models.size());
  std::ranges::transform(models, names.begin(), &ModelSpec::name);
  throw InputError(
      fmt::format("The protocol has no [models.{}]. {}", name, SuggestAmong(name, names)));
}

}  // namespace firstsweep
