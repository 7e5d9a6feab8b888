#include "workflow/tools/stats.h"

#include "app/command.h"

namespace firstsweep {

void AddStatsCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(app, invocation, "stats", "Run one statistic on any table",
                                 "firstsweep stats rank-sum runs.tsv --by method --value accuracy\n"
                                 "firstsweep stats roc trials.tsv --by truth --value score --json");
  auto& request = ArgumentsOf<StatsRequest>(command);
  AddChoice(command, "statistic", request.kind, kStatsNames, "Which")->required();
  AddOption(command, "file", request.file, "A CSV or TSV file")->required();
  AddOption(command, "--by", request.by,
            "The column of the two groups; the first in the file is x, or the positives");
  AddOption(command, "--value", request.value, "The column of numbers")->required();
  AddOption(command, "--pair", request.pair,
            "The column that pairs rows; by default their order does");
  AddOption(command, "--compare", request.compare,
            "For roc: a second column of scores, for DeLong's test");
  AddOption(command, "--where", request.where, "Keep rows with COLUMN=A,B or COLUMN!=A,B");
  AddChoice(command, "--rule", request.rule, kTestRuleNames, "How p is found");
  AddChoice(command, "--zeros", request.zeros, kZeroRuleNames, "Pairs without a difference");
  command.add_flag("--json", request.json, "Print JSON");
  command.callback([&] { fmt::print("{}", ComputeStats(request)); });
}

}  // namespace firstsweep
