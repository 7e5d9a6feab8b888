#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/quest_plus.h"
#include "experiment/journal.h"
#include "stimuli/manifest.h"
#include "stimuli/stimulus_options.h"

namespace firstsweep {

struct LoadedTrial {
  ManifestEntry entry;
  cv::Mat image;
  // Empty if the trial has none.
  cv::Mat mask;
};

// For an adaptive design, before any answer. Its levels are the conditions, in their order.
[[nodiscard]] QuestPlus QuestFor(const StimulusOptions& options);

// Decides each trial from the seed, the participant and the trials before it, and from nothing
// else, so that a resumed session goes on as it would have.
class TrialSource {
 public:
  // `options` and `manifest` must outlive it. An adaptive run keeps its stimuli in `own_folder`.
  TrialSource(const StimulusOptions& options, const Manifest& manifest, const Enrolment& enrolment,
              Seed seed, std::filesystem::path own_folder);

  [[nodiscard]] int TestCount() const { return static_cast<int>(test_.size()); }
  // Practice first; nothing once all are done.
  [[nodiscard]] std::optional<LoadedTrial> Next(const SessionLog& log) const;
  // Only in an adaptive design.
  [[nodiscard]] std::optional<ThresholdEstimate> Threshold(const SessionLog& log) const;

 private:
  [[nodiscard]] QuestPlus ReplayAnswers(const SessionLog& log) const;
  [[nodiscard]] LoadedTrial RenderAdaptively(const SessionLog& log) const;

  const StimulusOptions& options_;
  const Manifest& manifest_;
  std::string id_;
  Seed seed_;
  std::filesystem::path own_folder_;
  bool adaptive_;
  std::vector<ManifestEntry> practice_;
  // In an adaptive design, the clean pictures.
  std::vector<ManifestEntry> test_;
};

}  // namespace firstsweep
