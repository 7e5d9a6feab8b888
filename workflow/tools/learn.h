#pragma once

#include <filesystem>
#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

// What `learn` and `evaluate` share.
struct LearningRequest {
  ModelSpec model;
  std::filesystem::path targets;
  std::filesystem::path distractors;
  // A table of files and groups.
  std::filesystem::path groups;
  std::filesystem::path out;
  Seed seed;
};

// Learns from all the images, and writes a prototype folder. With distractors it also holds a
// classifier. `earlier` is an ART pool to go on from, or empty. Returns a summary for the user.
std::string LearnPrototypes(const LearningRequest& request, const std::filesystem::path& earlier,
                            const Invocation& invocation);

}  // namespace firstsweep
