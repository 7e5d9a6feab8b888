#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stimuli/image_set.h"
#include "stimuli/manifest.h"
#include "stimuli/measures.h"
#include "stimuli/stimulus_options.h"
#include "study/seed.h"
#include "study/study_folder.h"
#include "study/table.h"

namespace firstsweep {

// The hash that stimuli/provenance.json holds under "options".
[[nodiscard]] std::string StimulusKey(const StimulusOptions& options, Seed seed);

// A study's manifest, for every later step. Stimuli that are not made yet, or were made from other
// settings, are an InputError that says what to run. `design.trials` is applied: its stimuli form
// the only test set. No image is read.
[[nodiscard]] Manifest OpenStimuli(const StudyFolder& study, const StimulusOptions& options,
                                   Seed seed);

struct CleanPictures {
  // Both have an element for each clean entry of the manifest, in its order.
  std::vector<ManifestEntry> entries;
  std::vector<PictureMeasures> measures;
  // Only if pictures were matched.
  std::optional<Table> matching;
};

// Makes the files of the clean entries from hashed `photographs`, and enters their hashes.
CleanPictures MakeCleanPictures(Manifest& manifest, std::span<const SourceImage> photographs,
                                const ImageOptions& options, Seed seed, const Progress& progress);

// Makes the files of all other entries from the clean ones.
void RenderStimuli(Manifest& manifest, const Progress& progress);

// The pixels that a stimulus's or a mask's entry describes.
[[nodiscard]] Rendered RenderEntry(const ManifestEntry& entry, const cv::Mat& base);

}  // namespace firstsweep
