#include "app/command.h"
#include "workflow/model_step.h"

namespace firstsweep {

void AddModelCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(
      app, invocation, "model", "Train the protocol's models, and have them answer the stimuli",
      "firstsweep model faces\nfirstsweep model faces --only art --force");
  auto& given = ArgumentsOf<std::pair<std::filesystem::path, std::vector<std::string>>>(command);
  AddStudy(command, given.first);
  AddOption(command, "--only", given.second, "Just this model; may be repeated");
  AddForce(command, invocation);
  command.callback(
      [&] { fmt::print("{}", RunModels(OpenStudy(given.first), given.second, invocation)); });
}

}  // namespace firstsweep
