#include "workflow/stimuli_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "stimuli/clean_pictures.h"
#include "stimuli/image_io.h"
#include "stimuli/stimulus_plan.h"
#include "stimuli/study_stimuli.h"
#include "study/hash.h"
#include "study/parallel.h"
#include "study/provenance.h"
#include "workflow/design_lock.h"
#include "workflow/restore_stimuli.h"
#include "workflow/set_checks.h"

namespace firstsweep {
namespace {

// About so many entries are held at a time.
constexpr std::size_t kEntriesAtOnce = 1024;

std::vector<SourceImage> HashedPhotographs(const Study& study, const Progress& progress) {
  std::vector<SourceImage> photographs =
      ListPhotographs(study.protocol.stimuli.images, study.folder.Root());
  const std::string own = (weakly_canonical(study.folder.Stimuli()) / "").string();
  for (const SourceImage& image : photographs) {
    if (!std::filesystem::weakly_canonical(image.file).string().starts_with(own)) continue;
    throw InputError(fmt::format(
        "{}: lies in stimuli/, which is made anew. Move the photographs out of it.", image.file));
  }
  HashImages(photographs, progress);
  return photographs;
}

// Keeps the names of the first few pictures of each class and condition, for the contact sheet.
class SheetSampler {
 public:
  explicit SheetSampler(const StimulusOptions& options)
      : options_(options),
        shown_(options.design.assignment == Assignment::kAdaptive ? Role::kPractice : Role::kTest) {
  }

  void Offer(const ManifestEntry& entry) {
    if (entry.role != Role::kTestBase && entry.role != shown_) return;
    Samples& samples = entry.IsClean() ? clean_ : by_condition_[entry.condition.Name()];
    std::vector<std::string>& files =
        samples.files[entry.truth == options_.images.target_label ? 0 : 1];
    if (files.size() == kOfEachClass) return;
    files.push_back(entry.stimulus);
    if (!entry.mask_file.empty()) samples.files[2] = {entry.mask_file};
  }

  [[nodiscard]] std::vector<SheetRow> Rows(const std::filesystem::path& folder) const {
    std::vector<SheetRow> rows;
    const auto add = [&](const std::string& label, const Samples& samples) {
      SheetRow& row = rows.emplace_back(SheetRow{label});
      for (const std::vector<std::string>& files : samples.files) {
        for (const std::string& file : files) row.pictures.push_back(LoadGreyImage(folder / file));
      }
    };
    add("clean", clean_);
    for (const Condition& condition : options_.Conditions()) {
      const auto found = by_condition_.find(condition.Name());
      if (found != by_condition_.end() && rows.size() < kMostRows) add(found->first, found->second);
    }
    return rows;
  }

 private:
  static constexpr std::size_t kMostRows = 24;
  static constexpr std::size_t kOfEachClass = 4;

  struct Samples {
    // Targets, distractors and a mask.
    std::array<std::vector<std::string>, 3> files;
  };

  const StimulusOptions& options_;
  Role shown_;
  Samples clean_;
  std::map<std::string, Samples> by_condition_;
};

// Writes the files of each showing of a clean picture, and returns all its entries.
std::vector<ManifestEntry> RenderShowings(const std::filesystem::path& folder, ManifestEntry base,
                                          std::vector<ManifestEntry> entries) {
  const std::string bytes = ReadFile(folder / base.stimulus);
  base.sha256 = Sha256(bytes);
  const cv::Mat own = entries.empty() ? cv::Mat() : DecodeGreyImage(bytes, base.stimulus);
  for (ManifestEntry& entry : entries) {
    const cv::Mat source = entry.base == base.stimulus ? own : LoadGreyImage(folder / entry.base);
    SavePicture(folder, entry, RenderEntry(entry, source));
  }
  entries.insert(entries.begin(), std::move(base));
  return entries;
}

}  // namespace

std::string MakeStimuli(const Study& study, const Invocation& invocation) {
  const Progress& progress = invocation.progress;
  const StimulusOptions& options = study.protocol.stimuli;
  const Seed seed = study.protocol.seed;
  RequireLockedDesignUnchanged(study);
  if (exists(study.folder.Stimuli() / kProvenanceFile) && !invocation.force) {
    return RestoreStimuli(study, progress);
  }
  RefuseToOverwrite(study.folder.Stimuli(), invocation.force);

  StagedFolder staged(study.folder.Stimuli());
  const std::filesystem::path& folder = staged.Path();
  const StimulusPlan plan(options, HashedPhotographs(study, progress), seed, progress);
  CleanPictures clean =
      MakeCleanPictures(folder,
                        {plan.BaseCount(), [&](std::size_t i) { return plan.Base(i); },
                         [&](std::size_t i) { return plan.PhotographOf(i); }},
                        options.images, seed, progress);

  ManifestWriter manifest(folder);
  SheetSampler sampler(options);
  StreamImages(
      plan.BaseCount(), progress, "Rendering stimuli",
      [&](std::size_t i) {
        ManifestEntry base = plan.Base(i);
        base.clipped = clean.clipped[i];
        return RenderShowings(folder, std::move(base), plan.Showings(i));
      },
      [&](std::size_t /*i*/, const std::vector<ManifestEntry>& entries) {
        for (const ManifestEntry& entry : entries) {
          manifest.Add(entry);
          sampler.Offer(entry);
        }
      },
      std::max<std::size_t>(4 * ThreadCount(), kEntriesAtOnce / (1 + plan.Showings(0).size())));
  manifest.Commit();
  RequireLockedManifest(study.folder, folder / kManifestFile);

  const std::string checks = WriteSetChecks(
      folder / "checks",
      {std::move(clean.measures), [&](std::size_t i) { return plan.Base(i).image; },
       [&](std::size_t i) { return plan.Base(i).truth; }, clean.matching, sampler.Rows(folder)});
  WriteProvenance(folder / kProvenanceFile, {invocation.command_line,
                                             seed,
                                             {{"options", StimulusKey(options, seed)},
                                              {"manifest", Sha256OfFile(folder / kManifestFile)}}});
  staged.Commit();
  return fmt::format(
      "Made {} test and {} practice stimuli, {} masks and {} training images, from sources {} "
      "pixels high.\nAt most {:.1f}% of a picture's pixels were clipped.\n{}Look at {}\n",
      manifest.Count(Role::kTest), manifest.Count(Role::kPractice), manifest.Count(Role::kMask),
      manifest.Count(Role::kTraining), ParseFit(plan.Base(0).recipe).source_height_px,
      100 * manifest.MostClipped(), checks,
      (study.folder.Stimuli() / "checks/contact_sheet.png").string());
}

}  // namespace firstsweep
