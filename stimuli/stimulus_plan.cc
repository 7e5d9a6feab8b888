#include "stimuli/stimulus_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/split.h"
#include "study/text.h"

namespace firstsweep {
namespace {

// Enough to tell a class's usual resolution; decoding all would double the time.
constexpr std::size_t kMeasuredPerClass = 60;

void DropIdenticalPhotographs(std::vector<SourceImage>& images, const Progress& progress) {
  const std::vector<bool> repeated = FindRepeatedFiles(images);
  const std::size_t dropped = std::erase_if(
      images, [&](const SourceImage& image) { return repeated[&image - images.data()]; });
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

std::string BaseName(std::size_t index) { return fmt::format("base/{:07}.png", index + 1); }

}  // namespace

std::vector<SourceImage> ListPhotographs(const ImageOptions& options,
                                         const std::filesystem::path& study_root) {
  if (!options.table.empty()) return ReadImageTable(study_root / options.table, options.Labels());
  if (options.targets.empty() || options.distractors.empty()) {
    throw InputError(
        fmt::format("{}: the protocol names no photographs. Set targets and distractors under "
                    "[images], or give `init` --targets and --distractors.",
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
        possible > 0
            ? fmt::format(
                  "set per_condition under [images] to {0} or less (init has --per-condition {0})",
                  possible)
            : "lower per_condition, practice and training under [images]"));
  }
}

StimulusPlan::StimulusPlan(const StimulusOptions& options, std::vector<SourceImage> photographs,
                           Seed seed, const Progress& progress)
    : options_(options),
      conditions_(options.Conditions()),
      photographs_(std::move(photographs)),
      seed_(seed) {
  DropIdenticalPhotographs(photographs_, progress);
  RequireEnoughPhotographs(options, photographs_);
  const ImageOptions& images = options.images;
  const auto of_each = [&](std::size_t count) {
    return PartSize{{{images.target_label, count}, {images.distractor_label, count}}};
  };
  const Split split = SplitImages(photographs_,
                                  {of_each(options.TestCount()), of_each(images.practice),
                                   images.training ? of_each(*images.training) : PartSize{}},
                                  seed.Derive("split"));
  fit_ = fmt::format("fit({}x{}@{})", images.width_px, images.height_px,
                     SourceHeight(images, photographs_, split[0]));
  constexpr std::array kRoles = {Role::kTestBase, Role::kPracticeBase, Role::kTraining};
  for (std::size_t part = 0; part < kRoles.size(); ++part) {
    std::map<std::string, std::size_t> dealt;
    for (const std::size_t index : split[part]) {
      bases_.push_back({index, kRoles[part], dealt[photographs_[index].label]++});
    }
  }
}

ManifestEntry StimulusPlan::Base(std::size_t index) const {
  const SourceImage& image = photographs_[bases_[index].photograph];
  return {.stimulus = BaseName(index),
          .role = bases_[index].role,
          .truth = image.label,
          .image = image.label + "/" + image.name,
          .image_sha256 = image.sha256,
          .group = image.group,
          .recipe = fit_};
}

// Each class is dealt out over the conditions in turn, starting one further on for each set.
std::vector<ManifestEntry> StimulusPlan::Showings(std::size_t index) const {
  const Assignment assignment = options_.design.assignment;
  const bool test = bases_[index].role == Role::kTestBase;
  if (bases_[index].role == Role::kTraining || (test && assignment == Assignment::kAdaptive)) {
    return {};
  }
  const bool rotated = test && assignment == Assignment::kRotated;
  const std::size_t tested = 2 * options_.TestCount();
  const std::size_t peers = test ? tested : 2 * options_.images.practice;
  const auto draw_peer = [&](Random& random) {
    return BaseName((test ? 0 : tested) + random.Below(peers));
  };
  // Practice has few trials, which should span all conditions.
  const std::size_t stride =
      test ? 1 : std::max<std::size_t>(1, 2 * conditions_.size() / (peers + 1));
  const Role role = test ? Role::kTest : Role::kPractice;
  const ManifestEntry base = Base(index);
  std::vector<ManifestEntry> entries;
  for (std::size_t set = 0; set < (rotated ? conditions_.size() : 1); ++set) {
    const std::string name = std::filesystem::path(base.stimulus).stem().string() +
                             (rotated ? fmt::format("_{}", set) : "");
    std::vector<ManifestEntry> trial =
        PlanTrial(options_, base, draw_peer,
                  conditions_[(stride * bases_[index].place + set) % conditions_.size()],
                  std::string(NameOf(kRoleNames, role)), name, seed_);
    trial[0].role = role;
    if (test) trial[0].set = static_cast<int>(set);
    std::ranges::move(trial, std::back_inserter(entries));
  }
  return entries;
}

std::vector<ManifestEntry> PlanTrial(const StimulusOptions& options, const ManifestEntry& base,
                                     const std::function<std::string(Random&)>& draw_base,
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
    mask.base = draw_base(random);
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
