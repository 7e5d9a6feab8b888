#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stimuli/contact_sheet.h"
#include "stimuli/measures.h"
#include "study/table.h"

namespace firstsweep {

struct MeasuredSet {
  // For each picture.
  std::vector<PictureMeasures> measures;
  std::function<std::string(std::size_t)> name;
  std::function<std::string(std::size_t)> label;
  // How far apart they were before and after matching, if they were matched.
  std::optional<Table> matching;
  // A few of them to look at.
  std::vector<SheetRow> sheet;
};

// Writes contact_sheet.png, measures.tsv, near_twins.tsv, matching.tsv and, for two classes,
// shortcuts.tsv. Returns what the user should know of them.
std::string WriteSetChecks(const std::filesystem::path& folder, const MeasuredSet& set);

}  // namespace firstsweep
