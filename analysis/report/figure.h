#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {

enum class Style {
  kMeans,      // Joined symbols, with a bar for each interval.
  kDashed,     // The same, dashed and with open symbols.
  kSymbols,    // Symbols and bars, not joined.
  kObservers,  // Small pale symbols.
  kLine,
  kThinLine,
  kColumns,
};

struct FigurePoint {
  double x = 0;
  double y = 0;
  std::optional<Interval> interval;
};

struct Series {
  // For the legend and the data file. Series of one label have one entry in the legend.
  std::string label;
  Style style = Style::kMeans;
  // Chooses a colour and a symbol, from a palette that colour-blind readers can tell apart.
  int look = 0;
  std::vector<FigurePoint> points;
};

struct Panel {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::optional<Interval> x_range;
  std::optional<Interval> y_range;
  // If given, they name x = 0, 1, 2...
  std::vector<std::string> categories;
  bool log_x = false;
  std::vector<Series> series;
};

// All its text is drawn as it is, whatever it holds, on one line. An ellipsis marks a cut.
struct Figure {
  // Of its files.
  std::string name;
  std::string caption;
  std::vector<Panel> panels;
  // So that panels can be compared by eye.
  bool one_y_scale = true;
};

// Writes NAME.svg, NAME.pdf and NAME.tsv for each, with gnuplot.
void DrawFigures(const std::filesystem::path& folder, std::span<const Figure> figures);

}  // namespace firstsweep
