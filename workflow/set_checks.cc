#include "workflow/set_checks.h"

#include <fmt/format.h>

#include <set>

#include "analysis/statistics/roc.h"
#include "stimuli/image_io.h"
#include "study/files.h"
#include "study/table_views.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::array<std::pair<const char*, double PictureMeasures::*>, 4> kCues = {
    {{"luminance", &PictureMeasures::luminance},
     {"contrast", &PictureMeasures::contrast},
     {"sharpness", &PictureMeasures::sharpness},
     {"source_size", &PictureMeasures::size_px}}};

// A cue gives the class away in either direction, so here the AUC is that of the better one.
Table Shortcuts(const MeasuredSet& set, const std::set<std::string>& classes) {
  Table table({"cue", "auc", "higher_in"});
  for (const auto& [name, member] : kCues) {
    ClassScores scores;
    for (std::size_t i = 0; i < set.measures.size(); ++i) {
      scores.Add(set.measures[i].*member, set.label(i) == *classes.begin());
    }
    const auto [least, most] = std::ranges::minmax(set.measures, {}, member);
    const bool in_greys =
        member == &PictureMeasures::luminance || member == &PictureMeasures::contrast;
    // Ranks would make much of what rounding leaves after matching.
    const bool equal = in_greys && most.*member - least.*member < 1;
    const double auc = equal ? 0.5 : MeasureRoc(scores)->auc;
    const std::string& higher = auc > 0.5 ? *classes.begin() : *classes.rbegin();
    table.AddRow({name, Rounded(std::max(auc, 1 - auc), 3), auc == 0.5 ? "" : higher});
  }
  return table;
}

}  // namespace

std::string WriteSetChecks(const std::filesystem::path& folder, const MeasuredSet& set) {
  WriteFile(folder / "contact_sheet.png", EncodePng(ContactSheet(set.sheet)));
  TableWriter measures(folder / "measures.tsv", {"image", "label", kCues[0].first, kCues[1].first,
                                                 kCues[2].first, kCues[3].first});
  std::set<std::string> classes;
  for (std::size_t i = 0; i < set.measures.size(); ++i) {
    classes.insert(set.label(i));
    std::vector<Cell> cells = {set.name(i), set.label(i)};
    for (const auto& cue : kCues) {
      cells.emplace_back(static_cast<float>(set.measures[i].*cue.second));
    }
    measures.AddRow(cells);
  }
  measures.Commit(Durability::kLazy);

  std::string summary;
  if (set.matching) {
    WriteTable(folder / "matching.tsv", *set.matching);
    summary += FormatAligned(*set.matching);
  }
  if (classes.size() == 2) {
    const Table shortcuts = Shortcuts(set, classes);
    WriteTable(folder / "shortcuts.tsv", shortcuts);
    summary += "How well one cue alone tells the classes apart (0.5 is not at all):\n" +
               FormatAligned(shortcuts);
  }
  const std::vector<NearTwin> twins = FindNearTwins(set.measures);
  TableWriter table(folder / "near_twins.tsv", {"image", "twin", "correlation"});
  for (const NearTwin& twin : twins) {
    table.AddRow({set.name(twin.picture), set.name(twin.twin), Rounded(twin.correlation, 3)});
  }
  table.Commit(Durability::kLazy);
  return summary + fmt::format("{} with a near twin.\n", Counted(twins.size(), "image"));
}

}  // namespace firstsweep
