#include "workflow/session.h"

#include "app/command.h"
#include "app/console/console.h"
#include "app/presenter_options.h"
#include "study/table_views.h"

namespace firstsweep {

void AddSessionCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "session", "Run a participant; without one, open the console",
                 "firstsweep session faces\nfirstsweep session faces --participant 01 --age 24\n"
                 "firstsweep session faces --participant 01 --resume\nfirstsweep session faces "
                 "--pilot --trials 20");
  struct Arguments {
    std::filesystem::path study;
    SessionRequest request;
    int screen = 1;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  SessionRequest& request = given.request;
  AddStudy(command, given.study)->required(false);
  AddOption(command, "--participant", request.participant, "An ID of letters and digits");
  AddCount(command, "--trials", request.trials, 1, 1'000'000,
           "Stop after this many test trials; the rest can be resumed");
  command.add_flag("--pilot", request.pilot,
                   "Run in a window on any display, and keep the data apart");
  command.add_flag("--simulated", request.simulated, "Mark the participant as a robot");
  command.add_flag("--resume", request.resume, "Go on with this participant's session");
  AddCount(command, "--screen", given.screen, 1, 64, "Which screen to use (1)");
  AddCount(command, "--age", request.demographics.age, 0, 120, "In years");
  AddOption(command, "--sex", request.demographics.sex, "female, male or other");
  AddOption(command, "--handedness", request.demographics.handedness,
            "left, right or ambidextrous");
  AddChoice(command, "--yes-hand", request.yes_hand, kHands, "Overrides the counterbalancing");
  command.callback([&] {
    if (request.participant.empty() && !request.pilot) {
      RequireOption(!request.resume && !request.simulated && !request.trials, "--participant",
                    "is needed with --resume, --simulated and --trials.");
      return RunConsole(given.study);
    }
    const Study study = OpenStudy(given.study.empty() ? "." : given.study);
    Session session(study, request, invocation);
    const CheckedPresenter presenter =
        OpenPresenter(PresenterOptionsOf(study, given.screen, request.pilot));
    invocation.progress.Note(Describe(presenter.check) +
                             (presenter.check.Paced() ? FormatAligned(FrameTable(FramesOf(
                                                            study, presenter.check.refresh_hz)))
                                                      : ""));
    const SessionStatus status = session.Run(*presenter.apparatus, presenter.check);
    fmt::print("{}\nSaved in {}\n{}", Describe(status), session.Files().events.string(),
               status.Complete() ? "" : "Add --resume to go on.\n");
  });
}

}  // namespace firstsweep
