#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firstsweep {

// Those of `init` lie at the top of protocols/. `subfolder` ends in a slash.
[[nodiscard]] std::vector<std::string> ProtocolNames(const std::string& subfolder = "");

// The text of a file, or else of protocols/`subfolder`NAME.toml.
[[nodiscard]] std::string ProtocolText(const std::string& file_or_name,
                                       const std::string& subfolder = "");

}  // namespace firstsweep
