#pragma once

#include <string>
#include <vector>

#include "workflow/protocol.h"

namespace firstsweep {

struct Verification {
  // Each names the file, the fault and the remedy.
  std::vector<std::string> faults;
  // Not wrong, but worth knowing: a step not taken yet, an unfinished session.
  std::vector<std::string> notes;
};

// Checks hashes, completeness and format versions. Writes nothing.
[[nodiscard]] Verification VerifyStudy(const Study& study, const Progress& progress);

}  // namespace firstsweep
