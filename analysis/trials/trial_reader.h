#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "analysis/trials/trial_mapping.h"
#include "analysis/trials/trials.h"
#include "study/progress.h"
#include "study/table.h"

namespace firstsweep {

// Reads all files into one table. Each row becomes a trial, is counted as filtered out, or is an
// InputError; so is a file given twice, and one stimulus name with two hashes.
[[nodiscard]] TrialTable ReadTrials(std::span<const std::filesystem::path> files,
                                    const TrialMapping& mapping = {},
                                    const Progress& progress = {});

}  // namespace firstsweep
