#include "workflow/restore_stimuli.h"

#include <fmt/format.h>

#include <map>

#include "stimuli/clean_pictures.h"
#include "stimuli/image_io.h"
#include "stimuli/stimulus_plan.h"
#include "stimuli/study_stimuli.h"
#include "study/hash.h"
#include "study/text.h"
#include "workflow/session_files.h"

namespace firstsweep {
namespace {

void RestoreFile(const Manifest& manifest, const ManifestEntry& entry, const std::string& bytes) {
  const std::filesystem::path file = PathInside(manifest.folder, entry.stimulus);
  if (Sha256(bytes) == entry.sha256) return WriteFile(file, bytes, Durability::kLazy);
  throw InputError(fmt::format(
      "{}: comes out with another hash here. The image libraries must differ, or this version of "
      "firstsweep from the one in provenance.json. Copy the file from where it was made.",
      file.string()));
}

// Matching needs the whole set, even to restore one picture.
void RestoreCleanPictures(const Study& study, const Manifest& manifest,
                          const std::vector<ManifestEntry>& changed, const Progress& progress) {
  const ImageOptions& options = study.protocol.stimuli.images;
  std::vector<SourceImage> photographs = ListPhotographs(options, study.folder.Root());
  HashImages(photographs, progress);
  std::map<std::string_view, std::string_view> file_with;
  for (const SourceImage& image : photographs) file_with.emplace(image.sha256, image.file);
  std::vector<const ManifestEntry*> clean;
  for (const ManifestEntry& entry : options.match.empty() ? changed : manifest.entries) {
    if (entry.IsClean()) clean.push_back(&entry);
  }
  const auto photograph = [&](std::size_t i) {
    const auto found = file_with.find(clean[i]->image_sha256);
    if (found != file_with.end()) return std::string(found->second);
    throw InputError(
        fmt::format("{}: no photograph has its hash. Name the folders that hold the very same "
                    "files under [images] in the protocol.",
                    clean[i]->image));
  };
  const StagedFolder aside(study.folder.Stimuli());
  MakeCleanPictures(aside.Path(),
                    {clean.size(), [&](std::size_t i) { return *clean[i]; }, photograph}, options,
                    study.protocol.seed, progress);
  for (const ManifestEntry& entry : changed) {
    if (entry.IsClean()) RestoreFile(manifest, entry, ReadFile(aside.Path() / entry.stimulus));
  }
}

}  // namespace

std::string RestoreStimuli(const Study& study, const Progress& progress) {
  const Manifest main = study.Stimuli();
  std::size_t count = 0;
  const auto restore = [&](const Manifest& manifest) {
    const std::vector<ManifestEntry> changed = FindChangedFiles(manifest, progress);
    if (std::ranges::any_of(changed, &ManifestEntry::IsClean)) {
      RestoreCleanPictures(study, manifest, changed, progress);
    }
    ForEachImage(changed.size(), progress, "Restoring stimuli", [&](std::size_t i) {
      if (changed[i].IsClean()) return;
      const cv::Mat base = main.Load(main.Find(changed[i].base));
      RestoreFile(manifest, changed[i], EncodePng(RenderEntry(changed[i], base).image));
    });
    count += changed.size();
  };
  restore(main);
  for (const Manifest& own : AdaptiveManifests(study.folder)) restore(own);
  return count == 0
             ? fmt::format("All {} files of the stimuli are up to date.\n", main.entries.size())
             : fmt::format("Restored {} to the manifest's hashes.\n", Counted(count, "file"));
}

}  // namespace firstsweep
