#include "workflow/init.h"

#include "app/command.h"
#include "workflow/built_in_protocols.h"

namespace firstsweep {

void AddInitCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(
      app, invocation, "init", "Start a study from a protocol and photographs",
      "firstsweep init faces --protocol rajaei2012 --targets Faces --distractors background\n"
      "firstsweep init pets --protocol mine.toml --table pets.csv");
  auto& request = ArgumentsOf<InitRequest>(command);
  AddStudy(command, request.study);
  AddOption(command, "--protocol", request.protocol,
            fmt::format("A TOML file, or one of {}", fmt::join(ProtocolNames(), ", ")))
      ->required();
  AddOption(command, "--targets", request.targets, "A folder of photographs of the target class");
  AddOption(command, "--distractors", request.distractors, "A folder of the other photographs");
  AddOption(command, "--table", request.table,
            "In place of the folders: a table of file, label and group");
  AddOption(command, "--groups", request.groups,
            "A table of file and group; a group stays on one side of each split");
  AddCount(command, "--per-condition", request.per_condition, 1, 1'000'000,
           "Test images of each class in each condition, in place of the protocol's");
  AddSeed(command, [&](std::uint64_t seed) { request.seed = seed; });
  AddForce(command, invocation);
  command.callback([&] {
    const Study study = InitStudy(request, invocation);
    fmt::print("Made {}. Adapt it if you like, then run: firstsweep stimuli {}\n",
               study.folder.ProtocolFile().string(), request.study.string());
  });
}

}  // namespace firstsweep
