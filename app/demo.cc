#include "workflow/demo.h"

#include "app/command.h"

namespace firstsweep {

void AddDemoCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "demo",
                 "Do the whole job on generated images and simulated observers", "firstsweep demo");
  auto& study = ArgumentsOf<std::filesystem::path>(command) = "demo";
  AddOption(command, "study", study, "The folder to make (demo)");
  AddForce(command, invocation);
  command.callback([&] { fmt::print("{}", RunDemo(study, invocation)); });
}

}  // namespace firstsweep
