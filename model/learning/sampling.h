#pragma once

#include <optional>

#include "model/example.h"
#include "model/hmax/prototype.h"
#include "study/seed.h"

namespace firstsweep {

// From a random place in the band that `options` names. Nothing if the image is too small for it.
[[nodiscard]] std::optional<Prototype> CutAtRandom(const Example& example, int size,
                                                   const HmaxOptions& options, Random& random);

// An InputError unless each patch size fits at least one of `targets`.
void RequireRoomForPatches(const Examples& targets, const HmaxOptions& options);

// Each round takes a patch of every size from one image, as Serre et al. 2007 did, the largest
// first. With one seed, a smaller `count` gives the start of a larger one's list.
[[nodiscard]] PrototypeSet SamplePrototypes(const Examples& targets, int count,
                                            const HmaxOptions& options, Seed seed);

}  // namespace firstsweep
