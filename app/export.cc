#include "workflow/export.h"

#include "app/command.h"

namespace firstsweep {

void AddExportCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "export", "Write a copy of a study that is safe to publish",
                 "firstsweep export faces --out faces-public");
  auto& given = ArgumentsOf<std::pair<std::filesystem::path, ExportRequest>>(command);
  AddStudy(command, given.first);
  AddOption(command, "copy,--out", given.second.out, "The folder to make")->required();
  command.add_flag("--with-photographs", given.second.with_photographs,
                   "Include the stimuli, if their licence lets you");
  command.add_flag("--with-demographics", given.second.with_demographics,
                   "Include age, sex and handedness");
  AddForce(command, invocation);
  command.callback(
      [&] { fmt::print("{}", ExportStudy(OpenStudy(given.first), given.second, invocation)); });
}

}  // namespace firstsweep
