#pragma once

#include <hwy/aligned_allocator.h>

#include <span>
#include <vector>

#include "model/hmax/prototype.h"
#include "model/hmax/tiling.h"

namespace firstsweep {

// Each SIMD lane works on a patch of its own. This many make a group.
[[nodiscard]] int LaneCount();

// The conjugate spectra of one group's patches, in the order in which the search reads them.
using PatchSpectra = hwy::AlignedFreeUniquePtr<float[]>;

[[nodiscard]] PatchSpectra TransformPatches(std::span<const Prototype* const> group);

struct BestWindow {
  // The largest dot product less half the window's squared norm.
  float score = 0;
  // (tile * kTileSide + row) * kTileSide + column, if asked for.
  int place = 0;
};

// An element for each lane of each group.
[[nodiscard]] std::vector<BestWindow> SearchTiles(const Tiler& tiler, std::span<const Tile> tiles,
                                                  int patch_size,
                                                  std::span<const PatchSpectra> groups,
                                                  bool locate);

}  // namespace firstsweep
