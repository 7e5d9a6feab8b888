#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/settings.h"

namespace firstsweep {

inline constexpr int kMaxPatchSize = 28;

// The defaults are those of Serre, Wolf and Bileschi's release, which both papers used.
struct HmaxOptions {
  // Images are scaled to this height, keeping their proportions.
  int image_height_px = 140;
  // Odd and rising. Each two in turn make one band.
  std::vector<int> filter_sizes = {7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37};
  // 0 prefers vertical bars, and 45 bars that fall to the right.
  std::vector<double> orientations_deg = {90, -45, 0, 45};
  // For each band, the pixels from one C1 cell to the next.
  std::vector<int> pool_steps = {4, 5, 6, 7, 8, 9, 10, 11};
  // The side of a cell's window, in steps.
  int pool_overlap = 2;
  // In C1 cells.
  std::vector<int> patch_sizes = {4, 8, 12, 16};
  // The band that patches are cut from, counted from 1.
  int patch_band = 2;
  // If set, C2 is exp(-d / (2 sigma^2)) with d the mean squared difference for each value of the
  // patch, and higher is better. If not, C2 is the summed squared difference, and lower is better.
  std::optional<double> tuning_sigma;

  void Check() const;
  // Equal for options that give the same C1.
  [[nodiscard]] std::string C1Key() const;
};

// The keys of `section` replace those of `defaults`.
[[nodiscard]] HmaxOptions ReadHmaxOptions(const Settings& section, HmaxOptions defaults = {});

}  // namespace firstsweep
