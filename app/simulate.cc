#include "workflow/simulate.h"

#include "app/command.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {

void AddSimulateCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(
      app, invocation, "simulate", "Add simulated observers with a planted d' to a study",
      "firstsweep simulate faces --observers 16 --d-prime 3.2,2.7,2,1.2,0.4");
  auto& given = ArgumentsOf<std::pair<std::filesystem::path, SimulationRequest>>(command);
  AddStudy(command, given.first);
  AddCount(command, "--observers", given.second.observers, 1, 10'000, "How many (16)");
  AddText(
      command, "--d-prime",
      [&](const std::string& list) {
        given.second.d_primes.clear();
        for (const std::string& text : SplitAt(list, ',')) {
          RequireOption(ParseNumber(text).has_value(), "--d-prime",
                        "must be numbers with commas between them.");
          given.second.d_primes.push_back(*ParseNumber(text));
        }
      },
      "One value (2), or one for each condition; the last factor changes fastest");
  AddForce(command, invocation);
  command.callback([&] {
    SimulateObservers(OpenStudy(given.first), given.second, invocation);
    fmt::print("Added {}.\n", Counted(given.second.observers, "simulated observer"));
  });
}

}  // namespace firstsweep
