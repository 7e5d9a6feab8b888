#include "stimuli/split.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "study/error.h"

namespace firstsweep {
namespace {

using Cluster = std::vector<std::size_t>;
using ClassCounts = std::map<std::string, double>;

// Images that must stay together, in random order.
std::vector<Cluster> ShuffledClusters(std::span<const SourceImage> images, Seed seed) {
  boost::disjoint_sets_with_storage<> sets(images.size());
  std::map<std::string, std::size_t> first_with;
  std::vector<std::uint64_t> lots(images.size());
  for (std::size_t i = 0; i < images.size(); ++i) {
    const SourceImage& image = images[i];
    lots[i] = seed.Derive(image.label).Derive(image.name).value;
    for (const std::string& tie : {"#" + image.sha256, "@" + image.group}) {
      if (tie.size() > 1) sets.union_set(i, first_with.try_emplace(tie, i).first->second);
    }
  }
  std::vector<std::size_t> order(images.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return lots[i]; });
  std::map<std::size_t, Cluster> by_root;
  for (const std::size_t i : order) by_root[sets.find_set(i)].push_back(i);
  std::vector<Cluster> clusters;
  clusters.reserve(by_root.size());
  for (auto& entry : by_root) clusters.push_back(std::move(entry.second));
  // A fresh lot, or large clusters would tend to come first.
  std::ranges::sort(clusters, {},
                    [&](const Cluster& cluster) { return seed.Derive(lots[cluster[0]]).value; });
  return clusters;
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

  for (const Cluster& cluster : ShuffledClusters(images, seed)) {
    std::optional<std::size_t> emptiest;
    const auto fullness = [&](std::size_t part) {
      return (held[part][images[cluster[0]].label] + 0.5) / parts[part].share;
    };
    std::size_t part = 0;
    for (; part < parts.size(); ++part) {
      if (std::ranges::any_of(cluster, [&](std::size_t image) { return needs(part, image); }))
        break;
      if (parts[part].counts.empty() && (!emptiest || fullness(part) < fullness(*emptiest))) {
        emptiest = part;
      }
    }
    for (const std::size_t image : cluster) {
      if (part == parts.size() ? emptiest.has_value() : needs(part, image)) {
        give(part == parts.size() ? *emptiest : part, image);
      }
    }
  }

  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const auto& [label, count] : parts[part].counts) {
      if (held[part][label] >= static_cast<double>(count)) continue;
      throw InputError(fmt::format(
          "There are too few '{}' images: one part of the split needs {}, and of all {} only {} "
          "are "
          "left for it, since identical files and groups stay together. Ask for fewer, or add "
          "more.",
          label, count, std::ranges::count(images, label, &SourceImage::label), held[part][label]));
    }
    Random(seed.Derive(part)).Shuffle(split[part]);
  }
  return split;
}

}  // namespace firstsweep
