#include "workflow/replication/evaluate.h"

#include "app/command.h"
#include "app/shared_flags.h"

namespace firstsweep {

void AddEvaluateCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(app, invocation, "evaluate",
                                 "Train and test a method on random splits of two folders",
                                 "firstsweep evaluate --method art --features 9 --targets Faces "
                                 "--distractors background --out art9");
  struct Arguments {
    LearningRequest request;
    Experiment experiment;
    std::optional<Shard> shard;
    bool thirds = false;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  Experiment& experiment = given.experiment;
  AddLearningFlags(command, given.request);
  command.get_option("--distractors")->required();
  AddCount(command, "--repeats", experiment.repeats, 1, 10'000, "Random splits (10)");
  CLI::Option* counted = AddCount(command, "--train-targets", experiment.train_targets[0], 1,
                                  1'000'000, "Train on this many targets, in place of half");
  AddCount(command, "--train-distractors", experiment.train_distractors, 1, 1'000'000,
           "And on this many distractors (50)")
      ->needs(counted);
  AddCount(command, "--test", experiment.test, 1, 1'000'000,
           "And test on this many of each class (50)")
      ->needs(counted);
  command
      .add_flag("--thirds", given.thirds,
                "Split into training, selection and test thirds, in place of halves")
      ->excludes(counted);
  AddShardFlag(command, given.shard);
  AddForce(command, invocation);
  command.callback([&] {
    if (given.thirds) experiment.split = SplitKind::kThirds;
    if (experiment.train_targets[0] > 0) experiment.split = SplitKind::kCounts;
    fmt::print("{}", Evaluate(given.request, experiment, given.shard, invocation));
  });
}

}  // namespace firstsweep
