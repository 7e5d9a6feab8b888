#include "workflow/analysis_step.h"

#include <fmt/format.h>

#include <set>

#include "analysis/trials/trial_reader.h"
#include "stimuli/image_io.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/design_lock.h"
#include "workflow/model_step.h"
#include "workflow/observer_rows.h"
#include "workflow/output_folder.h"
#include "workflow/report/methods.h"
#include "workflow/report/report.h"
#include "workflow/session_files.h"

namespace firstsweep {
namespace {

std::vector<std::filesystem::path> StudyTrialFiles(const Study& study, bool with_pilots) {
  const StudyFolder& folder = study.folder;
  std::vector<std::filesystem::path> files;
  const std::vector<std::string> withdrawn = WithdrawnParticipants(folder);
  for (const SessionFiles& session : ListSessions(folder)) {
    if ((with_pilots || !session.pilot) && exists(session.events) &&
        std::ranges::count(withdrawn, session.id) == 0)
      files.push_back(session.events);
  }
  std::set<std::filesystem::path> others;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder.Imported(), absent)) {
    if (!entry.path().filename().string().starts_with('.')) others.insert(entry.path());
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

// Where each stimulus of the study is listed.
class StimulusIndex {
 public:
  explicit StimulusIndex(const Study& study) : manifests_(AdaptiveManifests(study.folder)) {
    manifests_.push_back(study.Stimuli());
    for (const Manifest& manifest : manifests_) {
      for (const ManifestEntry& entry : manifest.entries)
        places_.emplace(entry.stimulus, std::pair(&manifest, &entry));
    }
  }

  [[nodiscard]] const ManifestEntry* Find(const std::string& stimulus) const {
    const auto found = places_.find(stimulus);
    return found == places_.end() ? nullptr : found->second.second;
  }

  // Empty for one whose file is not here, as in an exported copy.
  [[nodiscard]] std::string Png(const std::string& stimulus) const {
    const auto found = places_.find(stimulus);
    if (found == places_.end() || !exists(found->second.first->folder / stimulus)) return "";
    return EncodePng(found->second.first->Load(*found->second.second));
  }

 private:
  std::vector<Manifest> manifests_;
  std::map<std::string_view, std::pair<const Manifest*, const ManifestEntry*>> places_;
};

void RequireStudyHashes(const TrialTable& trials, const StimulusIndex& index, const Study& study) {
  for (const Trial& trial : trials.trials) {
    if (trial.stimulus == kNoName || trials.hashes[trial.stimulus].empty()) continue;
    const ManifestEntry* entry = index.Find(trials.stimuli[trial.stimulus]);
    if (entry == nullptr || EqualsIgnoringCase(entry->sha256, trials.hashes[trial.stimulus]))
      continue;
    throw InputError(fmt::format(
        "{}: {} saw a '{}' with another hash than the study's. Withdraw, simulate or import again "
        "whatever belongs to older stimuli.",
        study.folder.Root().string(), trials.observers[trial.observer].name, entry->stimulus));
  }
}

Provenance ProvenanceOfTrials(const std::vector<std::filesystem::path>& files,
                              const std::filesystem::path& root, Seed seed,
                              const Invocation& invocation) {
  Provenance provenance{invocation.command_line, seed};
  for (const std::filesystem::path& file : files)
    provenance.inputs[file.lexically_proximate(root)] = Sha256OfFile(file);
  return provenance;
}

// Other programs know a stimulus by its file's name, or its path from elsewhere, and not its
// condition.
std::size_t AdoptStudyNames(TrialTable& trials, const Manifest& manifest) {
  std::map<std::string, const ManifestEntry*> by_file_name;
  for (const ManifestEntry& entry : manifest.entries) {
    if (entry.role == Role::kTest)
      by_file_name[std::filesystem::path(entry.stimulus).stem()] = &entry;
  }
  NameList stimuli;
  std::vector<std::string> hashes;
  std::size_t known = 0;
  for (Trial& trial : trials.trials) {
    if (trial.stimulus == kNoName) continue;
    const std::string& given = trials.stimuli[trial.stimulus];
    const std::string& hash = trials.hashes[trial.stimulus];
    const auto found =
        by_file_name.find(std::filesystem::path(ReplaceAll(given, "\\", "/")).stem());
    const ManifestEntry* entry = found == by_file_name.end() ? nullptr : found->second;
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

TrialTable ReadStudyTrials(const Study& study, bool with_pilots, const Progress& progress) {
  return ReadTrials(StudyTrialFiles(study, with_pilots),
                    {.target = study.protocol.stimuli.images.target_label}, progress);
}

std::string AnalyzeStudy(const Study& study, const StudyAnalysisRequest& request,
                         const Invocation& invocation) {
  const StudyFolder& folder = study.folder;
  LogAmendments(study);
  const StimulusIndex index(study);
  RefreshEventsFiles(folder, invocation.progress);
  AnalysisOptions options = study.protocol.analysis;
  options.include_pilots |= request.include_pilots;
  options.pool_timings |= request.pool_timings;
  for (const auto& [id, reason] : ListedParticipants(folder)) {
    if (!reason.empty()) options.excluded_observers["sub-" + id] = reason;
  }
  TrialTable trials = ReadStudyTrials(study, options.include_pilots, invocation.progress);
  RequireStudyHashes(trials, index, study);
  for (const SessionFiles& session : ListSessions(folder)) {
    if (!session.pilot || options.include_pilots || !exists(session.events)) continue;
    trials.notes.push_back(
        fmt::format("Left out: {} of the pilot {}; --include-pilots takes them in.",
                    Counted(ReadTable(session.events).RowCount(), "trial"), session.id));
  }
  const Analysis analysis(trials, options, invocation.progress);

  ReportContext context{.title = study.protocol.title, .methods = StudyMethods(study, analysis)};
  if (study.protocol.stimuli.images.generated)
    context.cautions.emplace_back("The images of this study were generated, not photographed.");
  if (options.pool_timings)
    context.cautions.emplace_back(
        "Sessions with different timings may be pooled here, on request.");
  for (const ModelSpec& model : study.protocol.models) {
    if (StateOf(study, model) == ModelState::kNotRun)
      context.cautions.push_back(fmt::format("The model {} has not been run yet.", model.name));
  }
  if (request.with_pictures)
    context.picture = [&](const std::string& stimulus) { return index.Png(stimulus); };
  const auto write = [&](auto&& output) {
    WriteReport(output.Path(), analysis, context);
    WriteProvenance(output.Path() / kProvenanceFile,
                    ProvenanceOfTrials(StudyTrialFiles(study, options.include_pilots),
                                       folder.Root(), study.protocol.seed, invocation));
    output.Commit();
  };
  request.out.empty() ? write(StagedFolder(folder.Report()))
                      : write(OutputFolder(request.out, invocation.force));
  return fmt::format(
      "{}\nReport: {}\n", Summarize(analysis),
      ((request.out.empty() ? folder.Report() : request.out) / "report.html").string());
}

std::string AnalyzeFiles(const std::vector<std::filesystem::path>& files_or_folders,
                         const TrialMapping& mapping, const AnalysisOptions& options,
                         const std::filesystem::path& out, const Invocation& invocation) {
  RefuseToOverwrite(out, invocation.force);
  const std::vector<std::filesystem::path> files = ListTrialFiles(files_or_folders);
  const TrialTable trials = ReadTrials(files, mapping, invocation.progress);
  if (trials.trials.empty())
    throw InputError(
        fmt::format("{}: holds no trials, or --where keeps none. Check both.", files[0].string()));
  const Analysis analysis(trials, options, invocation.progress);
  OutputFolder output(out, invocation.force);
  WriteReport(output.Path(), analysis,
              {.title = files.size() == 1 ? files[0].filename().string()
                                          : Counted(files.size(), "trial file")});
  WriteFile(output.Path() / "mapping.toml", FormatTrialMapping(mapping));
  WriteProvenance(output.Path() / kProvenanceFile,
                  ProvenanceOfTrials(files, files[0].parent_path(), options.seed, invocation));
  output.Commit();
  for (const std::string& note : trials.notes) invocation.progress.Note(note);
  return fmt::format("{}\nReport: {}\n", Summarize(analysis), (out / "report.html").string());
}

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
  if (mapping.group.empty() && !first.FindColumn("group") && !mapping.ColumnMap().contains("group"))
    mapping.group = name;
  if (mapping.target.empty()) mapping.target = study.protocol.stimuli.images.target_label;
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
        EqualsIgnoringCase(trials.classes[truth], labels[1]))
      continue;
    throw InputError(fmt::format(
        "{0}: the class '{1}' is not the study's. Say which it is, as in --label '{1}={2}'.",
        files[0].string(), trials.classes[truth], labels[1]));
  }
  const std::size_t known = AdoptStudyNames(trials, study.Stimuli());
  RequireStudyHashes(trials, StimulusIndex(study), study);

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
