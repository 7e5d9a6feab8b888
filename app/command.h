#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>

#include "workflow/protocol.h"

namespace firstsweep {

// Adds a subcommand with --threads and --quiet. `examples` end its help, a command to a line.
CLI::App& AddCommand(CLI::App& app, Invocation& invocation, const std::string& name,
                     const std::string& summary, std::string_view examples);

// These wrap CLI11's templates, which are slow to compile, once for each kind of value.
CLI::Option* AddOption(CLI::App& command, const std::string& name, std::string& value,
                       const std::string& help);
CLI::Option* AddOption(CLI::App& command, const std::string& name, std::filesystem::path& value,
                       const std::string& help);
CLI::Option* AddOption(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                       const std::string& help);
CLI::Option* AddOption(CLI::App& command, const std::string& name,
                       std::vector<std::filesystem::path>& values, const std::string& help);
// `take` gets a finite number within the limits, which is whole if they are.
CLI::Option* AddNumber(CLI::App& command, const std::string& name, double lowest, double highest,
                       const std::function<void(double)>& take, const std::string& help,
                       bool whole = false);
template <typename Whole>
CLI::Option* AddCount(CLI::App& command, const std::string& name, Whole& value, int lowest,
                      int highest, const std::string& help) {
  return AddNumber(
      command, name, lowest, highest, [&value](double number) { value = static_cast<int>(number); },
      help, /*whole=*/true);
}
CLI::Option* AddText(CLI::App& command, const std::string& name,
                     const std::function<void(const std::string&)>& take, const std::string& help);
template <typename Value, typename Enum, std::size_t kCount>
CLI::Option* AddChoice(CLI::App& command, const std::string& name, Value& value,
                       const Names<Enum, kCount>& names, const std::string& help) {
  return AddText(
      command, name,
      [&value, &names, name](const std::string& text) { value = ParseName(names, text, name); },
      fmt::format("{}: {}", help, fmt::join(AllNames(names), ", ")));
}
void AddSeed(CLI::App& command, const std::function<void(std::uint64_t)>& take);
void AddForce(CLI::App& command, Invocation& invocation);
// The study's folder, as the first argument.
CLI::Option* AddStudy(CLI::App& command, std::filesystem::path& study);

// Storage for a command's arguments, which lives as long as the command.
template <typename Arguments>
Arguments& ArgumentsOf(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.preparse_callback([arguments](std::size_t /*left*/) {});
  return *arguments;
}

void AddDemoCommand(CLI::App& app, Invocation& invocation);
void AddInitCommand(CLI::App& app, Invocation& invocation);
void AddStimuliCommand(CLI::App& app, Invocation& invocation);
void AddDisplayCheckCommand(CLI::App& app, Invocation& invocation);
void AddSessionCommand(CLI::App& app, Invocation& invocation);
void AddSimulateCommand(CLI::App& app, Invocation& invocation);
void AddModelCommand(CLI::App& app, Invocation& invocation);
void AddAnalyzeCommand(CLI::App& app, Invocation& invocation);
void AddImportCommand(CLI::App& app, Invocation& invocation);
void AddVerifyCommand(CLI::App& app, Invocation& invocation);
void AddWithdrawCommand(CLI::App& app, Invocation& invocation);
void AddExportCommand(CLI::App& app, Invocation& invocation);
void AddReplicateCommand(CLI::App& app, Invocation& invocation);
void AddDistortCommand(CLI::App& app, Invocation& invocation);
void AddLearnCommand(CLI::App& app, Invocation& invocation);
void AddFeaturesCommand(CLI::App& app, Invocation& invocation);
void AddEvaluateCommand(CLI::App& app, Invocation& invocation);
void AddStatsCommand(CLI::App& app, Invocation& invocation);
void AddSelectCommand(CLI::App& app, Invocation& invocation);
void AddInspectCommand(CLI::App& app, Invocation& invocation);

}  // namespace firstsweep
