#include "study/hash.h"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

#include "study/files.h"

namespace firstsweep {

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string Sha256OfFile(const std::filesystem::path& file) { return Sha256(ReadFile(file)); }

}  // namespace firstsweep
