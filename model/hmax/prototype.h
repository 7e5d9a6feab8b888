#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/hmax/c1.h"

namespace firstsweep {

// A patch of C1 that an S2 unit is tuned to.
struct Prototype {
  // In cells.
  int size = 0;
  // [orientation][row][column].
  std::vector<float> values;
  // Where it was cut; `image` is empty if that is not known.
  std::string image;
  int row = 0;
  int column = 0;
  // The number of images that it has resonated with; 0 unless ART learned it.
  int count = 0;

  [[nodiscard]] int Orientations() const { return static_cast<int>(values.size()) / (size * size); }
  [[nodiscard]] double SquaredNorm() const;
};

using PrototypeSet = std::vector<Prototype>;

// The patch whose top left cell is at `row` and `column`. It must fit.
[[nodiscard]] Prototype CutPrototype(const C1Band& band, int size, int row, int column);

// The pixels that a patch's cells pool over, in a band counted from 0.
[[nodiscard]] cv::Rect PixelsUnder(const HmaxOptions& options, int band, int row, int column,
                                   int size);

[[nodiscard]] std::string HashOfPrototypes(const PrototypeSet& prototypes);

// The order of a prototype folder, and of `features`: by size, and otherwise as given.
[[nodiscard]] std::vector<int> FolderOrder(const PrototypeSet& prototypes);

// Writes patches_nNN.npy and prototypes.tsv, whose `rank` is the place in `prototypes`.
void WritePrototypes(const std::filesystem::path& folder, const PrototypeSet& prototypes);
// In the folder's order.
[[nodiscard]] PrototypeSet ReadPrototypes(const std::filesystem::path& folder);

}  // namespace firstsweep
