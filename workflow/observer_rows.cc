#include "workflow/observer_rows.h"

#include "study/trial_terms.h"

namespace firstsweep {

namespace {

std::vector<std::string> ObserverColumns(const StimulusOptions& options) {
  std::vector<std::string> columns = {
      "observer",      "group", "stimulus", "condition",   "truth", "response", "target",
      "response_time", "score", "image",    "stim_sha256", "phase", "outcome"};
  for (const Factor& factor : options.factors) columns.push_back(factor.name);
  return columns;
}

}  // namespace

ObserverRows::ObserverRows(const StimulusOptions& options, const std::filesystem::path& folder)
    : options_(options), table_(folder / kTrialsFile, ObserverColumns(options)) {}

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
  for (const Factor& factor : options_.factors) {
    cells.emplace_back(stimulus.condition.Level(factor.name));
  }
  table_.AddRow(cells);
}

}  // namespace firstsweep
