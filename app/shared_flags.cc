#include "app/shared_flags.h"

#include "study/text.h"
#include "workflow/tools/features.h"

namespace firstsweep {

void AddMappingFlags(CLI::App& command, MappingFlags& flags) {
  TrialMapping& mapping = flags.mapping;
  for (CLI::Option* option :
       {AddOption(command, "--mapping", flags.file, "A TOML file with any of the settings below"),
        AddOption(command, "--column", mapping.columns,
                  "OURS=THEIRS, as in truth=category; may be repeated"),
        AddOption(command, "--where", mapping.where,
                  "Keep rows with COLUMN filled, COLUMN=A,B or COLUMN!=A,B"),
        AddOption(command, "--label", mapping.labels, "VALUE=CLASS, as in f=face"),
        AddOption(command, "--time-unit", mapping.time_unit, "Of response times: s or ms"),
        AddOption(command, "--target", mapping.target, "The class that counts as yes"),
        command.add_flag("--go-no-go", mapping.go_no_go,
                         "Any response means the target, and none the other class"),
        AddOption(command, "--group", mapping.group, "The group of all these observers"),
        AddOption(command, "--observer", mapping.observer, "The observer of all these trials")}) {
    option->group("Other labs' tables");
  }
}

void AddLearningFlags(CLI::App& command, LearningRequest& request) {
  static constexpr Names<Method, 4> kLearners = {kMethodNames[0], kMethodNames[1], kMethodNames[2],
                                                 kMethodNames[3]};
  ModelSpec& model = request.model;
  AddChoice(command, "--method", model.method, kLearners, "How prototypes are learned")->required();
  AddOption(command, "--targets", request.targets, "A folder of images of the target class")
      ->required();
  AddOption(command, "--distractors", request.distractors, "A folder of other images");
  AddOption(command, "--out", request.out, "The folder to write")->required();
  AddCount(command, "--features", model.features, 1, 20'000,
           "The number of prototypes; for ga, the most");
  AddOption(command, "--groups", request.groups,
            "A table of file and group; a group stays on one side of each split");
  AddNumber(
      command, "--vigilance", 0, 1, [&model](double value) { model.art.vigilance = value; },
      "For art (0.8)");
  AddChoice(command, "--budget", model.art.budget, kArtBudgetNames, "How art comes to --features");
  AddCount(command, "--generations", model.genetic.generations, 1, 10'000,
           "For ga: the most (100)");
  AddCount(command, "--pool", model.pool, 1, 40'000,
           "For ga and greedy: the random patches to choose from");
  AddText(
      command, "--protocol",
      [&model](const std::string& file) { model.hmax = LoadHmaxOptions(file); },
      "A TOML file whose [hmax] sets the model's parameters");
  AddSeed(command, [&request](std::uint64_t seed) { request.seed.value = seed; });
}

void AddShardFlag(CLI::App& command, std::optional<Shard>& shard) {
  AddText(
      command, "--shard",
      [&shard](const std::string& text) {
        const std::vector<std::string> parts = SplitAt(text + "/", '/');
        const double index = ParseNumber(parts[0]).value_or(0);
        const double count = ParseNumber(parts[1]).value_or(0);
        RequireOption(index >= 1 && index <= count && count <= 1e6, "--shard",
                      "must be I/N, with I from 1 to N.");
        shard = {static_cast<int>(index), static_cast<int>(count)};
      },
      "I/N: do only this share of the runs; without it, the shares are merged");
}

}  // namespace firstsweep
