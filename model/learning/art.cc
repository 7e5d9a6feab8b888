#include "model/learning/art.h"

#include <algorithm>
#include <map>

#include "model/learning/sampling.h"

namespace firstsweep {
namespace {

constexpr int kVigilanceHalvings = 7;

// Stops as soon as the pool is larger than `limit`.
PrototypeSet GrowPool(const Examples& targets, const ArtOptions& options, const HmaxOptions& hmax,
                      Seed seed, std::size_t limit, const Progress& progress = {}) {
  ArtPool pool(options, hmax, seed);
  ProgressCounter counter(progress, "Learning by resonance", targets.size());
  for (const Example& target : targets) {
    if (pool.Prototypes().size() <= limit) pool.Learn(target);
    counter.Advance();
  }
  return pool.Ranked();
}

}  // namespace

void ArtOptions::Check() const {
  RequireOption(vigilance > 0 && vigilance <= 1, "vigilance", "must be above 0 and at most 1");
  RequireWithin(best_matches, 1, 100, "best_matches");
}

ArtPool::ArtPool(ArtOptions options, HmaxOptions hmax, Seed seed, const PrototypeSet& learned)
    : options_(options), hmax_(std::move(hmax)), seed_(seed), layer_(learned) {
  for (const Prototype& prototype : learned) counts_.push_back(prototype.count);
}

void ArtPool::Learn(const Example& target) {
  const std::vector<float> distances = layer_.Compute(target.encoding->c1);
  PrototypeSet fresh;
  for (const int size : hmax_.patch_sizes) {
    std::multimap<double, std::size_t, std::greater<>> resonant;
    for (std::size_t i = 0; i < distances.size(); ++i) {
      if (Prototypes()[i].size != size) continue;
      const double match = 1 - distances[i] / Prototypes()[i].SquaredNorm();
      if (match >= options_.vigilance) resonant.emplace(match, i);
    }
    Random random(seed_.Derive(target.Name()).Derive(size));
    auto next = resonant.begin();
    for (int place = 0; place < options_.best_matches; ++place) {
      if (next != resonant.end()) {
        ++counts_[next++->second];
      } else if (auto prototype = CutAtRandom(target, size, hmax_, random)) {
        fresh.push_back(*std::move(prototype));
      }
    }
  }
  layer_.Add(fresh);
  counts_.resize(Prototypes().size(), 1);
}

PrototypeSet ArtPool::Ranked() const {
  PrototypeSet by_count = Prototypes();
  for (std::size_t i = 0; i < by_count.size(); ++i) by_count[i].count = counts_[i];
  std::ranges::stable_sort(by_count, std::greater<>(), &Prototype::count);
  std::map<int, int> taken;
  std::map<std::pair<int, int>, Prototype*> in_turn;
  for (Prototype& prototype : by_count) {
    in_turn[{taken[prototype.size]++, -prototype.size}] = &prototype;
  }
  PrototypeSet ranked;
  for (const auto& entry : in_turn) ranked.push_back(std::move(*entry.second));
  return ranked;
}

PrototypeSet LearnByResonance(const Examples& targets, const ArtOptions& options,
                              std::optional<int> features, const HmaxOptions& hmax, Seed seed,
                              const Progress& progress) {
  RequireRoomForPatches(targets, hmax);
  if (options.budget == ArtBudget::kRanked) {
    return GrowPool(targets, options, hmax, seed, SIZE_MAX, progress);
  }

  // One match for each size, or the first image alone would overrun a small budget.
  ArtOptions trial{.vigilance = 0, .best_matches = 1};
  const auto budget = static_cast<std::size_t>(features.value());
  PrototypeSet nearest;
  double step = 0.5;
  for (int halving = 0; halving < kVigilanceHalvings && nearest.size() != budget; ++halving) {
    trial.vigilance += step;
    PrototypeSet pool = GrowPool(targets, trial, hmax, seed, budget);
    if (pool.size() > budget) trial.vigilance -= step;
    if (pool.size() <= budget || nearest.empty()) nearest = std::move(pool);
    step /= 2;
  }
  return nearest;
}

}  // namespace firstsweep
