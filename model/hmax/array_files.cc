#include "model/hmax/array_files.h"

#include <fmt/format.h>

#include <sstream>
#include <xtensor/xarray.hpp>
#include <xtensor/xnpy.hpp>

#include "study/error.h"
#include "study/files.h"

namespace firstsweep {

FloatArray ReadNpy(const std::filesystem::path& file) {
  const std::string bytes = ReadFile(file);
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}. Save it again with numpy.save, as float32 or float64.",
                                  file.string(), cause));
  };
  // xtensor's own loader takes a truncated file in silence, and allocates whatever a header claims.
  std::istringstream stream(bytes);
  std::string type;
  bool by_columns = false;
  FloatArray array;
  if (!bytes.starts_with("\x93NUMPY\x01")) throw refuse("is no .npy file of version 1");
  try {
    stream.seekg(8);
    xt::detail::parse_header(xt::detail::read_header_1_0(stream), type, &by_columns, array.shape);
  } catch (const std::exception&) {
    throw refuse("has a damaged header");
  }
  if (type != "<f4" && type != "<f8") throw refuse("holds other numbers than floats");
  const std::size_t width = type == "<f4" ? sizeof(float) : sizeof(double);
  double count = 1;
  for (const std::size_t length : array.shape) count *= static_cast<double>(length);
  if (!stream || count * width != static_cast<double>(bytes.size() - stream.tellg())) {
    throw refuse("is truncated, or longer than its header says");
  }
  array.values.resize(static_cast<std::size_t>(count));
  stream.seekg(0);
  const auto copy = [&](const auto& loaded) {
    std::copy(loaded.begin(), loaded.end(), array.values.begin());
  };
  width == sizeof(float) ? copy(xt::load_npy<float>(stream)) : copy(xt::load_npy<double>(stream));
  return array;
}

void WriteNpy(const std::filesystem::path& file, const FloatArray& array, Durability durability) {
  WriteFile(file,
            NpyHeader(array.shape)
                .append(reinterpret_cast<const char*>(array.values.data()),
                        array.values.size() * sizeof(float)),
            durability);
}

std::string NpyHeader(const std::vector<std::size_t>& shape) {
  std::ostringstream header;
  xt::detail::write_header(header, "<f4", false, shape);
  return header.str();
}

}  // namespace firstsweep
