#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace firstsweep {

// 64 lower-case hexadecimal digits.
[[nodiscard]] std::string Sha256(std::string_view bytes);
[[nodiscard]] std::string Sha256OfFile(const std::filesystem::path& file);

}  // namespace firstsweep
