#include "model/hmax/tiling.h"

#include <algorithm>
#include <limits>
#include <span>

namespace firstsweep {

Tiler::Tiler(const C1Pyramid& c1) : c1_(c1) {
  for (const C1Band& band : c1) {
    Summary& summary = summaries_.emplace_back();
    summary.energy.create(band.rows + 1, band.columns + 2 * kTileSide);
    std::fill_n(summary.energy[0], summary.energy.cols, 0.0);
    for (int row = 0; row < band.rows; ++row) {
      const double* above = summary.energy[row];
      double* sums = summary.energy[row + 1];
      double sum = 0;
      for (int place = 0; place < summary.energy.cols; ++place) {
        sums[place] = above[place] + sum;
        const int column = place - kTileSide;
        if (column < 0 || column >= band.columns) continue;
        double cell = 0;
        for (const double value : std::span(band.Cell(row, column), band.orientations)) {
          cell += value * value;
        }
        sum += cell;
        if (cell == 0) continue;
        summary.used_rows = row + 1;
        summary.used_columns = std::max(summary.used_columns, column + 1);
      }
    }
  }
}

bool Tiler::IsBlank(const TileRow& row) const {
  return row.row < 0 || row.row >= summaries_[row.band].used_rows;
}

std::vector<Tile> Tiler::Cover(int patch_size) const {
  const int overhang = Overhang(patch_size);
  std::vector<TileRow> stack;
  for (int index = 0; index < std::ssize(c1_); ++index) {
    const C1Band& band = c1_[index];
    const Summary& summary = summaries_[index];
    for (int first = -overhang; first < band.columns - overhang;) {
      // Windows may wrap round the tile where there are zeros on both sides of the seam.
      const int wrap = first + kTileSide >= summary.used_columns ? std::max(0, -first) : 0;
      const int windows =
          std::min(kTileSide - patch_size + 1 + wrap, band.columns - overhang - first);
      // The zeros below the last strip serve as those above this one, unless they start windows.
      for (int shared = 0; shared < overhang && !stack.empty() && IsBlank(stack.back()) &&
                           stack.back().windows == 0;
           ++shared) {
        stack.pop_back();
      }
      for (int row = -overhang; row < band.rows - overhang + patch_size - 1; ++row) {
        stack.push_back({index, row, first, row < band.rows - overhang ? windows : 0});
      }
      first += windows;
    }
  }
  stack.resize(stack.size() + 2 * kTileSide);

  std::vector<Tile> tiles;
  for (auto top = stack.begin(); top != stack.end();) {
    if (top->windows == 0) {
      ++top;
      continue;
    }
    int wrap = 0;
    while (wrap < patch_size - 1 && IsBlank(top[wrap]) && IsBlank(top[kTileSide + wrap])) ++wrap;
    const int searched = kTileSide - patch_size + 1 + wrap;
    Tile& tile = tiles.emplace_back();
    std::copy_n(top, kTileSide, tile.begin());
    for (TileRow& row : std::span(tile).subspan(searched)) row.windows = 0;
    top += searched;
  }
  if (tiles.size() % 2 == 1) tiles.emplace_back();
  return tiles;
}

void Tiler::HalfEnergies(const TileRow& row, int patch_size, float* out) const {
  const cv::Mat1d& energy = summaries_[row.band].energy;
  const int start = row.first_column + kTileSide;
  const double* above = energy[std::clamp(row.row, 0, energy.rows - 1)] + start;
  const double* below = energy[std::clamp(row.row + patch_size, 0, energy.rows - 1)] + start;
  for (int x = 0; x < row.windows; ++x) {
    out[2 * x] = ((below[x + patch_size] - above[x + patch_size]) - (below[x] - above[x])) / 2;
  }
  for (int x = row.windows; x < kTileSide; ++x) out[2 * x] = std::numeric_limits<float>::infinity();
}

}  // namespace firstsweep
