#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "analysis/trials/trials.h"
#include "study/table.h"

namespace firstsweep {

// Files stand for themselves. A folder stands for its BIDS events files at any depth or, if it has
// none, for the CSV and TSV files directly in it, sorted by name.
[[nodiscard]] std::vector<std::filesystem::path> ListTrialFiles(
    std::span<const std::filesystem::path> files_or_folders);

// In our own columns, which read back with no mapping.
[[nodiscard]] Table FormatTrials(const TrialTable& table);

}  // namespace firstsweep
