#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "experiment/session_options.h"
#include "study/table.h"

namespace firstsweep {

// For each grey of a stimulus or the background, the level to send to the screen.
using GammaTable = std::array<std::uint8_t, 256>;

// Makes luminance linear in grey, from a photometer's `luminance` at each `level` (0 to 255).
[[nodiscard]] GammaTable LinearizeLuminance(const Table& measurements);

// From `display.luminance_table`; without one, every grey stays as it is.
[[nodiscard]] GammaTable LoadGammaTable(const DisplayOptions& display,
                                        const std::filesystem::path& study_root);

}  // namespace firstsweep
