#include "stimuli/study_stimuli.h"

#include <fmt/format.h>

#include <set>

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
      throw InputError(
          fmt::format("{}: '{}' is no present test stimulus, or repeats a photograph. Run "
                      "`firstsweep select` again.",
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
                    "made. Change them back, or run `firstsweep stimuli {} --force`.",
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

Rendered RenderEntry(const ManifestEntry& entry, const cv::Mat& base) {
  return entry.role == Role::kMask ? RenderMask(base, ParseMaskRecipe(entry.recipe), entry.seed)
                                   : Render(base, ParseRecipe(entry.recipe), entry.seed);
}

}  // namespace firstsweep
