#include "app/command.h"
#include "app/presenter_options.h"
#include "study/table_views.h"
#include "workflow/session.h"
#include "workflow/trace.h"

namespace firstsweep {

void AddDisplayCheckCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "display-check",
                 "Measure a screen's timing, or hold a photodiode trace against a session",
                 "firstsweep display-check\nfirstsweep display-check faces --screen 2\n"
                 "firstsweep display-check faces --trace diode.csv --participant 01");
  struct Arguments {
    std::filesystem::path study;
    std::filesystem::path trace;
    std::string participant;
    int screen = 1;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  AddStudy(command, given.study)->required(false);
  AddCount(command, "--screen", given.screen, 1, 64, "Which screen to use (1)");
  AddOption(command, "--trace", given.trace,
            "A table of time and level, recorded during a session");
  AddOption(command, "--participant", given.participant,
            "Whose session the trace is of; by default the one that fits best");
  command.callback([&] {
    if (!given.trace.empty()) {
      const TraceReport report = CompareTraceWithSessions(
          OpenStudy(given.study.empty() ? "." : given.study), given.participant, given.trace);
      fmt::print("{}", Describe(report));
      if (!report.disagreements.empty()) throw CLI::RuntimeError(1);
      return;
    }
    const std::optional<Study> study =
        given.study.empty() ? std::nullopt : std::optional(OpenStudy(given.study));
    const DisplayCheck check =
        OpenPresenter(study ? PresenterOptionsOf(*study, given.screen, /*pilot=*/false)
                            : PresenterOptions{.gamma = LoadGammaTable({}, {}),
                                               .stimulus = {1, 1},
                                               .screen = given.screen - 1})
            .check;
    fmt::print("{}", Describe(check));
    if (const std::string refusal = study ? RefusalOf(*study, check) : check.problem;
        !refusal.empty()) {
      throw InputError(refusal);
    }
    if (study) {
      fmt::print("{}This screen can run the study.\n",
                 FormatAligned(FrameTable(FramesOf(*study, check.refresh_hz))));
    }
  });
}

}  // namespace firstsweep
