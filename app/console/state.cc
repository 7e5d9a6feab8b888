#include "app/console/state.h"

#include "app/presenter_options.h"

namespace firstsweep {

void ConsoleState::Try(const std::function<void()>& action) {
  try {
    error.clear();
    action();
  } catch (const std::exception& failure) {
    error = failure.what();
  }
}

void ConsoleState::ReadRecorded() {
  recorded.clear();
  for (const SessionFiles& files : ListSessions(study->folder)) {
    recorded[files.pilot ? "" : files.id] = StatusOf(ReadJournal(files.JournalFile()));
  }
}

void ConsoleState::Open(const std::filesystem::path& root) {
  path = root;
  study.reset();
  check.reset();
  inspector.reset();
  inspected_model.clear();
  previewed_condition.clear();
  preview_size = inspection_size = {};
  Study opened = OpenStudy(root);
  static_cast<void>(opened.Stimuli());
  const Enrolment next = NextEnrolment(opened.folder, /*simulated=*/false);
  request = {.participant = next.id};
  study = std::move(opened);
  ReadRecorded();
}

void ConsoleState::CheckScreen() {
  check.reset();
  check = OpenPresenter(PresenterOptionsOf(*study, screen, /*pilot=*/false)).check;
  refusal = RefusalOf(*study, *check);
}

const SessionStatus* ConsoleState::Status() const {
  const auto found = recorded.find(request.pilot ? "" : request.participant);
  return found == recorded.end() ? nullptr : &found->second;
}

void ConsoleState::StartSession() {
  std::vector<std::string> command = {std::filesystem::read_symlink("/proc/self/exe"), "session",
                                      absolute(study->folder.Root())};
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) command.insert(command.end(), {flag, value});
  };
  add("--screen", std::to_string(screen));
  add("--participant", request.pilot ? "" : ParseParticipantId(request.participant));
  add("--age", request.demographics.age ? std::to_string(*request.demographics.age) : "");
  add("--sex", request.demographics.sex);
  add("--handedness", request.demographics.handedness);
  add("--yes-hand", request.yes_hand ? std::string(NameOf(kHands, *request.yes_hand)) : "");
  if (request.pilot) command.emplace_back("--pilot");
  if (!request.pilot && Status() != nullptr) command.emplace_back("--resume");
  session_output.clear();
  session.emplace(command);
}

bool ConsoleState::FollowSession() {
  if (!session) return false;
  const std::optional<int> status = session->Poll();
  std::string output = session->Errors();
  if (!status && output == session_output) return false;
  session_output = std::move(output);
  Try([&] { ReadRecorded(); });
  if (status) session.reset();
  if (status.value_or(0) != 0) {
    error =
        "The session did not end well; see above. Every answered trial is saved, and it can be "
        "resumed.";
  }
  return true;
}

}  // namespace firstsweep
