#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "study/files.h"

namespace firstsweep {

struct FloatArray {
  std::vector<std::size_t> shape;
  // The last index changes fastest.
  std::vector<float> values;
};

// numpy's format, of float32 or float64 in either order.
[[nodiscard]] FloatArray ReadNpy(const std::filesystem::path& file);
void WriteNpy(const std::filesystem::path& file, const FloatArray& array,
              Durability durability = Durability::kSynced);
// All of a float32 file but its values, for those who write them a few at a time.
[[nodiscard]] std::string NpyHeader(const std::vector<std::size_t>& shape);

}  // namespace firstsweep
