#include "workflow/verify.h"

#include <fmt/format.h>

#include "experiment/gamma.h"
#include "model/saved_model.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "workflow/design_lock.h"
#include "workflow/model_step.h"
#include "workflow/observer_rows.h"
#include "workflow/session_files.h"
#include "workflow/study_trials.h"
#include "workflow/unfinished_work.h"

namespace firstsweep {
namespace {

class Verifier {
 public:
  Verifier(const Study& study, const Progress& progress)
      : study_(study), folder_(study.folder), progress_(progress) {}

  Verification Run() {
    Check([&] { RequireLockedDesignUnchanged(study_); });
    Check([&] {
      static_cast<void>(LoadGammaTable(study_.protocol.session.display, folder_.Root()));
    });
    for (const auto& file : {folder_.Root() / "dataset_description.json", folder_.Participants(),
                             folder_.EventsSidecar()}) {
      if (!exists(file)) {
        Fault(file, "is missing. Copy it from your backup; the next session also writes it anew.");
      }
    }
    if (!exists(folder_.Stimuli()) && RecordedParticipants(folder_).empty()) {
      found_.notes.emplace_back("The stimuli are not made yet.");
      return found_;
    }
    Check([&] {
      manifest_ = study_.Stimuli();
      RequireLockedManifest(folder_, folder_.Manifest());
      if (AwaitsPhotographs()) {
        found_.notes.emplace_back(
            "This export holds no pictures. To make them, name the photographs' folders in its "
            "protocol.toml and run `firstsweep stimuli`.");
      } else {
        RequireUnchangedFiles(*manifest_, progress_);
      }
    });
    Check([&] { CheckParticipants(); });
    for (const SessionFiles& files : ListSessions(folder_)) Check([&] { CheckSession(files); });
    for (const ModelSpec& model : study_.protocol.models) Check([&] { CheckModel(model); });
    if (found_.faults.empty()) {
      Check([&] { static_cast<void>(ReadStudyTrials(study_, false, progress_)); });
    }
    Check([&] { std::ranges::move(UnfinishedWork(study_), std::back_inserter(found_.notes)); });
    Check([&] { CheckReport(); });
    return found_;
  }

 private:
  void Check(const std::function<void()>& check) {
    try {
      check();
    } catch (const InputError& error) {
      // Several checks can stumble over one damaged file.
      if (std::ranges::count(found_.faults, error.what()) == 0) {
        found_.faults.emplace_back(error.what());
      }
    }
  }

  void Fault(const std::filesystem::path& file, std::string_view what) {
    found_.faults.push_back(fmt::format("{}: {}", file.string(), what));
  }

  [[nodiscard]] bool IsExport() const { return exists(folder_.Derivatives() / "export.json"); }

  [[nodiscard]] bool AwaitsPhotographs() const {
    return IsExport() && std::ranges::none_of(manifest_->entries, [&](const ManifestEntry& entry) {
             return exists(manifest_->folder / entry.stimulus);
           });
  }

  void CheckParticipants() {
    std::map<std::string, std::string> listed = ListedParticipants(folder_);
    const std::vector<std::string> withdrawn = WithdrawnParticipants(folder_);
    for (const std::string& id : RecordedParticipants(folder_)) {
      if (std::ranges::count(withdrawn, id) > 0) {
        Fault(folder_.Subject(id),
              "was withdrawn, and some data is left. Run `firstsweep withdraw` again.");
      } else if (listed.erase(id) == 0) {
        Fault(folder_.Participants(), fmt::format("has no row for sub-{}. Add one.", id));
      }
    }
    for (const auto& entry : listed) {
      Fault(folder_.Participants(), fmt::format("lists sub-{}, who has no data. Copy their folders "
                                                "from your backup, or delete the row.",
                                                entry.first));
    }
  }

  void CheckSession(const SessionFiles& files) {
    const SessionLog log = ReadJournal(files.JournalFile());
    if (log.sittings.empty()) {
      if (!IsExport()) Fault(files.JournalFile(), "is missing or empty. Copy it from your backup.");
      return;
    }
    if (!EventsAreCurrent(files, log)) {
      Fault(files.events,
            "is missing, or differs from its journal. `firstsweep analyze` rebuilds it.");
    }

    const Manifest own =
        exists(files.folder / kManifestFile) ? ReadManifest(files.folder) : Manifest{files.folder};
    RequireUnchangedFiles(own);
    for (const TrialRecord& trial : log.trials) {
      if (!manifest_ || files.pilot) break;
      const Manifest& source = trial.start.stimulus.starts_with("adaptive/") ? own : *manifest_;
      if (source.Find(trial.start.stimulus).sha256 == trial.start.sha256) continue;
      return Fault(files.JournalFile(),
                   "records other stimuli than the study has now. Restore those, or withdraw this "
                   "participant.");
    }
  }

  void CheckModel(const ModelSpec& model) {
    const std::filesystem::path folder = ModelFolder(study_, model);
    const ModelState state = StateOf(study_, model);
    if (state == ModelState::kNotRun) return;
    if (state == ModelState::kStale) {
      return Fault(
          folder,
          "is incomplete, or was made from other settings or stimuli. Run `firstsweep model`.");
    }
    for (int run = 0; model.HasPrototypes() && run < model.runs; ++run) {
      if (exists(folder / RunName(run))) static_cast<void>(ReadModel(folder / RunName(run)));
    }
  }

  void CheckReport() {
    const std::optional<Provenance> made = ReadProvenance(folder_.Report() / kProvenanceFile);
    if (!made) {
      found_.notes.emplace_back("There is no report yet.");
      return;
    }
    for (const auto& [name, hash] : made->inputs) {
      const std::filesystem::path file = PathInside(folder_.Root(), name);
      if (exists(file) && Sha256OfFile(file) == hash) continue;
      found_.notes.push_back(
          fmt::format("{} has changed since the report; run `firstsweep analyze`.", name));
    }
  }

  const Study& study_;
  const StudyFolder& folder_;
  const Progress& progress_;
  std::optional<Manifest> manifest_;
  Verification found_;
};

}  // namespace

Verification VerifyStudy(const Study& study, const Progress& progress) {
  return Verifier(study, progress).Run();
}

}  // namespace firstsweep
