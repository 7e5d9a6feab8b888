#include "app/command.h"

#include "study/parallel.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {

CLI::App& AddCommand(CLI::App& app, Invocation& invocation, const std::string& name,
                     const std::string& summary, std::string_view examples) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.footer("Examples:\n  " + ReplaceAll(examples, "\n", "\n  "));
  AddNumber(command, "--threads", 1, 4096, LimitThreads, "Use at most this many threads",
            /*whole=*/true);
  command.add_flag_callback(
      "--quiet", [&invocation] { invocation.progress = {}; }, "Print no progress");
  return command;
}

CLI::Option* AddText(CLI::App& command, const std::string& name,
                     const std::function<void(const std::string&)>& take, const std::string& help) {
  return command.add_option_function<std::string>(name, take, help);
}

CLI::Option* AddOption(CLI::App& command, const std::string& name, std::string& value,
                       const std::string& help) {
  return AddText(
      command, name, [&value](const std::string& text) { value = text; }, help);
}

CLI::Option* AddOption(CLI::App& command, const std::string& name, std::filesystem::path& value,
                       const std::string& help) {
  return AddText(
             command, name, [&value](const std::string& text) { value = text; }, help)
      ->type_name("PATH");
}

// A flag takes one value each time, so that it swallows no file names after it.
CLI::Option* AddOption(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                       const std::string& help) {
  return AddText(
             command, name, [&values](const std::string& text) { values.push_back(text); }, help)
      ->trigger_on_parse();
}

CLI::Option* AddOption(CLI::App& command, const std::string& name,
                       std::vector<std::filesystem::path>& values, const std::string& help) {
  return command
      .add_option_function<std::vector<std::string>>(
          name, [&values](const auto& texts) { values.assign(texts.begin(), texts.end()); }, help)
      ->type_name("PATH");
}

CLI::Option* AddNumber(CLI::App& command, const std::string& name, double lowest, double highest,
                       const std::function<void(double)>& take, const std::string& help,
                       bool whole) {
  const auto parse = [=](const std::string& text) {
    const std::optional<double> number = ParseNumber(text);
    RequireOption(number && (!whole || *number == std::floor(*number)), name,
                  fmt::format("must be a {}number, and is '{}'", whole ? "whole " : "", text));
    RequireWithin(*number, lowest, highest, name);
    take(*number);
  };
  return AddText(command, name, parse, help)->type_name(whole ? "N" : "X");
}

void AddSeed(CLI::App& command, const std::function<void(std::uint64_t)>& take) {
  AddNumber(command, "--seed", 0, 0x1p53, take, "Decides every random choice (1)", /*whole=*/true);
}

void AddForce(CLI::App& command, Invocation& invocation) {
  command.add_flag("--force", invocation.force, "Replace earlier results");
}

CLI::Option* AddStudy(CLI::App& command, std::filesystem::path& study) {
  return AddOption(command, "study", study, "The study's folder")->required();
}

}  // namespace firstsweep
