#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firstsweep {

// The protocols that `init` offers: those at the top of protocols/.
[[nodiscard]] std::vector<std::string> StudyProtocolNames();

// The text of protocols/NAME.toml, where NAME may start with a subfolder.
[[nodiscard]] std::string_view BuiltInProtocol(std::string_view name);

}  // namespace firstsweep
