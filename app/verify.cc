#include "workflow/verify.h"

#include "app/command.h"
#include "study/text.h"

namespace firstsweep {

void AddVerifyCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "verify", "Check a study's hashes, completeness and formats",
                 "firstsweep verify faces");
  auto& study = ArgumentsOf<std::filesystem::path>(command);
  AddStudy(command, study);
  command.callback([&] {
    const Verification found = VerifyStudy(OpenStudy(study), invocation.progress);
    for (const std::string& note : found.notes) fmt::print("Note: {}\n", note);
    if (!found.faults.empty()) {
      throw InputError(fmt::format("{}:\n  {}", Counted(found.faults.size(), "fault"),
                                   fmt::join(found.faults, "\n  ")));
    }
    fmt::print("No faults.\n");
  });
}

}  // namespace firstsweep
