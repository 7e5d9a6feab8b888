#include "workflow/session.h"

#include <fmt/format.h>

#include <chrono>
#include <set>

#include "experiment/sitting.h"
#include "study/text.h"
#include "workflow/design_lock.h"
#include "workflow/sidecars.h"

namespace firstsweep {
namespace {

std::string PilotId(const StudyFolder& study, bool resume) {
  int number = 1;
  const auto id = [](int of) { return fmt::format("pilot{:03}", of); };
  while (exists(FilesOf(study, id(number), true).JournalFile())) ++number;
  return id(resume && number > 1 ? number - 1 : number);
}

}  // namespace

FramePlan FramesOf(const Study& study, double refresh_hz) {
  return PlanFrames(TimingOf(study.protocol.session.timing, study.protocol.stimuli), refresh_hz);
}

std::string RefusalOf(const Study& study, const DisplayCheck& display) {
  if (!display.Paced()) {
    return display.problem + " No data is collected here; --pilot runs on any display.";
  }
  const FramePlan plan = FramesOf(study, display.refresh_hz);
  if (std::string why = ExplainLockedFrames(study.folder, plan); !why.empty()) return why;
  return plan.fits ? ""
                   : ExplainMisfit(TimingOf(study.protocol.session.timing, study.protocol.stimuli),
                                   plan, display.screen.mode_rates_hz);
}

// Slots come from the journals, so that of someone who withdrew is free again.
Enrolment NextEnrolment(const StudyFolder& study, bool simulated) {
  std::set<int> taken;
  for (const std::string& id : RecordedParticipants(study)) {
    const SessionLog log = ReadJournal(FilesOf(study, id, false).JournalFile());
    if (!log.sittings.empty() && log.sittings[0].enrolment.simulated == simulated) {
      taken.insert(log.sittings[0].enrolment.slot);
    }
  }
  Enrolment next{NextFreeId(study), simulated};
  while (taken.contains(next.slot)) ++next.slot;
  const int sets = exists(study.Manifest()) ? ReadManifest(study.Stimuli()).SetCount() : 1;
  // With an even number of sets, plain alternation would tie each set to one hand.
  const int turn = next.slot + (sets % 2 == 0 ? next.slot / sets : 0);
  next.yes_hand = turn % 2 == 0 ? Hand::kLeft : Hand::kRight;
  return next;
}

Session::Session(const Study& study, SessionRequest request, Invocation invocation)
    : study_(study), request_(std::move(request)), invocation_(std::move(invocation)) {
  request_.demographics.Check();
  files_ = FilesOf(study.folder,
                   request_.pilot ? PilotId(study.folder, request_.resume)
                                  : ParseParticipantId(request_.participant),
                   request_.pilot);
  RequireLockedDesignUnchanged(study);
  manifest_ = study.Stimuli();
  RequireLockedManifest(study.folder, study.folder.Manifest());
  static_cast<void>(ListedParticipants(study.folder));
  RequireMayStart(ReadJournal(files_.JournalFile()));
  RequireUnchangedFiles(manifest_, invocation_.progress);
}

void Session::RequireMayStart(const SessionLog& log) const {
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("{}: participant {} {} The next free ID is {}.",
                                 study_.folder.Root().string(), files_.id, why,
                                 NextFreeId(study_.folder)));
  };
  if (std::ranges::count(WithdrawnParticipants(study_.folder), files_.id) > 0) {
    refuse("was withdrawn, and the ID is never used again.");
  }
  for (const std::string& other : RecordedParticipants(study_.folder)) {
    if (other != files_.id && EqualsIgnoringCase(other, files_.id)) {
      refuse("differs from another only in letter case.");
    }
  }
  if (log.sittings.empty()) {
    if (exists(files_.events)) refuse("already has an events file, which is never overwritten.");
    if (request_.resume && !exists(files_.folder)) {
      refuse("has no session to resume; leave out --resume to start one.");
    }
    return;
  }
  if (StatusOf(log).Complete()) refuse("has finished, and a session is never overwritten.");
  if (!request_.resume) {
    refuse("already has a session, which is never overwritten. Add --resume to go on with it.");
  }
  if (request_.simulated != log.sittings[0].enrolment.simulated) {
    refuse(request_.simulated ? "is a person; leave out --simulated."
                              : "is a robot; add --simulated.");
  }
  for (const TrialRecord& trial : log.trials) {
    if (!trial.start.stimulus.starts_with("adaptive/") &&
        manifest_.Find(trial.start.stimulus).sha256 != trial.start.sha256) {
      refuse("began with other stimuli than the study has now.");
    }
  }
}

SessionStatus Session::Run(Apparatus& apparatus, const DisplayCheck& display) {
  const Protocol& protocol = study_.protocol;
  const StudyFolder& folder = study_.folder;
  if (const std::string refusal = RefusalOf(study_, display); !request_.pilot && !refusal.empty()) {
    throw InputError(refusal);
  }
  const FolderLock own(
      files_.folder,
      fmt::format("{}: this session is running in another window. Finish that one first.",
                  files_.folder.string()));
  Journal journal(files_.JournalFile());
  RequireMayStart(journal.Log());

  std::optional<FolderLock> enrolling(std::in_place, folder.SourceData(), "");
  const bool is_new = journal.Log().sittings.empty();
  Enrolment enrolment =
      is_new ? NextEnrolment(folder, request_.simulated) : journal.Log().sittings[0].enrolment;
  enrolment.id = files_.id;
  if (is_new && request_.yes_hand) enrolment.yes_hand = *request_.yes_hand;
  const TrialSource source(protocol.stimuli, manifest_, enrolment, protocol.seed, files_.folder);
  if (!request_.pilot && !request_.simulated) {
    LockDesign(study_, FramesOf(study_, display.refresh_hz));
  }
  LogAmendments(study_);
  const std::size_t number = journal.Log().sittings.size() + 1;
  WriteFile(files_.folder / fmt::format("display-check-{}.json", number), ToJson(display));
  WriteFile(files_.folder / fmt::format("protocol-{}.toml", number),
            ReadFile(folder.ProtocolFile()));
  const std::chrono::duration<double> since_1970 =
      std::chrono::system_clock::now().time_since_epoch();
  journal.BeginSitting({enrolment, request_.pilot, source.TestCount(), display.refresh_hz,
                        display.screen.onset_source, apparatus.Now(), since_1970.count(),
                        invocation_.command_line, protocol.stimuli.images.target_label});
  if (!request_.pilot) {
    WriteSidecars(study_);
    AddParticipant(folder, enrolment, request_.demographics);
  }
  enrolling.reset();

  const auto save_and_sum_up = [&] {
    WriteSessionTables(files_, journal.Log());
    SessionStatus status = StatusOf(journal.Log());
    status.threshold = source.Threshold(journal.Log());
    return status;
  };
  save_and_sum_up();
  RunSitting({protocol.session, protocol.stimuli.images, protocol.seed, request_.trials,
              [&] { invocation_.progress.Note(Describe(save_and_sum_up())); }},
             source, apparatus, journal);
  return save_and_sum_up();
}

}  // namespace firstsweep
