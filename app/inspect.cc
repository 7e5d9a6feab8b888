#include "workflow/tools/inspect.h"

#include "app/command.h"
#include "stimuli/image_io.h"

namespace firstsweep {

void AddInspectCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "inspect", "Save a picture of what a model makes of one stimulus",
                 "firstsweep inspect faces --model art --stimulus test/0000007.png --level 0.6 "
                 "--out inside.png");
  struct Arguments {
    std::filesystem::path study;
    std::filesystem::path out;
    std::string model;
    std::string stimulus;
    int run = 1;
    std::optional<double> level;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  AddStudy(command, given.study);
  AddOption(command, "--out", given.out, "The PNG to write")->required();
  AddOption(command, "--model", given.model, "By default the first with prototypes");
  AddOption(command, "--stimulus", given.stimulus,
            "As the manifest names it; by default the first");
  AddCount(command, "--run", given.run, 1, 1000, "The training run (1)");
  AddNumber(
      command, "--level", -1e6, 1e6, [&](double level) { given.level = level; },
      "Another level of the last distortion that a factor sets");
  AddForce(command, invocation);
  command.callback([&] {
    RefuseToOverwrite(given.out, invocation.force);
    const Inspector inspector(OpenStudy(given.study), given.model, given.run - 1);
    WriteFile(given.out,
              EncodePng(inspector.Picture(
                  given.stimulus.empty() ? inspector.Stimuli()[0] : inspector.Find(given.stimulus),
                  given.level)));
    fmt::print("Wrote {}\n", given.out.string());
  });
}

}  // namespace firstsweep
