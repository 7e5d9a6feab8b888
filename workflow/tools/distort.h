#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stimuli/matching.h"
#include "workflow/protocol.h"

namespace firstsweep {

struct DistortRequest {
  std::vector<std::filesystem::path> images;
  std::filesystem::path out;
  // Applied in this order: cropping, matching, the recipe.
  cv::Size size;
  std::vector<MatchKind> match;
  int match_rounds = 1;
  Recipe recipe;
  MaskRecipe mask{MaskKind::kNone};
  Seed seed;
};

// Writes a grey PNG for each image, any masks, manifest.tsv and checks/. Returns a summary.
std::string DistortImages(const DistortRequest& request, const Invocation& invocation);

}  // namespace firstsweep
