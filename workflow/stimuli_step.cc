#include "workflow/stimuli_step.h"

#include <fmt/format.h>

#include <algorithm>

#include "stimuli/image_io.h"
#include "stimuli/stimulus_plan.h"
#include "stimuli/study_stimuli.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/design_lock.h"
#include "workflow/session_files.h"
#include "workflow/set_checks.h"

namespace firstsweep {
namespace {

std::vector<SourceImage> HashedPhotographs(const Study& study, const Progress& progress) {
  std::vector<SourceImage> photographs =
      ListPhotographs(study.protocol.stimuli.images, study.folder.Root());
  HashImages(photographs, progress);
  return photographs;
}

std::vector<SheetRow> SampleRows(const Manifest& manifest, const StimulusOptions& options) {
  constexpr std::size_t kMostRows = 24;
  constexpr int kOfEachClass = 4;
  const auto row_of = [&](const std::string& label, Role role, const Condition& condition) {
    SheetRow row{label};
    const ManifestEntry* masked = nullptr;
    for (const std::string& truth : options.images.Labels()) {
      int taken = 0;
      for (const ManifestEntry& entry : manifest.entries) {
        if (entry.role != role || entry.truth != truth || entry.condition != condition ||
            ++taken > kOfEachClass)
          continue;
        row.pictures.push_back(manifest.Load(entry));
        if (!entry.mask_file.empty()) masked = &entry;
      }
    }
    if (masked != nullptr) row.pictures.push_back(manifest.Load(manifest.Find(masked->mask_file)));
    return row;
  };
  std::vector<SheetRow> rows = {row_of("clean", Role::kTestBase, {})};
  const bool adaptive = options.design.assignment == Assignment::kAdaptive;
  for (const Condition& condition : options.Conditions()) {
    if (rows.size() == kMostRows) break;
    SheetRow row = row_of(condition.Name(), adaptive ? Role::kPractice : Role::kTest, condition);
    if (!row.pictures.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

void RestoreFile(const Manifest& manifest, const ManifestEntry& entry, const std::string& bytes) {
  const std::filesystem::path file = PathInside(manifest.folder, entry.stimulus);
  if (Sha256(bytes) == entry.sha256) return WriteFile(file, bytes, Durability::kLazy);
  throw InputError(fmt::format(
      "{}: comes out with another hash on this machine, whose image libraries must differ. Copy it "
      "from where it was made.",
      file.string()));
}

std::string RestoreAdaptiveStimuli(const Study& study) {
  const Manifest bases = study.Stimuli();
  std::size_t count = 0;
  for (const Manifest& own : AdaptiveManifests(study.folder)) {
    for (const ManifestEntry& entry : FindChangedFiles(own)) {
      RestoreFile(own, entry,
                  EncodePng(RenderEntry(entry, bases.Load(bases.Find(entry.base))).image));
      ++count;
    }
  }
  return count == 0 ? "" : fmt::format("Restored {} of adaptive runs.\n", Counted(count, "file"));
}

// Everything is made aside, and only files that have their recorded hash are moved in.
std::string RestoreStimuli(const Study& study, const Progress& progress) {
  const Manifest manifest = study.Stimuli();
  const std::vector<ManifestEntry> changed = FindChangedFiles(manifest, progress);
  if (changed.empty())
    return fmt::format("All {} files of the stimuli are up to date.\n", manifest.entries.size());
  const StagedFolder aside(study.folder.Stimuli());
  Manifest remade{aside.Path(), manifest.entries};
  if (std::ranges::any_of(changed, &ManifestEntry::IsClean)) {
    MakeCleanPictures(remade, HashedPhotographs(study, progress), study.protocol.stimuli.images,
                      study.protocol.seed, progress);
  } else {
    for (const ManifestEntry& entry : manifest.entries) {
      if (entry.IsClean())
        WriteFile(PathInside(remade.folder, entry.stimulus),
                  ReadFile(manifest.folder / entry.stimulus), Durability::kLazy);
    }
  }
  RenderStimuli(remade, progress);
  for (const ManifestEntry& entry : changed)
    RestoreFile(manifest, entry, ReadFile(remade.folder / entry.stimulus));
  return fmt::format("Restored {} to the manifest's hashes.\n", Counted(changed.size(), "file"));
}

}  // namespace

std::string MakeStimuli(const Study& study, const Invocation& invocation) {
  const Progress& progress = invocation.progress;
  const StimulusOptions& options = study.protocol.stimuli;
  const Seed seed = study.protocol.seed;
  RequireLockedDesignUnchanged(study);
  if (exists(study.folder.Stimuli() / kProvenanceFile) && !invocation.force) {
    const std::string summary = RestoreStimuli(study, progress);
    return summary + RestoreAdaptiveStimuli(study);
  }
  RefuseToOverwrite(study.folder.Stimuli(), invocation.force);

  const std::vector<SourceImage> photographs = HashedPhotographs(study, progress);
  for (const SourceImage& image : photographs) {
    if (!image.file.starts_with((study.folder.Stimuli() / "").string())) continue;
    throw InputError(fmt::format(
        "{}: lies in stimuli/, which is made anew. Move the photographs out of it.", image.file));
  }
  StagedFolder staged(study.folder.Stimuli());
  Manifest manifest{staged.Path(), PlanStimuli(options, photographs, seed, progress)};
  CleanPictures clean = MakeCleanPictures(manifest, photographs, options.images, seed, progress);
  RenderStimuli(manifest, progress);
  WriteManifest(manifest);
  RequireLockedManifest(study.folder, staged.Path() / kManifestFile);

  MeasuredSet set{.measures = std::move(clean.measures),
                  .matching = clean.matching,
                  .sheet = SampleRows(manifest, options)};
  for (const ManifestEntry& entry : clean.entries) {
    set.names.push_back(entry.image);
    set.labels.push_back(entry.truth);
  }
  const std::string checks = WriteSetChecks(staged.Path() / "checks", set);
  WriteProvenance(staged.Path() / kProvenanceFile,
                  {invocation.command_line,
                   seed,
                   {{"options", StimulusKey(options, seed)},
                    {"manifest", Sha256OfFile(staged.Path() / kManifestFile)}}});
  staged.Commit();
  const auto count = [&](Role role) {
    return std::ranges::count(manifest.entries, role, &ManifestEntry::role);
  };
  return fmt::format(
      "Made {} test and {} practice stimuli, {} masks and {} training images, from sources {} "
      "pixels high.\n"
      "At most {:.1f}% of a picture's pixels were clipped.\n{}Look at {}\n",
      count(Role::kTest), count(Role::kPractice), count(Role::kMask), count(Role::kTraining),
      ParseFit(clean.entries[0].recipe).source_height_px,
      100 * std::ranges::max_element(manifest.entries, {}, &ManifestEntry::clipped)->clipped,
      checks, (study.folder.Stimuli() / "checks/contact_sheet.png").string());
}

}  // namespace firstsweep
