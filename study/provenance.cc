#include "study/provenance.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "study/error.h"
#include "study/files.h"

namespace firstsweep {

std::string_view Version() { return FIRSTSWEEP_VERSION; }

void RequireKnownFormat(double format, const std::filesystem::path& file) {
  if (format >= 1 && format <= kFormatVersion) return;
  throw InputError(fmt::format(
      "{}: has format {}, and firstsweep {} knows formats up to {}. Upgrade firstsweep to open it.",
      file.string(), format, Version(), kFormatVersion));
}

void WriteProvenance(const std::filesystem::path& file, const Provenance& provenance) {
  nlohmann::json json = {{"format", kFormatVersion},
                         {"version", provenance.version},
                         {"command", provenance.command},
                         {"inputs", provenance.inputs}};
  if (provenance.seed) json["seed"] = provenance.seed->value;
  // A command line can hold a file name that is not UTF-8.
  WriteFile(file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

std::optional<Provenance> ReadProvenance(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  try {
    const auto json = nlohmann::json::parse(ReadText(file, 256 * kMebibyte));
    RequireKnownFormat(json.at("format").get<int>(), file);
    Provenance provenance;
    json.at("command").get_to(provenance.command);
    json.at("inputs").get_to(provenance.inputs);
    json.at("version").get_to(provenance.version);
    if (json.contains("seed")) provenance.seed = Seed{json.at("seed").get<std::uint64_t>()};
    return provenance;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(
        fmt::format("{}: is damaged ({}). Delete it and run the command that made it again.",
                    file.string(), error.what()));
  }
}

}  // namespace firstsweep
