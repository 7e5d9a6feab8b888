#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workflow/protocol.h"

namespace firstsweep {

enum class ModelState { kNotRun, kStale, kCurrent };

[[nodiscard]] ModelState StateOf(const Study& study, const ModelSpec& model);
[[nodiscard]] std::filesystem::path ModelFolder(const Study& study, const ModelSpec& model);
// Counted from 0.
[[nodiscard]] std::string RunName(int run);

// Trains each model that is not current, or with `force` each, and has every run answer the study's
// stimuli. `only` names the models to consider; empty means all. Returns a summary for the user.
std::string RunModels(const Study& study, const std::vector<std::string>& only,
                      const Invocation& invocation);

}  // namespace firstsweep
