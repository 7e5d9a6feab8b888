#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "study/seed.h"

namespace firstsweep {

[[nodiscard]] std::string_view Version();

// The version of every stored format that this program writes, and the newest that it reads.
inline constexpr int kFormatVersion = 1;

// An InputError that says to upgrade, if `file` claims a format that this program does not know.
void RequireKnownFormat(double format, const std::filesystem::path& file);

// How an output was made. It is stored as `provenance.json` beside the output.
struct Provenance {
  std::string command;
  std::optional<Seed> seed;
  // A hash for each input and each group of options; when these differ, the output is stale.
  std::map<std::string, std::string> inputs;
  // The version of the program that wrote it.
  std::string version = std::string(Version());
};

inline constexpr std::string_view kProvenanceFile = "provenance.json";

void WriteProvenance(const std::filesystem::path& file, const Provenance& provenance);
// Nothing if there is no such file.
[[nodiscard]] std::optional<Provenance> ReadProvenance(const std::filesystem::path& file);

}  // namespace firstsweep
