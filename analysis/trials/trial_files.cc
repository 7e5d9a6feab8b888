#include "analysis/trials/trial_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "study/text.h"

namespace firstsweep {

std::vector<std::filesystem::path> ListTrialFiles(
    std::span<const std::filesystem::path> files_or_folders) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (const fs::path& given : files_or_folders) {
    if (!fs::is_directory(given)) {
      files.push_back(given);
      continue;
    }
    std::set<fs::path> events;
    std::set<fs::path> tables;
    for (fs::recursive_directory_iterator entry(given); entry != fs::recursive_directory_iterator();
         ++entry) {
      const std::string name = LowerCase(entry->path().filename());
      if (name.starts_with('.') || name == "sourcedata" || name == "derivatives") {
        entry.disable_recursion_pending();
      } else if (name.ends_with("_events.tsv")) {
        events.insert(entry->path());
      } else if (entry.depth() == 0 && (name.ends_with(".csv") || name.ends_with(".tsv"))) {
        tables.insert(entry->path());
      }
    }
    if (events.empty() && tables.empty()) {
      throw InputError(fmt::format(
          "{}: is no study, and holds no CSV or TSV files. Check the path.", given.string()));
    }
    std::ranges::copy(events.empty() ? tables : events, std::back_inserter(files));
  }
  return files;
}

Table FormatTrials(const TrialTable& table) {
  const auto name = [](const NameList& names, NameId id) { return id == kNoName ? "" : names[id]; };
  const bool classes = !table.true_classes.empty();
  std::vector<std::string> columns = {
      "observer", "group",      "stimulus", "image",   "stim_sha256", "condition", "response_time",
      "score",    "confidence", "phase",    "outcome", "timing",      "correct"};
  if (classes) columns.insert(columns.end(), {"truth", "response", "target"});
  Table formatted(columns);
  for (const Trial& trial : table.trials) {
    const TrialObserver& observer = table.observers[trial.observer];
    std::vector<Cell> cells = {observer.name,
                               table.groups[observer.group],
                               name(table.stimuli, trial.stimulus),
                               name(table.images, trial.image),
                               trial.stimulus == kNoName ? "" : table.hashes[trial.stimulus],
                               table.conditions[trial.condition],
                               trial.response_time_s,
                               trial.score,
                               trial.confidence,
                               NameOf(kTrialPhaseNames, trial.phase),
                               NameOf(kOutcomeNames, trial.outcome),
                               name(table.timing_faults, trial.timing_fault),
                               trial.blank ? std::nullopt : std::optional(trial.correct),
                               name(table.classes, trial.truth),
                               name(table.classes, trial.response),
                               name(table.classes, table.target)};
    cells.resize(columns.size(), std::nullopt);
    formatted.AddRow(cells);
  }
  return formatted;
}

}  // namespace firstsweep
