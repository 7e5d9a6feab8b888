#include "workflow/built_in_protocols.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "study/error.h"

namespace firstsweep {
namespace {

const std::map<std::string_view, std::string_view>& ProtocolFiles() {
  static const std::map<std::string_view, std::string_view> kFiles = {
#include "embedded/protocols.inc"
  };
  return kFiles;
}

}  // namespace

std::vector<std::string> StudyProtocolNames() {
  std::vector<std::string> names;
  for (const auto& entry : ProtocolFiles()) {
    const std::filesystem::path file(entry.first);
    if (!file.has_parent_path()) names.push_back(file.stem());
  }
  return names;
}

std::string_view BuiltInProtocol(std::string_view name) {
  const auto found = ProtocolFiles().find(fmt::format("{}.toml", name));
  if (found == ProtocolFiles().end()) {
    throw InputError(fmt::format("'{}' is neither a file nor a built-in protocol. {}", name,
                                 SuggestAmong(name, StudyProtocolNames())));
  }
  return found->second;
}

}  // namespace firstsweep
