#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

struct InitRequest {
  std::filesystem::path study;
  // A built-in name or a file.
  std::string protocol;
  // Those that are given replace the protocol's.
  std::filesystem::path targets;
  std::filesystem::path distractors;
  std::filesystem::path table;
  std::filesystem::path groups;
  std::optional<std::uint64_t> seed;
  std::optional<int> per_condition;
};

// Nothing is written unless the protocol is valid and there are enough photographs.
Study InitStudy(const InitRequest& request, const Invocation& invocation);

// Starts a study from the text of its protocol.
Study CreateStudy(const std::filesystem::path& root, const std::string& protocol);

}  // namespace firstsweep
