#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "stimuli/image_set.h"
#include "study/seed.h"

namespace firstsweep {

// The size of one part of a split.
struct PartSize {
  // Exactly this many images of each class, by label.
  std::map<std::string, std::size_t> counts;
  // Without `counts`: a weight. Such parts divide, class by class, all that the others leave.
  double share = 1.0;
};

// For each part, indices into the images, in random order: any prefix is a random sample.
using Split = std::vector<std::vector<std::size_t>>;

// Images with the same `sha256` or `group` never fall into different parts, whatever their class.
// Where a group is larger than a counted part needs, its surplus goes unused. The result depends
// on the seed, labels, names and those ties, and neither on pixels nor on the order of `images`.
// Too few images is an InputError.
//
// Halves are `{{}, {}}` and thirds `{{}, {}, {}}`; 40 and 50 to train on and the rest to test is
// `{{.counts = {{"face", 40}, {"other", 50}}}, {}}`.
[[nodiscard]] Split SplitImages(std::span<const SourceImage> images,
                                const std::vector<PartSize>& parts, Seed seed);

}  // namespace firstsweep
