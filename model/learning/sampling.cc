#include "model/learning/sampling.h"

#include <fmt/format.h>

#include <algorithm>

namespace firstsweep {

// The last offset that fits is never drawn, which keeps a band's empty last row and column out.
std::optional<Prototype> CutAtRandom(const Example& example, int size, const HmaxOptions& options,
                                     Random& random) {
  const C1Band& band = example.encoding->c1[options.patch_band - 1];
  if (std::min(band.rows, band.columns) < size) return std::nullopt;
  const int row = static_cast<int>(random.Uniform() * (band.rows - size));
  const int column = static_cast<int>(random.Uniform() * (band.columns - size));
  Prototype prototype = CutPrototype(band, size, row, column);
  prototype.image = example.Name();
  return prototype;
}

void RequireRoomForPatches(const Examples& targets, const HmaxOptions& options) {
  Random random(Seed{});
  const int size = options.patch_sizes.back();
  if (std::ranges::any_of(targets, [&](const Example& example) {
        return CutAtRandom(example, size, options, random).has_value();
      })) {
    return;
  }
  throw InputError(fmt::format(
      "None of the {} training targets has room for a patch of size {}, which needs {} pixels each "
      "way at the model's height. Use wider images, or smaller patch_sizes.",
      targets.size(), size, options.pool_steps[options.patch_band - 1] * (size - 1) + 1));
}

PrototypeSet SamplePrototypes(const Examples& targets, int count, const HmaxOptions& options,
                              Seed seed) {
  RequireRoomForPatches(targets, options);
  Random random(seed);
  PrototypeSet prototypes;
  while (std::ssize(prototypes) < count) {
    const Example& source = targets[random.Below(targets.size())];
    for (auto size = options.patch_sizes.rbegin(); size != options.patch_sizes.rend(); ++size) {
      std::optional<Prototype> prototype = CutAtRandom(source, *size, options, random);
      while (!prototype) {
        prototype = CutAtRandom(targets[random.Below(targets.size())], *size, options, random);
      }
      prototypes.push_back(*std::move(prototype));
    }
  }
  prototypes.resize(count);
  return prototypes;
}

}  // namespace firstsweep
