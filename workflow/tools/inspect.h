#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "model/hmax/c2.h"
#include "model/saved_model.h"
#include "workflow/protocol.h"

namespace firstsweep {

// Looks inside one training run of a model with prototypes.
class Inspector {
 public:
  // An empty name stands for the first such model. `run` is counted from 0.
  Inspector(const Study& study, const std::string& model, int run);

  // The test stimuli; in an adaptive study, the practice ones.
  [[nodiscard]] const std::vector<ManifestEntry>& Stimuli() const { return stimuli_; }
  [[nodiscard]] const ManifestEntry& Find(const std::string& stimulus) const {
    return manifest_.Find(stimulus);
  }
  // The factor that sets the last such distortion, which is usually the noise; or null.
  [[nodiscard]] const Factor* Slider() const;

  // In BGR: the stimulus, its S1 and C1 maps, where the prototypes matched, and which of them moved
  // the score from that of the clean picture. `level` replaces the stimulus's level of Slider().
  [[nodiscard]] cv::Mat Picture(const ManifestEntry& stimulus, std::optional<double> level) const;

 private:
  StimulusOptions options_;
  Manifest manifest_;
  std::vector<ManifestEntry> stimuli_;
  ModelSpec spec_;
  SavedModel model_;
  C1Layer c1_;
  C2Layer c2_;
  // By recipe.
  std::map<std::string, double> thresholds_;
};

}  // namespace firstsweep
