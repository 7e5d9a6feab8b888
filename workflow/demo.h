#pragma once

#include <filesystem>
#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

// The whole job on generated images and simulated observers. Returns what to tell the user.
std::string RunDemo(const std::filesystem::path& root, Invocation invocation);

}  // namespace firstsweep
