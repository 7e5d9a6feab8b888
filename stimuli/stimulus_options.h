#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stimuli/matching.h"
#include "stimuli/recipe.h"
#include "study/condition.h"
#include "study/names.h"
#include "study/settings.h"

namespace firstsweep {

// Of each class, unless the protocol sets a number: with fewer, no criterion can be calibrated.
inline constexpr int kFewestTrainingImages = 6;

// [images]. Relative paths start at the study's folder.
struct ImageOptions {
  // Two folders, or else a table of files, labels and groups.
  std::string targets;
  std::string distractors;
  std::string table;
  // A table of files and groups, to go with the folders.
  std::string groups;
  std::string target_label = "target";
  std::string distractor_label = "distractor";
  // Photographs of each class in each condition; in an adaptive design, in the whole run.
  int per_condition = 60;
  // Of each class.
  int practice = 10;
  // Of each class, for the models. By default, all that are left.
  std::optional<int> training;
  int width_px = 300;
  int height_px = 256;
  // Whether both classes are brought to the resolution of the poorer one first.
  bool common_resolution = true;
  // That resolution, if it is not to be measured.
  std::optional<int> source_height_px;
  // Applied to the clean pictures in this order, `match_rounds` times over.
  std::vector<MatchKind> match;
  int match_rounds = 1;
  // Reports then say that the images were generated, not photographed.
  bool generated = false;

  [[nodiscard]] std::vector<std::string> Labels() const { return {target_label, distractor_label}; }
  [[nodiscard]] cv::Size Size() const { return {width_px, height_px}; }

  void Check() const;
};

// One of [[distortions]].
struct DistortionStep {
  DistortionKind kind = DistortionKind::kSaltAndPepper;
  double amount = 1;
  // If not empty, the factor whose level is the amount.
  std::string factor;
};

// [mask].
struct MaskOptions {
  MaskKind kind = MaskKind::kWhiteNoise;
  // By default 1 for white noise and 16 for shuffled blocks.
  std::optional<int> block_px;
  // Scrambles the trial's own picture, and so repeats some of it, in place of an unrelated one.
  bool from_same_image = false;

  void Check() const;
};

// How photographs meet conditions.
enum class Assignment : std::uint8_t {
  kFixed,     // Everybody sees the same files.
  kRotated,   // A Latin square: over as many participants as conditions, each meets each once.
  kAdaptive,  // The session chooses among the factors' levels, and renders as it goes.
};

inline constexpr Names<Assignment, 3> kAssignmentNames = {{
    {Assignment::kFixed, "fixed"},
    {Assignment::kRotated, "rotated"},
    {Assignment::kAdaptive, "adaptive"},
}};

// [design].
struct DesignOptions {
  Assignment assignment = Assignment::kFixed;
  // A table from `firstsweep select`, inside the study. If given, people see only its stimuli.
  std::string trials;
  // In an adaptive design: whether higher levels of the one factor are easier. By default they are
  // for `soa`, and for a factor that sets contrast, low_pass or phase_scramble.
  bool easier_when_higher = false;
};

struct StimulusOptions {
  ImageOptions images;
  std::vector<Factor> factors;
  std::vector<DistortionStep> distortions;
  MaskOptions mask;
  DesignOptions design;

  [[nodiscard]] std::vector<Condition> Conditions() const { return CrossFactors(factors); }
  // Null if there is none of that name.
  [[nodiscard]] const Factor* FindFactor(std::string_view name) const;
  [[nodiscard]] Recipe RecipeFor(const Condition& condition) const;
  [[nodiscard]] MaskRecipe MaskFor(const Condition& condition) const;
  // Test photographs of each class.
  [[nodiscard]] std::size_t TestCount() const;
  // A hash of all that decides the files. Paths and `design.trials` do not.
  [[nodiscard]] std::string Fingerprint() const;
};

// Reads and checks [images], [factors], [[distortions]], [mask] and [design].
[[nodiscard]] StimulusOptions ReadStimulusOptions(const Settings& root);

}  // namespace firstsweep
