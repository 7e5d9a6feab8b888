#pragma once

#include <filesystem>

#include "model/classifier.h"
#include "model/training.h"

namespace firstsweep {

// A prototype folder that also holds classifier.tsv, whose weights are in the folder's order.
struct SavedModel {
  PrototypeSet prototypes;
  LinearClassifier classifier;
};

void WriteModel(const std::filesystem::path& folder, const ModelBank& bank,
                const TrainedModel& model);
// For a model with prototypes.
[[nodiscard]] SavedModel ReadModel(const std::filesystem::path& folder);

}  // namespace firstsweep
