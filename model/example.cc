#include "model/example.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/error.h"

namespace firstsweep {

std::vector<Examples> SplitExamples(const Examples& examples, const std::vector<PartSize>& parts,
                                    Seed seed) {
  std::vector<SourceImage> images(examples.size());
  std::ranges::transform(examples, images.begin(), &Example::image);
  std::vector<Examples> split;
  for (const std::vector<std::size_t>& indices : SplitImages(images, parts, seed)) {
    Examples& part = split.emplace_back();
    for (const std::size_t index : indices) part.push_back(examples[index]);
    const auto targets = std::ranges::count(part, true, &Example::is_target);
    if (targets > 0 && targets < std::ssize(part)) continue;
    throw InputError(
        fmt::format("{} images cannot be split into {} parts that each hold both classes, since "
                    "identical files and groups stay together. Use more images, or more groups.",
                    examples.size(), parts.size()));
  }
  return split;
}

Examples TargetsOf(Examples examples) {
  std::erase_if(examples, [](const Example& example) { return !example.is_target; });
  return examples;
}

}  // namespace firstsweep
