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

// Decides every file of a study, and how to make it. It holds only the photographs, and gives
// entries, without hashes, as they are asked for.
class StimulusPlan {
 public:
  // The photographs are hashed; of identical ones only one is used. `options` must outlive it.
  StimulusPlan(const StimulusOptions& options, std::vector<SourceImage> photographs, Seed seed,
               const Progress& progress);

  // The clean pictures: those of the test, then of the practice, then of the training.
  [[nodiscard]] std::size_t BaseCount() const { return bases_.size(); }
  [[nodiscard]] ManifestEntry Base(std::size_t index) const;
  [[nodiscard]] const std::string& PhotographOf(std::size_t index) const {
    return photographs_[bases_[index].photograph].file;
  }
  // The stimuli and masks of each time that this clean picture is shown.
  [[nodiscard]] std::vector<ManifestEntry> Showings(std::size_t index) const;

 private:
  struct PlannedBase {
    std::size_t photograph = 0;
    Role role = Role::kTraining;
    // Among those of its role and class.
    std::size_t place = 0;
  };

  const StimulusOptions& options_;
  std::vector<Condition> conditions_;
  std::vector<SourceImage> photographs_;
  Seed seed_;
  std::string fit_;
  std::vector<PlannedBase> bases_;
};

// The entries for one showing of `base`: the stimulus `folder`/`name`.png, then any mask.
// `draw_base` names a random one of the clean pictures that a scrambled mask may be made of.
[[nodiscard]] std::vector<ManifestEntry> PlanTrial(
    const StimulusOptions& options, const ManifestEntry& base,
    const std::function<std::string(Random&)>& draw_base, const Condition& condition,
    const std::string& folder, const std::string& name, Seed seed);

// What a clean picture's recipe says: FitImage's two last arguments.
struct Fit {
  cv::Size size;
  int source_height_px = 0;
};

[[nodiscard]] Fit ParseFit(const std::string& recipe);

}  // namespace firstsweep
