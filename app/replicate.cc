#include "workflow/replication/replicate.h"

#include "app/command.h"
#include "app/shared_flags.h"
#include "workflow/built_in_protocols.h"

namespace firstsweep {

void AddReplicateCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(
      app, invocation, "replicate", "Run a paper's experiments, and set our numbers beside its own",
      "firstsweep replicate rajaei2012 --data images --out rajaei --quick\n"
      "firstsweep replicate ghodrati2012 --data images --out ghodrati --shard 2/8");
  auto& request = ArgumentsOf<ReplicationRequest>(command);
  AddOption(
      command, "paper", request.protocol,
      fmt::format("A TOML file, or one of {}", fmt::join(ProtocolNames("replications/"), ", ")))
      ->required();
  AddOption(command, "--data", request.data,
            "The folder that holds caltech101/, caltech5/ and the like")
      ->required();
  AddOption(command, "--out", request.out, "Where results go, and an interrupted run goes on")
      ->required();
  command.add_flag("--quick", request.quick, "A short trial of everything");
  AddShardFlag(command, request.shard);
  AddSeed(command, [&](std::uint64_t seed) { request.seed = seed; });
  AddForce(command, invocation);
  command.callback([&] { fmt::print("{}", Replicate(request, invocation)); });
}

}  // namespace firstsweep
