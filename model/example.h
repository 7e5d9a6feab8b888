#pragma once

#include <memory>
#include <vector>

#include "model/hmax/c1.h"
#include "stimuli/split.h"

namespace firstsweep {

// What no training changes, and so all runs on a picture share.
struct Encoding {
  // For models with prototypes.
  C1Pyramid c1;
  // For the others.
  std::vector<float> features;
};

struct Example {
  SourceImage image;
  bool is_target = false;
  std::shared_ptr<const Encoding> encoding;

  // Unique among both classes.
  [[nodiscard]] std::string Name() const { return image.label + "/" + image.name; }
};

using Examples = std::vector<Example>;

// By SplitImages.
[[nodiscard]] std::vector<Examples> SplitExamples(const Examples& examples,
                                                  const std::vector<PartSize>& parts, Seed seed);
[[nodiscard]] Examples TargetsOf(Examples examples);

}  // namespace firstsweep
