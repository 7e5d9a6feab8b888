#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/hmax/hmax_options.h"
#include "model/learning/art.h"
#include "model/learning/genetic.h"
#include "model/network.h"
#include "study/names.h"
#include "study/settings.h"

namespace firstsweep {

// The first four learn HMAX prototypes. The others feed the classifier with features of their own.
enum class Method { kRandom, kArt, kGenetic, kGreedy, kC1, kPixels, kOnnx };

inline constexpr Names<Method, 7> kMethodNames = {{{Method::kRandom, "random"},
                                                   {Method::kArt, "art"},
                                                   {Method::kGenetic, "ga"},
                                                   {Method::kGreedy, "greedy"},
                                                   {Method::kC1, "c1"},
                                                   {Method::kPixels, "pixels"},
                                                   {Method::kOnnx, "onnx"}}};

// [models.NAME]
struct ModelSpec {
  std::string name;
  Method method = Method::kRandom;
  // The number of prototypes. Unset, ART keeps its whole pool.
  std::optional<int> features;
  // For random prototypes: as many as the model of this name ends with, in the same run.
  std::string features_like;
  // The random patches that the genetic and the greedy selection choose from.
  std::optional<int> pool;
  int runs = 10;
  // The SVM's C, and whether each feature is first scaled to SD 1 over the training images. By
  // default 1 and no, as in the papers; for the greedy selection 0.3 and yes.
  std::optional<double> svm_cost;
  std::optional<bool> standardize;
  // The height that the pixel baseline shrinks pictures to.
  int pixel_rows = 32;
  HmaxOptions hmax;
  ArtOptions art;
  GeneticOptions genetic;
  NetworkOptions network;
  // The settings as text: models with equal keys are equal.
  std::string key;

  [[nodiscard]] bool HasPrototypes() const { return method <= Method::kGreedy; }
  // For all but ART, with the defaults filled in.
  [[nodiscard]] int FeatureCount() const;
  [[nodiscard]] int PoolSize() const;
  [[nodiscard]] double SvmCost() const {
    return svm_cost.value_or(method == Method::kGreedy ? 0.3 : 1);
  }
  [[nodiscard]] bool Standardizes() const {
    return standardize.value_or(method == Method::kGreedy);
  }
  void Check() const;
};

// Reads [hmax], which holds for all models, and each [models.NAME], whose keys override it.
[[nodiscard]] std::vector<ModelSpec> ReadModels(const Settings& root);

// An InputError with the nearest spelling if there is none.
[[nodiscard]] const ModelSpec& FindModel(const std::vector<ModelSpec>& models,
                                         const std::string& name);

}  // namespace firstsweep
