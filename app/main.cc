#include <fmt/format.h>
#include <malloc.h>

#include <csignal>
#include <opencv2/core/utility.hpp>
#include <span>

#include "app/command.h"
#include "app/terminal_progress.h"
#include "study/error.h"
#include "study/provenance.h"

namespace firstsweep {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitBadInput = 2;

// Without the program's own folder, which says nothing about the result.
std::string CommandLine(std::span<char*> arguments) {
  std::string line = "firstsweep";
  for (const std::string_view word : arguments.subspan(1)) {
    line += fmt::format(fmt::runtime(word.find(' ') == std::string_view::npos ? " {}" : " \"{}\""),
                        word);
  }
  return line;
}

int RunCommandLine(int argc, char** argv) {
  CLI::App app("Masked rapid categorization with people and HMAX models.", "firstsweep");
  app.set_version_flag("--version", fmt::format("firstsweep {}", Version()));
  app.require_subcommand(0, 1);
  app.footer(
      "A study, from photographs to a report:\n"
      "  firstsweep init faces --protocol rajaei2012 --targets Faces --distractors background\n"
      "  firstsweep stimuli faces\n"
      "  firstsweep session faces --participant 01\n"
      "  firstsweep model faces\n"
      "  firstsweep analyze faces\n\n"
      "`firstsweep demo` does all this on generated images. Each command has its own --help.");

  Invocation invocation{.command_line = CommandLine({argv, static_cast<std::size_t>(argc)}),
                        .progress = TerminalProgress()};
  for (const auto add :
       {AddDemoCommand,      AddInitCommand,     AddStimuliCommand,  AddDisplayCheckCommand,
        AddSessionCommand,   AddSimulateCommand, AddModelCommand,    AddAnalyzeCommand,
        AddImportCommand,    AddVerifyCommand,   AddWithdrawCommand, AddExportCommand,
        AddReplicateCommand, AddDistortCommand,  AddLearnCommand,    AddFeaturesCommand,
        AddEvaluateCommand,  AddStatsCommand,    AddSelectCommand,   AddInspectCommand}) {
    add(app, invocation);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (!app.remaining().empty() && app.get_subcommands().empty()) {
      std::vector<std::string> names;
      for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
      const std::string word = app.remaining().front();
      throw InputError(fmt::format("'{}' is not a command. {}", word, SuggestAmong(word, names)));
    }
    if (dynamic_cast<const CLI::RuntimeError*>(&error) != nullptr) return error.get_exit_code();
    return app.exit(error) == 0 ? 0 : kExitBadInput;
  }
  if (app.get_subcommands().empty()) fmt::print("{}", app.help());
  if (std::fflush(stdout) != 0) throw std::runtime_error("the results could not be printed.");
  return 0;
}

}  // namespace

}  // namespace firstsweep

int main(int argc, char** argv) {
  // A file size limit then fails the write, which has a message, instead of killing the program.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  // Each image needs a few large blocks. Kept by the allocator, they cost no page faults.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // Work is shared out by image, so threads inside each OpenCV call would only compete.
  cv::setNumThreads(0);
  const auto report = [](const char* message, int status) {
    (void)std::fflush(stdout);
    (void)std::fprintf(stderr, "firstsweep: %s\n", message);
    return status;
  };
  try {
    return firstsweep::RunCommandLine(argc, argv);
  } catch (const firstsweep::InputError& error) {
    return report(error.what(), firstsweep::kExitBadInput);
  } catch (const std::bad_alloc&) {
    return report("out of memory. Try fewer --threads or smaller inputs.",
                  firstsweep::kExitFailure);
  } catch (const std::exception& error) {
    return report(error.what(), firstsweep::kExitFailure);
  }
}
