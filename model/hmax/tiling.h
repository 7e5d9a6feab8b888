#pragma once

#include <array>
#include <vector>

#include "model/hmax/c1.h"

namespace firstsweep {

// S2 is a circular correlation on square tiles. Bands are cut into strips as wide as a tile, the
// strips are stacked with just enough zeros between them, and tiles are cut from that stack.
inline constexpr int kTileSide = 32;
inline constexpr int kTileArea = kTileSide * kTileSide;

// How far a patch may hang over a band's top and left edges.
[[nodiscard]] constexpr int Overhang(int patch_size) { return (patch_size - 1) / 2; }

struct TileRow {
  // The band's cells that this row holds. Those beyond the band are zeros.
  int band = 0;
  int row = -1;
  int first_column = 0;
  // The first so many windows whose top left corner is in this row are to be searched.
  int windows = 0;
};

using Tile = std::array<TileRow, kTileSide>;

class Tiler {
 public:
  // `c1` must outlive it.
  explicit Tiler(const C1Pyramid& c1);

  // An even number of tiles that hold each window of this size once.
  [[nodiscard]] std::vector<Tile> Cover(int patch_size) const;
  [[nodiscard]] const C1Band& Band(const TileRow& row) const { return c1_[row.band]; }
  // Writes half the squared norm of each of the row's windows, and infinity for the rest of the
  // row, to every second float.
  void HalfEnergies(const TileRow& row, int patch_size, float* out) const;

 private:
  struct Summary {
    // All beyond these is zero.
    int used_rows = 0;
    int used_columns = 0;
    // A summed-area table of squares, with a margin of kTileSide to the left and right.
    cv::Mat1d energy;
  };

  [[nodiscard]] bool IsBlank(const TileRow& row) const;

  const C1Pyramid& c1_;
  std::vector<Summary> summaries_;
};

}  // namespace firstsweep
