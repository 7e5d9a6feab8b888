#include "workflow/import.h"

#include <fmt/format.h>

#include "analysis/trials/trial_files.h"
#include "analysis/trials/trial_reader.h"
#include "study/text.h"
#include "workflow/observer_rows.h"
#include "workflow/study_trials.h"

namespace firstsweep {
namespace {

// Other programs know a stimulus by its file's name, or its path from elsewhere, and not its
// condition.
class StimulusFinder {
 public:
  explicit StimulusFinder(const Manifest& manifest) {
    for (const ManifestEntry& entry : manifest.entries) {
      if (entry.role == Role::kTest) entries_[KeyOf(entry.stimulus)] = &entry;
    }
  }

  // Null if the study has none of this name.
  [[nodiscard]] const ManifestEntry* Find(const std::string& name) const {
    const auto found = entries_.find(KeyOf(name));
    return found == entries_.end() ? nullptr : found->second;
  }

 private:
  static std::string KeyOf(const std::string& name) {
    return std::filesystem::path(ReplaceAll(name, "\\", "/")).stem();
  }

  std::map<std::string, const ManifestEntry*> entries_;
};

// Returns how many trials are of the study's stimuli.
std::size_t AdoptStudyNames(TrialTable& trials, const StimulusFinder& finder) {
  NameList stimuli;
  std::vector<std::string> hashes;
  std::size_t known = 0;
  for (Trial& trial : trials.trials) {
    if (trial.stimulus == kNoName) continue;
    const std::string& given = trials.stimuli[trial.stimulus];
    const std::string& hash = trials.hashes[trial.stimulus];
    const ManifestEntry* entry = finder.Find(given);
    trial.stimulus = stimuli.Add(entry == nullptr ? given : entry->stimulus);
    hashes.resize(stimuli.Size(), hash);
    if (entry == nullptr) continue;
    if (trial.truth != kNoName && !EqualsIgnoringCase(trials.classes[trial.truth], entry->truth)) {
      throw InputError(
          fmt::format("'{0}' is a '{1}' in the study and a '{2}' in these trials. Mend them, or "
                      "add --label '{2}={1}'.",
                      given, entry->truth, trials.classes[trial.truth]));
    }
    trial.condition = trials.conditions.Add(entry->condition.Name());
    trial.image = trials.images.Add(entry->image);
    ++known;
  }
  trials.stimuli = std::move(stimuli);
  trials.hashes = std::move(hashes);
  return known;
}

}  // namespace

std::string ImportTrials(const Study& study,
                         const std::vector<std::filesystem::path>& files_or_folders,
                         TrialMapping mapping, std::string name, const Invocation& invocation) {
  const std::vector<std::filesystem::path> files = ListTrialFiles(files_or_folders);
  if (name.empty()) name = mapping.group.empty() ? files[0].stem().string() : mapping.group;
  if (name.starts_with('.') || name.find('/') != std::string::npos) {
    throw InputError(
        fmt::format("'{}' cannot name an import. Give a plain word with --name.", name));
  }
  const std::filesystem::path target = PathInside(study.folder.Imported(), name);
  RefuseToOverwrite(target, invocation.force);
  const Table first = ReadTable(files[0]);
  if (mapping.group.empty() && !first.FindColumn("group") &&
      !mapping.ColumnMap().contains("group")) {
    mapping.group = name;
  }
  if (mapping.target.empty()) mapping.target = study.protocol.stimuli.images.target_label;
  const Manifest manifest = study.Stimuli();
  const StimulusFinder finder(manifest);
  mapping.truth_of = [&](const std::string& stimulus) {
    const ManifestEntry* entry = finder.Find(stimulus);
    return entry == nullptr ? "" : entry->truth;
  };
  TrialTable trials = ReadTrials(files, mapping, invocation.progress);
  for (const ModelSpec& model : study.protocol.models) {
    if (trials.groups.Find(model.name) == kNoName) continue;
    throw InputError(
        fmt::format("The group '{}' would be pooled with the study's model of that name. Give "
                    "another with --group.",
                    model.name));
  }
  if (trials.trials.empty() || trials.true_classes.size() > 2) {
    throw InputError(fmt::format(
        "{}: has {} of {} classes, and a study has two. Choose rows with --where, or use "
        "`firstsweep analyze FILE`.",
        files[0].string(), Counted(trials.trials.size(), "trial"), trials.true_classes.size()));
  }
  for (const NameId truth : trials.true_classes) {
    const std::vector<std::string> labels = study.protocol.stimuli.images.Labels();
    if (EqualsIgnoringCase(trials.classes[truth], labels[0]) ||
        EqualsIgnoringCase(trials.classes[truth], labels[1])) {
      continue;
    }
    throw InputError(
        fmt::format("{0}: the class '{1}' is not the study's. Say which it is, with --label "
                    "'{1}={2}' or '{1}={3}'.",
                    files[0].string(), trials.classes[truth], labels[0], labels[1]));
  }
  const std::size_t known = AdoptStudyNames(trials, finder);
  StimulusIndex(study).RequireSameHashes(trials);

  StagedFolder staged(target);
  for (std::size_t i = 0; i < files.size(); ++i) {
    WriteFile(
        staged.Path() / "original" / fmt::format("{}_{}", i + 1, files[i].filename().string()),
        ReadFile(files[i]), Durability::kLazy);
  }
  WriteFile(staged.Path() / "mapping.toml", FormatTrialMapping(mapping));
  WriteTable(staged.Path() / kTrialsFile, FormatTrials(trials));
  WriteProvenance(
      staged.Path() / kProvenanceFile,
      ProvenanceOfTrials(files, files[0].parent_path(), study.protocol.seed, invocation));
  staged.Commit();
  for (const std::string& note : trials.notes) invocation.progress.Note(note);
  return fmt::format("Imported {} of {} in the group {}; {} are of this study's stimuli.\n",
                     Counted(trials.trials.size(), "trial"),
                     Counted(trials.observers.size(), "observer"),
                     fmt::join(trials.groups.All(), ", "), known);
}

}  // namespace firstsweep
