#include "stimuli/stimulus_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/split.h"
#include "study/text.h"

namespace firstsweep {
namespace {

// Enough to tell a class's usual resolution; decoding all would double the time.
constexpr std::size_t kMeasuredPerClass = 60;

void DropIdenticalPhotographs(std::vector<SourceImage>& images, const Progress& progress) {
  std::map<std::string, SourceImage> first_with;
  const std::size_t dropped = std::erase_if(images, [&](const SourceImage& image) {
    const auto [first, is_new] = first_with.try_emplace(image.sha256, image);
    if (first->second.label != image.label) {
      throw InputError(fmt::format("{}: is the same file as {}, in the other class. Remove one.",
                                   image.file, first->second.file));
    }
    return !is_new;
  });
  if (dropped > 0) {
    progress.Note(fmt::format("Left out {} identical to another.", Counted(dropped, "photograph")));
  }
}

int SourceHeight(const ImageOptions& options, std::span<const SourceImage> images,
                 const std::vector<std::size_t>& in_random_order) {
  if (!options.common_resolution) return options.height_px;
  if (options.source_height_px) return *options.source_height_px;
  int height = options.height_px;
  for (const std::string& label : options.Labels()) {
    std::vector<std::size_t> sample = in_random_order;
    std::erase_if(sample, [&](std::size_t i) { return images[i].label != label; });
    std::vector<cv::Size> sizes(std::min(sample.size(), kMeasuredPerClass), options.Size());
    try {
      ForEachImage(sizes.size(), {}, "",
                   [&](std::size_t i) { sizes[i] = LoadGreyImage(images[sample[i]].file).size(); });
    } catch (const InputError&) {
      // They are reported along with all other bad files, when the pictures are made.
    }
    height = std::min(height, ResolutionOf(sizes, options.Size()));
  }
  return height;
}

// Each class is dealt out over the conditions in turn, starting one further on for each set.
void PlanShowings(const StimulusOptions& options, const std::vector<ManifestEntry>& bases,
                  Role role, Seed seed, std::vector<ManifestEntry>& entries) {
  const std::vector<Condition> conditions = options.Conditions();
  const bool rotated = role == Role::kTest && options.design.assignment == Assignment::kRotated;
  // Practice has few trials, which should span all conditions.
  const std::size_t stride =
      role == Role::kTest ? 1
                          : std::max<std::size_t>(1, 2 * conditions.size() / (bases.size() + 1));
  std::map<std::string, std::size_t> dealt;
  for (const ManifestEntry& base : bases) {
    const std::size_t place = stride * dealt[base.truth]++;
    for (std::size_t set = 0; set < (rotated ? conditions.size() : 1); ++set) {
      const std::string name = std::filesystem::path(base.stimulus).stem().string() +
                               (rotated ? fmt::format("_{}", set) : "");
      std::vector<ManifestEntry> trial =
          PlanTrial(options, base, bases, conditions[(place + set) % conditions.size()],
                    std::string(NameOf(kRoleNames, role)), name, seed);
      trial[0].role = role;
      if (role == Role::kTest) trial[0].set = static_cast<int>(set);
      std::ranges::move(trial, std::back_inserter(entries));
    }
  }
}

}  // namespace

std::vector<SourceImage> ListPhotographs(const ImageOptions& options,
                                         const std::filesystem::path& study_root) {
  if (!options.table.empty()) return ReadImageTable(study_root / options.table, options.Labels());
  if (options.targets.empty() || options.distractors.empty()) {
    throw InputError(
        fmt::format("{}: the protocol names no photographs. Set targets and distractors under "
                    "[images], or give "
                    "`init` --targets and --distractors.",
                    study_root.string()));
  }
  std::vector<SourceImage> images = ListImages(study_root / options.targets, options.target_label);
  std::ranges::move(ListImages(study_root / options.distractors, options.distractor_label),
                    std::back_inserter(images));
  if (!options.groups.empty()) ReadGroups(study_root / options.groups, images);
  return images;
}

void RequireEnoughPhotographs(const StimulusOptions& options, std::span<const SourceImage> images) {
  const ImageOptions& wanted = options.images;
  const std::int64_t others = wanted.practice + wanted.training.value_or(kFewestTrainingImages);
  const std::int64_t test = options.TestCount();
  for (const std::string& label : wanted.Labels()) {
    const std::int64_t count = std::ranges::count(images, label, &SourceImage::label);
    if (count >= test + others) continue;
    const std::int64_t possible = (count - others) * wanted.per_condition / test;
    throw InputError(fmt::format(
        "There are {} different '{}' photographs, and the protocol needs {}: {} to test, {} for "
        "practice and {} to train the models. Add photographs, or {}.",
        count, label, test + others, test, wanted.practice, others - wanted.practice,
        possible > 0 ? fmt::format("set per_condition under [images] to {} or less", possible)
                     : "lower per_condition, practice and training under [images]"));
  }
}

std::vector<ManifestEntry> PlanStimuli(const StimulusOptions& options,
                                       std::vector<SourceImage> photographs, Seed seed,
                                       const Progress& progress) {
  DropIdenticalPhotographs(photographs, progress);
  RequireEnoughPhotographs(options, photographs);
  const auto of_each = [&](std::size_t count) {
    return PartSize{
        {{options.images.target_label, count}, {options.images.distractor_label, count}}};
  };
  const Split split =
      SplitImages(photographs,
                  {of_each(options.TestCount()), of_each(options.images.practice),
                   options.images.training ? of_each(*options.images.training) : PartSize{}},
                  seed.Derive("split"));
  const std::string fit =
      fmt::format("fit({}x{}@{})", options.images.width_px, options.images.height_px,
                  SourceHeight(options.images, photographs, split[0]));

  std::vector<ManifestEntry> entries;
  std::size_t number = 0;
  constexpr std::array kRoles = {Role::kTestBase, Role::kPracticeBase, Role::kTraining};
  for (std::size_t part = 0; part < kRoles.size(); ++part) {
    std::vector<ManifestEntry> bases;
    for (const std::size_t index : split[part]) {
      const SourceImage& image = photographs[index];
      bases.push_back({.stimulus = fmt::format("base/{:07}.png", ++number),
                       .role = kRoles[part],
                       .truth = image.label,
                       .image = image.label + "/" + image.name,
                       .image_sha256 = image.sha256,
                       .group = image.group,
                       .recipe = fit});
    }
    if (kRoles[part] == Role::kPracticeBase) {
      PlanShowings(options, bases, Role::kPractice, seed, entries);
    } else if (part == 0 && options.design.assignment != Assignment::kAdaptive) {
      PlanShowings(options, bases, Role::kTest, seed, entries);
    }
    std::ranges::move(bases, std::back_inserter(entries));
  }
  std::ranges::sort(entries, {}, &ManifestEntry::stimulus);
  return entries;
}

std::vector<ManifestEntry> PlanTrial(const StimulusOptions& options, const ManifestEntry& base,
                                     std::span<const ManifestEntry> bases,
                                     const Condition& condition, const std::string& folder,
                                     const std::string& name, Seed seed) {
  ManifestEntry stimulus = base;
  stimulus.stimulus = fmt::format("{}/{}.png", folder, name);
  stimulus.role = Role::kTest;
  stimulus.condition = condition;
  stimulus.base = base.stimulus;
  stimulus.recipe = FormatRecipe(options.RecipeFor(condition));
  stimulus.seed = seed.Derive("stimulus").Derive(name);
  const MaskRecipe recipe = options.MaskFor(condition);
  if (recipe.kind == MaskKind::kNone) return {stimulus};

  ManifestEntry mask{.stimulus = fmt::format("masks/{}.png", name),
                     .role = Role::kMask,
                     .condition = condition,
                     .base = base.stimulus,
                     .recipe = FormatMaskRecipe(recipe),
                     .seed = seed.Derive("mask").Derive(name)};
  // A mask made of the trial's own picture would give its class away.
  Random random(mask.seed.Derive("source"));
  while (recipe.NeedsPicture() && !options.mask.from_same_image && mask.base == base.stimulus) {
    mask.base = bases[random.Below(bases.size())].stimulus;
  }
  stimulus.mask_file = mask.stimulus;
  return {stimulus, mask};
}

Fit ParseFit(const std::string& recipe) {
  Fit fit;
  if (std::sscanf(recipe.c_str(), "fit(%4dx%4d@%4d)", &fit.size.width, &fit.size.height,
                  &fit.source_height_px) != 3 ||
      fit.size.empty() || fit.source_height_px <= 0) {
    throw InputError(fmt::format(
        "The manifest's recipe '{}' is damaged. Copy manifest.tsv from your backup.", recipe));
  }
  return fit;
}

}  // namespace firstsweep
