#include "app/command.h"
#include "app/shared_flags.h"
#include "workflow/analysis_step.h"

namespace firstsweep {

void AddAnalyzeCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(
      app, invocation, "analyze",
      "Compare all observers of a study, or of any trial tables, in a report",
      "firstsweep analyze faces\nfirstsweep analyze model-vs-human/*.csv --out report\n"
      "firstsweep analyze run.csv --out report --column correct=resp.corr --where trials.thisN");
  struct Arguments {
    std::vector<std::filesystem::path> inputs;
    StudyAnalysisRequest request;
    MappingFlags mapping;
    std::filesystem::path protocol;
    std::optional<std::uint64_t> seed;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  AddOption(command, "inputs", given.inputs, "A study, or trial files and folders of them")
      ->required();
  AddOption(command, "--out", given.request.out, "The report's folder; needed for trial files");
  command.add_flag("--include-pilots", given.request.include_pilots,
                   "Show pilots too, as a group of their own");
  command.add_flag("--pool-timings", given.request.pool_timings,
                   "Let a group hold sessions of different durations");
  AddOption(command, "--protocol", given.protocol,
            "For trial files: a TOML file whose [analysis] applies");
  AddMappingFlags(command, given.mapping);
  AddSeed(command, [&](std::uint64_t seed) { given.seed = seed; });
  AddForce(command, invocation);
  command.callback([&] {
    if (given.inputs.size() == 1 && IsStudy(given.inputs[0])) {
      RequireOption(
          FormatTrialMapping(given.mapping.Read()) == FormatTrialMapping({}) &&
              given.protocol.empty() && !given.seed,
          "A study",
          "is analysed as its protocol says. Mappings, --protocol and --seed are for trial files.");
      return fmt::print("{}", AnalyzeStudy(OpenStudy(given.inputs[0]), given.request, invocation));
    }
    RequireOption(!given.request.out.empty(), given.inputs[0].string(),
                  "is no study. For trial files, add --out FOLDER.");
    // Other labs' files come with their own rules about anticipations.
    AnalysisOptions options{.min_response_time_ms = 0,
                            .include_pilots = given.request.include_pilots,
                            .pool_timings = given.request.pool_timings,
                            .seed = {given.seed.value_or(1)}};
    if (!given.protocol.empty()) {
      const Settings settings = Settings::Load(given.protocol);
      options = ReadAnalysisOptions(settings, options);
      settings.Section("analysis").RejectUnknownKeys();
    }
    fmt::print("{}", AnalyzeFiles(given.inputs, given.mapping.Read(), options, given.request.out,
                                  invocation));
  });
}

}  // namespace firstsweep
