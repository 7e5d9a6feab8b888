#include "stimuli/study_stimuli.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/stimulus_plan.h"
#include "study/hash.h"
#include "study/provenance.h"

namespace firstsweep {
namespace {

void KeepChosenTrials(Manifest& manifest, const Table& chosen) {
  std::set<std::string> names;
  std::set<std::string> bases;
  for (std::size_t row = 0; row < chosen.RowCount(); ++row) {
    const ManifestEntry& entry = manifest.Find(chosen.Text(row, "stimulus"));
    if (entry.role != Role::kTest || entry.sha256 != chosen.Text(row, "stim_sha256") ||
        !bases.insert(entry.base).second) {
      throw InputError(fmt::format(
          "{}: '{}' is no present test stimulus, or repeats a photograph. Run `firstsweep select` "
          "again.",
          chosen.Where(row), entry.stimulus));
    }
    names.insert(entry.stimulus);
  }
  for (ManifestEntry& entry : manifest.entries) {
    entry.set = names.contains(entry.stimulus) ? std::optional(0) : std::nullopt;
  }
}

}  // namespace

std::string StimulusKey(const StimulusOptions& options, Seed seed) {
  return Sha256(fmt::format("{} {}", options.Fingerprint(), seed.value));
}

Manifest OpenStimuli(const StudyFolder& study, const StimulusOptions& options, Seed seed) {
  std::optional<Provenance> made = ReadProvenance(study.Stimuli() / kProvenanceFile);
  if (!made) {
    throw InputError(fmt::format("{0}: has no stimuli yet. Run `firstsweep stimuli {0}` first.",
                                 study.Root().string()));
  }
  if (made->inputs["options"] != StimulusKey(options, seed)) {
    throw InputError(
        fmt::format("{}: the seed or the stimulus settings have changed since the stimuli were "
                    "made. Change them "
                    "back, or run `firstsweep stimuli {} --force`.",
                    study.ProtocolFile().string(), study.Root().string()));
  }
  if (made->inputs["manifest"] != Sha256OfFile(study.Manifest())) {
    throw InputError(
        fmt::format("{}: was edited or damaged. Copy it from your backup, or run `firstsweep "
                    "stimuli {} --force`.",
                    study.Manifest().string(), study.Root().string()));
  }
  Manifest manifest = ReadManifest(study.Stimuli());
  if (!options.design.trials.empty()) {
    KeepChosenTrials(manifest, ReadTable(PathInside(study.Root(), options.design.trials)));
  }
  return manifest;
}

CleanPictures MakeCleanPictures(Manifest& manifest, std::span<const SourceImage> photographs,
                                const ImageOptions& options, Seed seed, const Progress& progress) {
  std::map<std::string_view, std::string_view> file_with;
  for (const SourceImage& image : photographs) file_with.emplace(image.sha256, image.file);
  std::vector<ManifestEntry*> clean;
  for (ManifestEntry& entry : manifest.entries) {
    if (entry.IsClean()) clean.push_back(&entry);
  }

  CleanPictures made{.measures = std::vector<PictureMeasures>(clean.size())};
  std::vector<cv::Size> source_sizes(clean.size());
  const auto save = [&](std::size_t i, const Rendered& picture) {
    const double clipped_before = clean[i]->clipped;
    manifest.Save(*clean[i], picture);
    clean[i]->clipped = std::max(clipped_before, picture.clipped);
    made.measures[i] = MeasurePicture(picture.image, source_sizes[i]);
  };
  ForEachImage(clean.size(), progress, "Cropping photographs", [&](std::size_t i) {
    const auto found = file_with.find(clean[i]->image_sha256);
    if (found == file_with.end()) {
      throw InputError(fmt::format(
          "{}: no photograph has its hash. Name the folders that hold the very same files under "
          "[images] in the protocol.",
          clean[i]->image));
    }
    const cv::Mat photograph = LoadGreyImage(found->second);
    const Fit fit = ParseFit(clean[i]->recipe);
    source_sizes[i] = photograph.size();
    save(i, {FitImage(photograph, fit.size, fit.source_height_px)});
  });
  if (!options.match.empty()) {
    const auto load = [&](std::size_t i) { return manifest.Load(*clean[i]); };
    made.matching = MatchPictures({clean.size(), load, save}, options.match, options.match_rounds,
                                  seed.Derive("match"), progress);
  }
  for (const ManifestEntry* entry : clean) made.entries.push_back(*entry);
  return made;
}

void RenderStimuli(Manifest& manifest, const Progress& progress) {
  std::map<std::string_view, std::vector<ManifestEntry*>> by_base;
  for (ManifestEntry& entry : manifest.entries) {
    if (!entry.IsClean()) by_base[entry.base].push_back(&entry);
  }
  const std::vector work(by_base.begin(), by_base.end());
  ForEachImage(work.size(), progress, "Rendering stimuli", [&](std::size_t i) {
    const cv::Mat base = manifest.Load(manifest.Find(work[i].first));
    for (ManifestEntry* entry : work[i].second) manifest.Save(*entry, RenderEntry(*entry, base));
  });
}

Rendered RenderEntry(const ManifestEntry& entry, const cv::Mat& base) {
  return entry.role == Role::kMask ? RenderMask(base, ParseMaskRecipe(entry.recipe), entry.seed)
                                   : Render(base, ParseRecipe(entry.recipe), entry.seed);
}

}  // namespace firstsweep
