#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/trials/trial_mapping.h"
#include "workflow/protocol.h"

namespace firstsweep {

// Keeps outside observers in sourcedata/imported/NAME/: the files as they came, the mapping, and
// the trials in our columns. Their group is NAME unless the mapping or the files give one.
std::string ImportTrials(const Study& study,
                         const std::vector<std::filesystem::path>& files_or_folders,
                         TrialMapping mapping, std::string name, const Invocation& invocation);

}  // namespace firstsweep
