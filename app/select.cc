#include "workflow/tools/select.h"

#include "app/command.h"

namespace firstsweep {

void AddSelectCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "select", "Choose the stimuli on which two models disagree most",
                 "firstsweep select faces art hmax --trials 100");
  struct Arguments {
    std::filesystem::path study;
    GroupPair models;
    int trials = 0;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  AddStudy(command, given.study);
  AddOption(command, "first", given.models.a, "A model of the protocol")->required();
  AddOption(command, "second", given.models.b, "Another")->required();
  AddCount(command, "--trials", given.trials, 2, 1'000'000, "How many to choose")->required();
  AddForce(command, invocation);
  command.callback([&] {
    fmt::print("{}", SelectTrials(OpenStudy(given.study), given.models, given.trials, invocation));
  });
}

}  // namespace firstsweep
