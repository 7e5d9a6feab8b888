#include "study/text.h"

#include <fmt/chrono.h>
#include <openssl/evp.h>
#include <strings.h>

#include <boost/algorithm/string.hpp>

namespace firstsweep {

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || strncasecmp(a.data(), b.data(), a.size()) == 0);
}

std::string LowerCase(std::string text) {
  boost::to_lower(text);
  return text;
}

std::string Trim(std::string_view text) { return boost::trim_copy(std::string(text)); }

std::string ReplaceAll(std::string_view text, std::string_view old_part,
                       std::string_view new_part) {
  return boost::replace_all_copy(std::string(text), old_part, new_part);
}

std::vector<std::string> SplitAt(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [separator](char letter) { return letter == separator; });
}

std::string Counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

std::string UtcNow() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace firstsweep
