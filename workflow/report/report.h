#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/analysis.h"

namespace firstsweep {

// What a study adds to a report. Bare trial files have only a title.
struct ReportContext {
  std::string title;
  // Said first, before any finding.
  std::vector<std::string> cautions;
  std::vector<std::string> methods;
  std::optional<Table> adaptive_thresholds;
  // A stimulus as a PNG, or nothing if it is not to be shown.
  std::function<std::string(const std::string& stimulus)> picture;
};

// report.html, its figures and all tables.
void WriteReport(const std::filesystem::path& folder, const Analysis& analysis,
                 const ReportContext& context);

// A few lines for a terminal.
[[nodiscard]] std::string Summarize(const Analysis& analysis, const ReportContext& context = {});

}  // namespace firstsweep
