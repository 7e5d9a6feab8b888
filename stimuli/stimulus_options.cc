#include "stimuli/stimulus_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "study/error.h"
#include "study/hash.h"
#include "study/table.h"

namespace firstsweep {
namespace {

constexpr int kMaxPhotographs = 1'000'000;
constexpr std::size_t kMaxConditions = 10'000;
constexpr std::size_t kMaxTestStimuli = 1'000'000;
constexpr int kMinSidePx = 8;
constexpr int kMaxSidePx = 4096;
constexpr int kMaxMatchRounds = 20;

constexpr double kMaxSoaS = 5;

// A factor gets a column of its own name beside these, in the manifest and in trial tables.
constexpr auto kTakenColumns =
    std::to_array<std::string_view>({"base",         "block",
                                     "clipped",      "condition",
                                     "confidence",   "correct",
                                     "duration",     "format",
                                     "group",        "image",
                                     "image_sha256", "mask_duration",
                                     "mask_file",    "observer",
                                     "onset",        "outcome",
                                     "phase",        "recipe",
                                     "response",     "response_time",
                                     "role",         "score",
                                     "seed",         "set",
                                     "sha256",       "stim_file",
                                     "stimulus",     "timing",
                                     "stim_sha256",  "trial",
                                     "trial_type",   "truth",
                                     "target",       "key",
                                     "sitting",      "planned_duration",
                                     "planned_soa",  "planned_mask_duration",
                                     "refresh_rate", "onset_source"});

void RequireLabel(const std::string& label, std::string_view key) {
  RequireOption(!label.empty() && label != kMissing && !label.starts_with(' ') &&
                    !label.ends_with(' ') && label.find_first_of("\t\r\n") == std::string::npos,
                key, "must be a name on one line, such as \"face\"");
}

ImageOptions ReadImageOptions(const Settings& section) {
  ImageOptions options;
  section.Read("targets", options.targets);
  section.Read("distractors", options.distractors);
  section.Read("table", options.table);
  section.Read("groups", options.groups);
  section.Read("target_label", options.target_label);
  section.Read("distractor_label", options.distractor_label);
  section.Read("per_condition", options.per_condition);
  section.Read("practice", options.practice);
  section.Read("training", options.training);
  section.Read("width_px", options.width_px);
  section.Read("height_px", options.height_px);
  section.Read("common_resolution", options.common_resolution);
  section.Read("source_height_px", options.source_height_px);
  section.Read("match_rounds", options.match_rounds);
  section.Read("generated", options.generated);
  std::vector<std::string> match;
  section.Read("match", match);
  for (const std::string& name : match) {
    try {
      options.match.push_back(ParseName(kMatchNames, name, "match"));
    } catch (const OptionError&) {
      section.Fail("match", fmt::format("cannot hold '{}'. {}", name,
                                        SuggestAmong(name, AllNames(kMatchNames))));
    }
  }
  section.Check(options);
  return options;
}

std::vector<std::string> ReadLevels(const Settings& section, const std::string& name) {
  std::vector<std::string> levels;
  if (name == kMaskFactor) {
    section.Read(name, levels);
    const std::vector<std::string> kinds = AllNames(kMaskNames);
    for (const std::string& level : levels) {
      if (std::ranges::count(kinds, level) > 0) continue;
      section.Fail(name, fmt::format("cannot hold '{}'. {}", level, SuggestAmong(level, kinds)));
    }
    return levels;
  }
  for (const double level : section.Require<std::vector<double>>(name)) {
    if (name == kSoaFactor && (level <= 0 || level > kMaxSoaS)) {
      section.Fail(
          name,
          fmt::format(
              "cannot hold {}: it is in seconds, above 0 and up to {}, so write 0.03 for 30 ms",
              level, kMaxSoaS));
    }
    levels.push_back(FormatNumber(level));
  }
  return levels;
}

std::vector<Factor> ReadFactors(const Settings& section) {
  std::vector<Factor> factors;
  std::size_t conditions = 1;
  for (const std::string& name : section.Keys()) {
    if (name.empty() ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
      section.Fail(name, "must be named with a to z, digits and underscores only");
    }
    if (std::ranges::count(kTakenColumns, name) > 0) {
      section.Fail(name, "is the name of a column in the data files; give the factor another");
    }
    const std::vector<std::string> levels = ReadLevels(section, name);
    if (levels.empty()) section.Fail(name, "needs at least one level");
    if (std::set(levels.begin(), levels.end()).size() < levels.size()) {
      section.Fail(name, "lists a level twice");
    }
    conditions *= levels.size();
    if (conditions > kMaxConditions) {
      section.Fail(name, fmt::format("makes over {} conditions; use fewer levels", kMaxConditions));
    }
    factors.push_back({name, levels});
  }
  return factors;
}

// Every level of the factor that `step` names has to be a possible amount.
void CheckFactorAmounts(const DistortionStep& step, const StimulusOptions& options,
                        const Settings& section, const Settings& factors) {
  const Factor* factor = options.FindFactor(step.factor);
  if (factor == nullptr || step.factor == kMaskFactor) {
    section.Fail("amount", fmt::format("names '{}', which is no numeric factor. {}", step.factor,
                                       options.factors.empty()
                                           ? "Give a number, or list its levels under [factors]."
                                           : SuggestAmong(step.factor, factors.Keys())));
  }
  for (const std::string& level : factor->levels) {
    try {
      Distortion{step.kind, ParseNumber(level).value_or(0)}.Check();
    } catch (const OptionError& error) {
      factors.Fail(step.factor, fmt::format("has an impossible level. The {}", error.what()));
    }
  }
}

DistortionStep ReadDistortion(const Settings& section, const StimulusOptions& options,
                              const Settings& factors) {
  DistortionStep step;
  static_cast<void>(section.Require<std::string>("kind"));
  section.Read("kind", step.kind, kDistortionNames);
  if (section.IsText("amount")) {
    section.Read("amount", step.factor);
    CheckFactorAmounts(step, options, section, factors);
  } else if (section.Has("amount") || !RangeOf(step.kind).is_switch) {
    step.amount = section.Require<double>("amount");
    section.Check(Distortion{step.kind, step.amount});
  }
  return step;
}

MaskOptions ReadMaskOptions(const Settings& section, bool has_mask_factor) {
  MaskOptions options;
  // The factor's name may stand in for the kind, as it does for an amount.
  if (!has_mask_factor || !section.Has("kind") ||
      section.Require<std::string>("kind") != kMaskFactor) {
    section.Read("kind", options.kind, kMaskNames);
  }
  section.Read("block_px", options.block_px);
  section.Read("from_same_image", options.from_same_image);
  section.Check(options);
  return options;
}

// A factor that nothing uses would give conditions that differ only in name.
void RejectIdleFactors(const StimulusOptions& options, const Settings& factors) {
  for (const Factor& factor : options.factors) {
    if (factor.name == kSoaFactor || factor.name == kMaskFactor ||
        std::ranges::count(options.distortions, factor.name, &DistortionStep::factor) > 0) {
      continue;
    }
    factors.Fail(factor.name,
                 fmt::format("changes nothing. Write amount = \"{}\" in one of the "
                             "[[distortions]]; only the factors '{}' and '{}' work by themselves",
                             factor.name, kSoaFactor, kMaskFactor));
  }
}

void ReadAdaptiveDesign(const Settings& design, StimulusOptions& options) {
  if (!options.design.trials.empty()) {
    design.Fail("trials", "cannot be used in an adaptive design, which chooses its own");
  }
  if (options.factors.size() != 1 || options.factors[0].name == kMaskFactor ||
      options.factors[0].levels.size() < 3) {
    design.Fail("assignment", "needs exactly one factor, with three or more numbers as its levels");
  }
  const std::string& factor = options.factors[0].name;
  options.design.easier_when_higher =
      factor == kSoaFactor ||
      std::ranges::any_of(options.distortions, [&](const DistortionStep& step) {
        using enum DistortionKind;
        return step.factor == factor &&
               (step.kind == kContrast || step.kind == kLowPass || step.kind == kPhaseScramble);
      });
  design.Read("easier_when_higher", options.design.easier_when_higher);
}

}  // namespace

void ImageOptions::Check() const {
  RequireOption(table.empty() || (targets.empty() && distractors.empty() && groups.empty()),
                "table", "stands in for targets, distractors and groups; leave those empty");
  RequireLabel(target_label, "target_label");
  RequireLabel(distractor_label, "distractor_label");
  RequireOption(target_label != distractor_label, "distractor_label",
                "must differ from target_label");
  RequireWithin(per_condition, 1, kMaxPhotographs, "per_condition");
  RequireWithin(practice, 0, kMaxPhotographs, "practice");
  RequireWithin(training.value_or(0), 0, kMaxPhotographs, "training");
  RequireWithin(width_px, kMinSidePx, kMaxSidePx, "width_px");
  RequireWithin(height_px, kMinSidePx, kMaxSidePx, "height_px");
  RequireWithin(source_height_px.value_or(height_px), kMinSidePx, height_px, "source_height_px");
  RequireOption(common_resolution || !source_height_px, "source_height_px",
                "needs common_resolution = true");
  RequireWithin(match_rounds, 1, kMaxMatchRounds, "match_rounds");
}

void MaskOptions::Check() const { MaskRecipe{kind, block_px.value_or(1)}.Check(); }

const Factor* StimulusOptions::FindFactor(std::string_view name) const {
  const auto found = std::ranges::find(factors, name, &Factor::name);
  return found == factors.end() ? nullptr : &*found;
}

Recipe StimulusOptions::RecipeFor(const Condition& condition) const {
  Recipe recipe;
  for (const DistortionStep& step : distortions) {
    const std::optional<double> amount =
        step.factor.empty() ? step.amount : condition.Number(step.factor);
    if (!amount) {
      throw InputError(fmt::format("The condition '{}' gives no level of the factor '{}'",
                                   condition.Name(), step.factor));
    }
    recipe.push_back({step.kind, *amount});
    recipe.back().Check();
  }
  return recipe;
}

MaskRecipe StimulusOptions::MaskFor(const Condition& condition) const {
  const std::optional<std::string> level = condition.Level(kMaskFactor);
  const MaskKind kind = level ? ParseName(kMaskNames, *level, kMaskFactor) : mask.kind;
  return {kind, mask.block_px.value_or(DefaultBlockPx(kind))};
}

std::size_t StimulusOptions::TestCount() const {
  std::size_t count = images.per_condition;
  if (design.assignment == Assignment::kAdaptive) return count;
  for (const Factor& factor : factors) count *= factor.levels.size();
  return count;
}

std::string StimulusOptions::Fingerprint() const {
  std::string text = fmt::format(
      "{}\n{}\n{} {} {} {}x{} {} {} {} {} {}\n", images.target_label, images.distractor_label,
      images.per_condition, images.practice, images.training.value_or(-1), images.width_px,
      images.height_px, images.common_resolution, images.source_height_px.value_or(-1),
      images.match_rounds, mask.from_same_image, NameOf(kAssignmentNames, design.assignment));
  for (const MatchKind kind : images.match) text += fmt::format("{}\n", NameOf(kMatchNames, kind));
  for (const Condition& condition : Conditions()) {
    text += fmt::format("{} {} {}\n", condition.Name(), FormatRecipe(RecipeFor(condition)),
                        FormatMaskRecipe(MaskFor(condition)));
  }
  return Sha256(text);
}

StimulusOptions ReadStimulusOptions(const Settings& root) {
  StimulusOptions options;
  const Settings images = root.Section("images");
  const Settings factors = root.Section("factors");
  const Settings design = root.Section("design");
  options.images = ReadImageOptions(images);
  options.factors = ReadFactors(factors);
  for (const Settings& section : root.Sections("distortions")) {
    options.distortions.push_back(ReadDistortion(section, options, factors));
  }
  RejectIdleFactors(options, factors);
  options.mask = ReadMaskOptions(root.Section("mask"), options.FindFactor(kMaskFactor) != nullptr);
  design.Read("assignment", options.design.assignment, kAssignmentNames);
  design.Read("trials", options.design.trials);
  if (options.design.assignment == Assignment::kAdaptive) ReadAdaptiveDesign(design, options);
  const std::size_t sets =
      options.design.assignment == Assignment::kRotated ? options.Conditions().size() : 1;
  if (const std::size_t stimuli = 2 * options.TestCount() * sets; stimuli > kMaxTestStimuli) {
    images.Fail("per_condition",
                fmt::format("makes {} test stimuli; the limit is {}", stimuli, kMaxTestStimuli));
  }
  return options;
}

}  // namespace firstsweep
