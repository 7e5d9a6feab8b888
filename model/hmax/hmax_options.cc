#include "model/hmax/hmax_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace firstsweep {

void HmaxOptions::Check() const {
  const auto rises = [](const std::vector<int>& values) {
    return !values.empty() &&
           std::ranges::adjacent_find(values, std::greater_equal<>()) == values.end();
  };
  RequireOption(rises(filter_sizes) && filter_sizes.size() == 2 * pool_steps.size(), "filter_sizes",
                "must rise, with two sizes for each of pool_steps");
  for (const int size : filter_sizes) {
    RequireOption(size >= 3 && size <= 75 && size % 2 == 1, "filter_sizes",
                  "must be odd numbers from 3 to 75");
  }
  RequireWithin(image_height_px, filter_sizes.back() + 1, 2048, "image_height_px");
  RequireOption(!orientations_deg.empty() && orientations_deg.size() <= 16, "orientations_deg",
                "must list 1 to 16 angles");
  for (const int step : pool_steps) RequireWithin(step, 1, 64, "pool_steps");
  RequireWithin(pool_overlap, 1, 8, "pool_overlap");
  RequireOption(rises(patch_sizes), "patch_sizes", "must list one or more sizes, in rising order");
  for (const int size : patch_sizes) RequireWithin(size, 1, kMaxPatchSize, "patch_sizes");
  RequireWithin(patch_band, 1, pool_steps.size(), "patch_band");
  RequireWithin(tuning_sigma.value_or(1), 1e-4, 100, "tuning_sigma");
}

std::string HmaxOptions::C1Key() const {
  return fmt::format("{} [{}] [{}] [{}] {}", image_height_px, fmt::join(filter_sizes, " "),
                     fmt::join(orientations_deg, " "), fmt::join(pool_steps, " "), pool_overlap);
}

HmaxOptions ReadHmaxOptions(const Settings& section, HmaxOptions defaults) {
  section.Read("image_height_px", defaults.image_height_px);
  section.Read("filter_sizes", defaults.filter_sizes);
  section.Read("orientations_deg", defaults.orientations_deg);
  section.Read("pool_steps", defaults.pool_steps);
  section.Read("pool_overlap", defaults.pool_overlap);
  section.Read("patch_sizes", defaults.patch_sizes);
  section.Read("patch_band", defaults.patch_band);
  section.Read("tuning_sigma", defaults.tuning_sigma);
  section.Check(defaults);
  return defaults;
}

}  // namespace firstsweep
