#pragma once

#include <span>
#include <vector>

#include "model/example.h"
#include "workflow/replication/runs.h"

namespace firstsweep {

// Figure 6 of Rajaei et al. 2012. Images arrive two at a time. ART learns from them, and a random
// pool takes as many patches. After each step, fresh patches of all earlier images are held against
// each pool: the curve is their mean distance to the nearest prototype.
// Each model has one patch size. Returns two records for each: its own, and the random pool's.
[[nodiscard]] std::vector<RunRecord> MeasureStability(std::span<const ModelSpec> models,
                                                      std::span<const RunRecord> blanks,
                                                      const Examples& targets, Seed seed);

}  // namespace firstsweep
