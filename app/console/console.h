#pragma once

#include <filesystem>

namespace firstsweep {

// The experimenter's window, until it is closed. `study` may be empty.
void RunConsole(const std::filesystem::path& study);

}  // namespace firstsweep
