#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "stimuli/image_set.h"
#include "stimuli/manifest.h"
#include "stimuli/stimulus_options.h"

namespace firstsweep {

// The photographs that the options name. Relative paths start at `study_root`.
[[nodiscard]] std::vector<SourceImage> ListPhotographs(const ImageOptions& options,
                                                       const std::filesystem::path& study_root);

// Too few is an InputError with the counts and the setting to change.
void RequireEnoughPhotographs(const StimulusOptions& options, std::span<const SourceImage> images);

// Decides every file of a study, and how to make it, from hashed photographs. The entries have no
// hashes yet. Of identical photographs only one is used.
[[nodiscard]] std::vector<ManifestEntry> PlanStimuli(const StimulusOptions& options,
                                                     std::vector<SourceImage> photographs,
                                                     Seed seed, const Progress& progress);

// The entries for one showing of `base`: the stimulus `folder`/`name`.png, then any mask.
// `bases` are the clean pictures that a scrambled mask may be made of.
[[nodiscard]] std::vector<ManifestEntry> PlanTrial(
    const StimulusOptions& options, const ManifestEntry& base, std::span<const ManifestEntry> bases,
    const Condition& condition, const std::string& folder, const std::string& name, Seed seed);

// What a clean picture's recipe says: FitImage's two last arguments.
struct Fit {
  cv::Size size;
  int source_height_px = 0;
};

[[nodiscard]] Fit ParseFit(const std::string& recipe);

}  // namespace firstsweep
