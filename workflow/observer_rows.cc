#include "workflow/observer_rows.h"

#include "study/trial_terms.h"

namespace firstsweep {

ObserverRows::ObserverRows(const StimulusOptions& options) : options_(options) {
  std::vector<std::string> columns = {
      "observer",      "group", "stimulus", "condition",   "truth", "response", "target",
      "response_time", "score", "image",    "stim_sha256", "phase", "outcome"};
  for (const Factor& factor : options.factors) columns.push_back(factor.name);
  table_ = Table(columns);
}

void ObserverRows::Add(const std::string& observer, const std::string& group,
                       const ManifestEntry& stimulus, bool yes, std::optional<double> score,
                       std::optional<double> response_time_s) {
  const ImageOptions& images = options_.images;
  std::vector<Cell> cells = {observer,
                             group,
                             stimulus.stimulus,
                             stimulus.condition.Name(),
                             stimulus.truth,
                             yes ? images.target_label : images.distractor_label,
                             images.target_label,
                             Rounded(response_time_s, 6),
                             score ? Cell(static_cast<float>(*score)) : std::nullopt,
                             stimulus.image,
                             stimulus.sha256,
                             NameOf(kTrialPhaseNames, TrialPhase::kTest),
                             NameOf(kOutcomeNames, Outcome::kAnswered)};
  for (const Factor& factor : options_.factors)
    cells.emplace_back(stimulus.condition.Level(factor.name));
  table_.AddRow(cells);
}

void ObserverRows::Write(const std::filesystem::path& folder) const {
  WriteTable(folder / kTrialsFile, table_);
}

}  // namespace firstsweep
