#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workflow/protocol.h"

namespace firstsweep {

struct FeaturesRequest {
  std::vector<std::filesystem::path> images;
  std::filesystem::path prototypes;
  HmaxOptions hmax;
  // C2, as .npy, .tsv or .mat. Beside it go NAME_rows.tsv and NAME_provenance.json.
  std::filesystem::path out;
  // If given: a folder for each image's C1, and a table of where each prototype matched best.
  std::filesystem::path c1;
  std::filesystem::path matches;
};

// Memory does not grow with the number of images. Returns a summary for the user.
std::string ComputeFeatures(const FeaturesRequest& request, const Invocation& invocation);

// The [hmax] of any protocol file; the defaults for an empty path.
[[nodiscard]] HmaxOptions LoadHmaxOptions(const std::filesystem::path& protocol);

}  // namespace firstsweep
