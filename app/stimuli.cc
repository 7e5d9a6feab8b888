#include "app/command.h"
#include "workflow/stimuli_step.h"

namespace firstsweep {

void AddStimuliCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "stimuli", "Make a study's stimuli, or restore damaged ones",
                 "firstsweep stimuli faces");
  auto& study = ArgumentsOf<std::filesystem::path>(command);
  AddStudy(command, study);
  AddForce(command, invocation);
  command.callback([&] { fmt::print("{}", MakeStimuli(OpenStudy(study), invocation)); });
}

}  // namespace firstsweep
