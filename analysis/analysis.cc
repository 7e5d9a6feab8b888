#include "analysis/analysis.h"

#include "study/files.h"

namespace firstsweep {

Analysis::Analysis(const TrialTable& table, AnalysisOptions chosen, const Progress& progress)
    : names(table), options(std::move(chosen)), observations(table, options) {
  ProgressCounter counter(progress, "Analysing", 5);
  const Bootstrap bootstrap(observations, options.seed);
  performance = MeasurePerformance(observations, bootstrap);
  counter.Advance();
  families = CompareGroups(observations, bootstrap, options);
  counter.Advance();
  consistency = MeasureConsistency(observations, bootstrap, options.seed);
  counter.Advance();
  images = MeasureImageAgreement(observations, families, options.seed);
  counter.Advance();
  curves = FitCurves(observations, bootstrap, options);
  counter.Advance();
}

void Analysis::WriteTables(const std::filesystem::path& folder) const {
  const auto write = [&](const char* name, const Table& table) {
    WriteFile(folder / name, FormatTsv(table), Durability::kLazy);
  };
  write("performance.tsv", PerformanceTable(names, performance));
  write("groups.tsv", GroupTable(names, performance));
  write("tests.tsv", TestsTable(names, families));
  write("consistency.tsv", ConsistencyTable(names, consistency));
  write("consistency_mean.tsv", MeanConsistencyTable(names, consistency));
  write("correlations.tsv", CorrelationTable(names, images));
  write("disagreements.tsv", DisagreementTable(names, images));
  write("thresholds.tsv", ThresholdTable(names, curves));
  write("exclusions.tsv", ExclusionTable());
}

Table Analysis::ExclusionTable() const {
  Table table({"group", "reason", "trials"});
  for (const auto& [key, count] : observations.Exclusions()) {
    table.AddRow({names.groups[key.first], key.second, count});
  }
  return table;
}

}  // namespace firstsweep
