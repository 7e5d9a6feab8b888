#include "model/hmax/prototype.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "model/hmax/array_files.h"
#include "study/files.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/table.h"

namespace firstsweep {
namespace {

constexpr std::string_view kIndexFile = "prototypes.tsv";

void ReadPatchFile(const std::filesystem::path& file, PrototypeSet& prototypes) {
  const FloatArray array = ReadNpy(file);
  const std::vector<std::size_t>& shape = array.shape;
  if (shape.size() != 4 || shape[2] != shape[3] || shape[1] == 0 || shape[2] == 0 ||
      shape[2] > kMaxPatchSize ||
      !std::ranges::all_of(array.values, [](float value) { return std::abs(value) < 1e6; })) {
    throw InputError(
        fmt::format("{}: has the shape [{}]. Save patches as [count, orientations, n, n], with n "
                    "from 1 to {} and finite values.",
                    file.string(), fmt::join(shape, ", "), kMaxPatchSize));
  }
  const auto length = static_cast<std::ptrdiff_t>(shape[1] * shape[2] * shape[3]);
  for (auto next = array.values.begin(); next != array.values.end(); next += length) {
    prototypes.push_back({static_cast<int>(shape[2]), {next, next + length}});
  }
}

void ReadOrigins(const Table& index, PrototypeSet& prototypes) {
  if (index.RowCount() != prototypes.size()) {
    throw InputError(
        fmt::format("{}: lists {} prototypes, and the folder holds {}. Restore the missing files, "
                    "or delete it.",
                    index.Source(), index.RowCount(), prototypes.size()));
  }
  for (std::size_t i = 0; i < prototypes.size(); ++i) {
    const auto whole = [&](std::string_view column) {
      return static_cast<int>(std::clamp(index.RequiredNumber(i, index.Column(column)), 0.0, 1e9));
    };
    RequireKnownFormat(whole("format"), index.Source());
    prototypes[i].image = index.TextOrEmpty(i, index.Column("image"));
    prototypes[i].row = whole("row");
    prototypes[i].column = whole("column");
    prototypes[i].count = whole("count");
  }
}

}  // namespace

double Prototype::SquaredNorm() const {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return sum;
}

Prototype CutPrototype(const C1Band& band, int size, int row, int column) {
  Prototype prototype{.size = size, .row = row, .column = column};
  prototype.values.reserve(band.orientations * size * size);
  for (int o = 0; o < band.orientations; ++o) {
    for (int v = 0; v < size; ++v) {
      for (int u = 0; u < size; ++u) prototype.values.push_back(band.Cell(row + v, column + u)[o]);
    }
  }
  return prototype;
}

cv::Rect PixelsUnder(const HmaxOptions& options, int band, int row, int column, int size) {
  const int step = options.pool_steps[band];
  const int side = (size + options.pool_overlap - 1) * step;
  return {column * step, row * step, side, side};
}

std::string HashOfPrototypes(const PrototypeSet& prototypes) {
  std::string bytes;
  for (const Prototype& prototype : prototypes) {
    bytes.append(reinterpret_cast<const char*>(prototype.values.data()),
                 prototype.values.size() * sizeof(float));
  }
  return Sha256(bytes);
}

std::vector<int> FolderOrder(const PrototypeSet& prototypes) {
  std::vector<int> order(prototypes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return prototypes[i].size; });
  return order;
}

void WritePrototypes(const std::filesystem::path& folder, const PrototypeSet& prototypes) {
  std::map<std::size_t, FloatArray> by_size;
  Table index({"size", "index", "rank", "image", "row", "column", "count", "format"});
  for (const int rank : FolderOrder(prototypes)) {
    const Prototype& prototype = prototypes[rank];
    const std::size_t size = prototype.size;
    FloatArray& array = by_size[size];
    if (array.shape.empty()) array.shape = {0, prototype.values.size() / (size * size), size, size};
    array.values.insert(array.values.end(), prototype.values.begin(), prototype.values.end());
    index.AddRow({size, array.shape[0]++, rank + 1, prototype.image, prototype.row,
                  prototype.column, prototype.count, kFormatVersion});
  }
  for (const auto& [size, array] : by_size) {
    WriteNpy(folder / fmt::format("patches_n{:02}.npy", size), array);
  }
  WriteTable(folder / kIndexFile, index);
}

PrototypeSet ReadPrototypes(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("patches_n") && name.ends_with(".npy")) files.insert(entry.path());
  }
  PrototypeSet prototypes;
  for (const auto& file : files) ReadPatchFile(file, prototypes);
  if (prototypes.empty()) {
    throw InputError(
        fmt::format("{}: holds no patches_nNN.npy. Name a folder that `firstsweep learn` made.",
                    folder.string()));
  }
  std::ranges::stable_sort(prototypes, {}, &Prototype::size);
  if (std::filesystem::exists(folder / kIndexFile)) {
    ReadOrigins(ReadTable(folder / kIndexFile), prototypes);
  }
  return prototypes;
}

}  // namespace firstsweep
