#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workflow/protocol.h"

namespace firstsweep {

// What withdrawing would delete: the person's data, and all that was derived from it. Someone who
// is not in the study is an InputError.
[[nodiscard]] std::vector<std::filesystem::path> DataOf(const Study& study, const std::string& id);

// Deletes those and the row of participants.tsv, and retires the ID. It can be run again if it was
// interrupted.
void Withdraw(const Study& study, const std::string& id);

}  // namespace firstsweep
