#include "workflow/import.h"

#include "app/command.h"
#include "app/shared_flags.h"

namespace firstsweep {

void AddImportCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(app, invocation, "import", "Bring outside observers into a study",
                                 "firstsweep import faces resnet.csv --group resnet --column "
                                 "stimulus=file --column response=label");
  struct Arguments {
    std::filesystem::path study;
    std::vector<std::filesystem::path> files;
    MappingFlags mapping;
    std::string name;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  AddStudy(command, given.study);
  AddOption(command, "files", given.files, "Trial files, or folders of them")->required();
  AddOption(command, "--name", given.name, "Of the import's folder; by default its group");
  AddMappingFlags(command, given.mapping);
  AddForce(command, invocation);
  command.callback([&] {
    fmt::print("{}", ImportTrials(OpenStudy(given.study), given.files, given.mapping.Read(),
                                  given.name, invocation));
  });
}

}  // namespace firstsweep
