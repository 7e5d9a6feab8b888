#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>

#include "study/progress.h"

namespace firstsweep {

// What every command shares.
struct CommandContext {
  // As typed, for provenance.
  std::string command_line;
  // Goes to stderr, with the time left, unless --quiet.
  Progress progress;
};

// Adds a subcommand with --threads and --quiet. `examples` end its help, a command to a line.
CLI::App& AddCommand(CLI::App& app, CommandContext& context, const std::string& name,
                     const std::string& summary, std::string_view examples);

[[gnu::weak]] void AddDemoCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddInitCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddStimuliCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddDisplayCheckCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddSessionCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddSimulateCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddModelCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddAnalyzeCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddImportCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddVerifyCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddWithdrawCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddExportCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddReplicateCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddDistortCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddLearnCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddFeaturesCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddEvaluateCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddStatsCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddSelectCommand(CLI::App& app, CommandContext& context);
[[gnu::weak]] void AddInspectCommand(CLI::App& app, CommandContext& context);

}  // namespace firstsweep
