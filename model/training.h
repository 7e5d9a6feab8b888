#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/classifier.h"
#include "model/example.h"
#include "model/hmax/prototype.h"
#include "model/model_options.h"
#include "study/seed.h"

namespace firstsweep {

// All that a learner ever sees. Test images have no way in.
struct TrainingSet {
  // Gives the prototypes and the classifier's examples.
  Examples fit;
  // Judges the genetic algorithm's chromosomes. If it is empty, the halves of `fit` judge each
  // other.
  Examples selection;
};

struct TrainedModel {
  // Indices into the bank's prototypes, in order of rank; none for a model without prototypes.
  std::vector<int> columns;
  std::optional<double> tuning_sigma;
  LinearClassifier classifier;
  // Of the genetic algorithm: the pool that its bits stand for, and its populations.
  std::vector<int> pool;
  std::optional<Evolution> evolution;
};

// Models that were trained on one split. They share their prototypes, and so C2 is computed once.
struct ModelBank {
  PrototypeSet prototypes;
  std::vector<TrainedModel> models;

  [[nodiscard]] PrototypeSet PrototypesAt(std::span<const int> columns) const;
  // [model][example]; a high score means "target".
  [[nodiscard]] std::vector<std::vector<double>> Score(const Examples& examples) const;
};

// One training run, for `model`, `evaluate`, `learn` and `replicate` alike. The models have one
// ExtractorKey. What a model learns does not depend on which others are trained with it.
[[nodiscard]] ModelBank TrainModels(std::span<const ModelSpec> models, const TrainingSet& training,
                                    Seed seed, const Progress& progress = {});

// The prototypes of a random or ART model, or the pool of one that selects. Needs no distractors.
[[nodiscard]] PrototypeSet CandidatePrototypes(const ModelSpec& model, const Examples& targets,
                                               Seed seed, const Progress& progress = {});

[[nodiscard]] ClassScores ByClass(std::span<const double> scores, const Examples& examples);

}  // namespace firstsweep
