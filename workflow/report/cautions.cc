#include "workflow/report/cautions.h"

#include <fmt/format.h>

#include "workflow/unfinished_work.h"

namespace firstsweep {
namespace {

constexpr double kNotableShortcutAuc = 0.7;

void AddShortcuts(const Study& study, std::vector<std::string>& cautions) {
  const std::filesystem::path file = study.folder.Stimuli() / "checks/shortcuts.tsv";
  if (!exists(file)) return;
  const Table table = ReadTable(file);
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    const double auc = table.RequiredNumber(row, table.Column("auc"));
    // No observer sees how large a photograph once was.
    if (auc < kNotableShortcutAuc || table.Text(row, "cue") == "source_size") continue;
    cautions.push_back(fmt::format(
        "In the clean pictures, {} alone tells the classes apart with an AUC of {:.2f}.",
        table.Text(row, "cue"), auc));
  }
}

}  // namespace

std::vector<std::string> StudyCautions(const Study& study, const Analysis& analysis) {
  std::vector<std::string> cautions;
  if (study.protocol.stimuli.images.generated) {
    cautions.emplace_back("The images of this study were generated, not photographed.");
  }
  AddShortcuts(study, cautions);
  if (analysis.options.pool_timings) {
    cautions.emplace_back("Sessions with different timings may be pooled here, on request.");
  }
  std::ranges::move(UnfinishedWork(study), std::back_inserter(cautions));
  return cautions;
}

}  // namespace firstsweep
