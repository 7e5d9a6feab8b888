#include "app/command.h"
#include "app/shared_flags.h"

namespace firstsweep {

void AddLearnCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "learn", "Learn HMAX prototypes from images",
                 "firstsweep learn --method art --targets Faces --out pool\n"
                 "firstsweep learn --method art --targets MoreFaces --continue pool --out larger\n"
                 "firstsweep learn --method ga --features 15 --targets Faces --distractors "
                 "background --out chosen");
  auto& given = ArgumentsOf<std::pair<LearningRequest, std::filesystem::path>>(command);
  AddLearningFlags(command, given.first);
  AddOption(command, "--continue", given.second, "An ART pool to go on learning from");
  AddForce(command, invocation);
  command.callback(
      [&] { fmt::print("{}", LearnPrototypes(given.first, given.second, invocation)); });
}

}  // namespace firstsweep
