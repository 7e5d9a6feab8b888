#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firstsweep {

// Letter case is that of ASCII.
[[nodiscard]] bool EqualsIgnoringCase(std::string_view a, std::string_view b);
[[nodiscard]] std::string LowerCase(std::string text);
[[nodiscard]] std::string Trim(std::string_view text);
[[nodiscard]] std::string ReplaceAll(std::string_view text, std::string_view old_part,
                                     std::string_view new_part);
// Empty parts are kept.
[[nodiscard]] std::vector<std::string> SplitAt(std::string_view text, char separator);

// "1 trial", "2 trials".
[[nodiscard]] std::string Counted(std::size_t count, std::string_view noun);
[[nodiscard]] std::string Base64(std::string_view bytes);
// "2027-01-31T14:05:09Z".
[[nodiscard]] std::string UtcNow();

}  // namespace firstsweep
