#include "experiment/gamma.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "analysis/statistics/descriptive.h"
#include "study/files.h"

namespace firstsweep {
namespace {

// Screens are near this power law, so they are nearly straight between measurements under its root.
constexpr double kUsualGamma = 2.2;

}  // namespace

GammaTable LinearizeLuminance(const Table& measurements) {
  std::map<double, std::vector<double>> readings;
  for (std::size_t row = 0; row < measurements.RowCount(); ++row) {
    readings[measurements.RequiredNumber(row, measurements.Column("level"))].push_back(
        measurements.RequiredNumber(row, measurements.Column("luminance")));
  }
  if (readings.size() < 5 || readings.begin()->first != 0 || readings.rbegin()->first != 255) {
    throw InputError(
        fmt::format("{}: needs five or more levels, from 0 to 255 with both ends. Measure those.",
                    measurements.Source()));
  }
  const double black = *Mean(readings.begin()->second);
  const double white = *Mean(readings.rbegin()->second);
  std::vector<double> levels;
  std::vector<double> roots;
  double before = black;
  for (const auto& [level, values] : readings) {
    const double luminance = *Mean(values);
    if (luminance < before || !(white > black) || !std::isfinite(white - black)) {
      throw InputError(fmt::format("{}: the luminance does not rise at level {}. Measure it again.",
                                   measurements.Source(), level));
    }
    before = luminance;
    levels.push_back(level);
    roots.push_back(std::pow((luminance - black) / (white - black), 1 / kUsualGamma));
  }
  GammaTable table{};
  for (int grey = 1; grey <= 255; ++grey) {
    const double wanted = std::pow(grey / 255.0, 1 / kUsualGamma);
    const auto above = std::ranges::lower_bound(roots, wanted) - roots.begin();
    table[grey] =
        std::lround(std::lerp(levels[above - 1], levels[above],
                              (wanted - roots[above - 1]) / (roots[above] - roots[above - 1])));
  }
  return table;
}

GammaTable LoadGammaTable(const DisplayOptions& display, const std::filesystem::path& study_root) {
  if (!display.luminance_table.empty()) {
    return LinearizeLuminance(ReadTable(PathInside(study_root, display.luminance_table)));
  }
  GammaTable table{};
  std::iota(table.begin(), table.end(), 0);
  return table;
}

}  // namespace firstsweep
