#pragma once

#include <string>

#include "stimuli/manifest.h"
#include "stimuli/stimulus_options.h"
#include "study/seed.h"
#include "study/study_folder.h"

namespace firstsweep {

// The hash that stimuli/provenance.json holds under "options".
[[nodiscard]] std::string StimulusKey(const StimulusOptions& options, Seed seed);

// A study's manifest, for every later step. Stimuli that are not made yet, or were made from other
// settings, are an InputError that says what to run. `design.trials` is applied: its stimuli form
// the only test set. No image is read.
[[nodiscard]] Manifest OpenStimuli(const StudyFolder& study, const StimulusOptions& options,
                                   Seed seed);

// The pixels that a stimulus's or a mask's entry describes.
[[nodiscard]] Rendered RenderEntry(const ManifestEntry& entry, const cv::Mat& base);

}  // namespace firstsweep
