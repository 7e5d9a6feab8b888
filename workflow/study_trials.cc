#include "workflow/study_trials.h"

#include <fmt/format.h>

#include <set>

#include "analysis/trials/trial_reader.h"
#include "stimuli/image_io.h"
#include "study/hash.h"
#include "study/text.h"
#include "workflow/model_step.h"
#include "workflow/observer_rows.h"
#include "workflow/session_files.h"

namespace firstsweep {

std::vector<std::filesystem::path> StudyTrialFiles(const Study& study, bool with_pilots) {
  const StudyFolder& folder = study.folder;
  std::vector<std::filesystem::path> files;
  const std::vector<std::string> withdrawn = WithdrawnParticipants(folder);
  for (const SessionFiles& session : ListSessions(folder)) {
    if ((with_pilots || !session.pilot) && exists(session.events) &&
        std::ranges::count(withdrawn, session.id) == 0) {
      files.push_back(session.events);
    }
  }
  std::set<std::filesystem::path> others;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder.Imported(), absent)) {
    if (!entry.path().filename().string().starts_with('.')) others.insert(entry.path());
  }
  std::optional<Provenance> simulated = ReadProvenance(folder.Simulated() / kProvenanceFile);
  if (simulated && simulated->inputs["manifest"] != Sha256OfFile(folder.Manifest())) {
    throw InputError(fmt::format(
        "{}: answered other stimuli. Run `firstsweep simulate {} --force`, or delete this folder.",
        folder.Simulated().string(), folder.Root().string()));
  }
  others.insert(folder.Simulated());
  for (const ModelSpec& model : study.protocol.models) {
    if (StateOf(study, model) == ModelState::kStale) {
      throw InputError(fmt::format(
          "{}: was made from other settings or stimuli. Run `firstsweep model {}` again.",
          ModelFolder(study, model).string(), folder.Root().string()));
    }
    others.insert(ModelFolder(study, model));
  }
  for (const std::filesystem::path& other : others) {
    if (!exists(other / kTrialsFile)) continue;
    static_cast<void>(ReadProvenance(other / kProvenanceFile));
    files.push_back(other / kTrialsFile);
  }
  return files;
}

TrialTable ReadStudyTrials(const Study& study, bool with_pilots, const Progress& progress) {
  return ReadTrials(StudyTrialFiles(study, with_pilots),
                    {.target = study.protocol.stimuli.images.target_label}, progress);
}

Provenance ProvenanceOfTrials(const std::vector<std::filesystem::path>& files,
                              const std::filesystem::path& root, Seed seed,
                              const Invocation& invocation) {
  Provenance provenance{invocation.command_line, seed};
  for (const std::filesystem::path& file : files) {
    provenance.inputs[file.lexically_proximate(root)] = Sha256OfFile(file);
  }
  return provenance;
}

StimulusIndex::StimulusIndex(const Study& study)
    : root_(study.folder.Root()), manifests_(AdaptiveManifests(study.folder)) {
  manifests_.push_back(study.Stimuli());
  for (const Manifest& manifest : manifests_) {
    for (const ManifestEntry& entry : manifest.entries) {
      places_.emplace(entry.stimulus, std::pair(&manifest, &entry));
    }
  }
}

void StimulusIndex::RequireSameHashes(const TrialTable& trials) const {
  for (const Trial& trial : trials.trials) {
    if (trial.stimulus == kNoName || trials.hashes[trial.stimulus].empty()) continue;
    const auto found = places_.find(trials.stimuli[trial.stimulus]);
    if (found == places_.end() ||
        EqualsIgnoringCase(found->second.second->sha256, trials.hashes[trial.stimulus])) {
      continue;
    }
    throw InputError(
        fmt::format("{}: {} saw a '{}' with another hash than the study's. Withdraw, simulate or "
                    "import again whatever belongs to older stimuli.",
                    root_.string(), trials.observers[trial.observer].name, found->first));
  }
}

std::string StimulusIndex::Png(const std::string& stimulus) const {
  const auto found = places_.find(stimulus);
  if (found == places_.end()) return "";
  const auto [manifest, entry] = found->second;
  return exists(manifest->folder / stimulus) ? EncodePng(manifest->Load(*entry)) : "";
}

}  // namespace firstsweep
