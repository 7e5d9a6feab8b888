#pragma once

#include <filesystem>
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

// Renders one trial of an adaptive run from `base`, an entry of `study_stimuli` with the role
// kTestBase. Saves `name`.png and its mask in `shown.folder`, enters them in `shown` in place of
// any of that name, and writes its manifest. Returns the stimulus's entry.
ManifestEntry RenderOnDemand(const Manifest& study_stimuli, const ManifestEntry& base,
                             const StimulusOptions& options, const Condition& condition, Seed seed,
                             const std::string& name, Manifest& shown);

}  // namespace firstsweep
