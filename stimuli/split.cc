#include "stimuli/split.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>
#include <unordered_map>

#include "study/error.h"

namespace firstsweep {
namespace {

using ClassCounts = std::map<std::string, double>;

// A random number for each image, which those that must stay together share.
std::vector<std::uint64_t> ClusterLots(std::span<const SourceImage> images,
                                       const std::vector<std::size_t>& shuffled,
                                       const std::vector<std::uint64_t>& lots, Seed seed) {
  boost::disjoint_sets_with_storage<> sets(images.size());
  for (const auto tie : {&SourceImage::sha256, &SourceImage::group}) {
    std::unordered_map<std::string_view, std::size_t> first_with;
    for (std::size_t i = 0; i < images.size(); ++i) {
      const std::string& key = images[i].*tie;
      if (!key.empty()) sets.union_set(i, first_with.try_emplace(key, i).first->second);
    }
  }
  std::vector<std::optional<std::uint64_t>> of_root(images.size());
  std::vector<std::uint64_t> shared(images.size());
  for (const std::size_t i : shuffled) {
    std::optional<std::uint64_t>& lot = of_root[sets.find_set(i)];
    // A fresh lot, or large clusters would tend to come first.
    if (!lot) lot = seed.Derive(lots[i]).value;
    shared[i] = *lot;
  }
  return shared;
}

// Calls `take` with the images of each cluster that must stay together, in random order.
void ForEachCluster(std::span<const SourceImage> images, Seed seed,
                    const std::function<void(std::span<const std::size_t>)>& take) {
  std::vector<std::uint64_t> lots(images.size());
  std::ranges::transform(images, lots.begin(), [&](const SourceImage& image) {
    return seed.Derive(image.label).Derive(image.name).value;
  });
  std::vector<std::size_t> order(images.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return lots[i]; });
  const std::vector<std::uint64_t> shared = ClusterLots(images, order, lots, seed);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return shared[i]; });
  for (auto first = order.begin(), end = first; first != order.end(); first = end) {
    while (end != order.end() && shared[*end] == shared[*first]) ++end;
    take({first, end});
  }
}

}  // namespace

Split SplitImages(std::span<const SourceImage> images, const std::vector<PartSize>& parts,
                  Seed seed) {
  Split split(parts.size());
  std::vector<ClassCounts> held(parts.size());
  const auto give = [&](std::size_t part, std::size_t image) {
    split[part].push_back(image);
    ++held[part][images[image].label];
  };
  const auto needs = [&](std::size_t part, std::size_t image) {
    const auto wanted = parts[part].counts.find(images[image].label);
    return wanted != parts[part].counts.end() &&
           held[part][wanted->first] < static_cast<double>(wanted->second);
  };

  ForEachCluster(images, seed, [&](std::span<const std::size_t> cluster) {
    std::optional<std::size_t> emptiest;
    const auto fullness = [&](std::size_t part) {
      return (held[part][images[cluster[0]].label] + 0.5) / parts[part].share;
    };
    std::size_t part = 0;
    for (; part < parts.size(); ++part) {
      if (std::ranges::any_of(cluster, [&](std::size_t image) { return needs(part, image); })) {
        break;
      }
      if (parts[part].counts.empty() && (!emptiest || fullness(part) < fullness(*emptiest))) {
        emptiest = part;
      }
    }
    for (const std::size_t image : cluster) {
      if (part == parts.size() ? emptiest.has_value() : needs(part, image)) {
        give(part == parts.size() ? *emptiest : part, image);
      }
    }
  });

  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const auto& [label, count] : parts[part].counts) {
      if (held[part][label] >= static_cast<double>(count)) continue;
      throw InputError(fmt::format(
          "There are too few '{}' images: one part of the split needs {}, and of all {} only {} "
          "are left for it, since identical files and groups stay together. Ask for fewer, or add "
          "more.",
          label, count, std::ranges::count(images, label, &SourceImage::label), held[part][label]));
    }
    Random(seed.Derive(part)).Shuffle(split[part]);
  }
  return split;
}

}  // namespace firstsweep
