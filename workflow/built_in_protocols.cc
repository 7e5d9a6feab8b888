#include "workflow/built_in_protocols.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "study/error.h"
#include "study/files.h"

namespace firstsweep {
namespace {

const std::map<std::string_view, std::string_view>& ProtocolFiles() {
  static const std::map<std::string_view, std::string_view> kFiles = {
#include "embedded/protocols.inc"
  };
  return kFiles;
}

}  // namespace

std::vector<std::string> ProtocolNames(const std::string& subfolder) {
  std::vector<std::string> names;
  for (const auto& entry : ProtocolFiles()) {
    const std::filesystem::path file(entry.first);
    if (entry.first == subfolder + file.filename().string()) names.push_back(file.stem());
  }
  return names;
}

std::string ProtocolText(const std::string& file_or_name, const std::string& subfolder) {
  const auto found = ProtocolFiles().find(fmt::format("{}{}.toml", subfolder, file_or_name));
  if (found != ProtocolFiles().end()) return std::string(found->second);
  if (std::filesystem::is_regular_file(file_or_name)) return ReadText(file_or_name, kMebibyte);
  throw InputError(fmt::format("'{}' is neither a file nor a built-in protocol. {}", file_or_name,
                               SuggestAmong(file_or_name, ProtocolNames(subfolder))));
}

}  // namespace firstsweep
