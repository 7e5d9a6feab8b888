#include "workflow/replication/stability.h"

#include <opencv2/core.hpp>

#include "model/learning/sampling.h"

namespace firstsweep {
namespace {

constexpr std::size_t kImagesInAStep = 2;
constexpr std::size_t kStabilityImages = 40;
constexpr int kProbesInAStep = 10;

double MeanNearestDistance(const PrototypeSet& probes, const PrototypeSet& pool) {
  double sum = 0;
  for (const Prototype& probe : probes) {
    double nearest = HUGE_VAL;
    for (const Prototype& prototype : pool) {
      nearest = std::min(nearest, cv::norm(probe.values, prototype.values, cv::NORM_L2SQR));
    }
    sum += nearest;
  }
  return sum / static_cast<double>(probes.size());
}

}  // namespace

std::vector<RunRecord> MeasureStability(std::span<const ModelSpec> models,
                                        std::span<const RunRecord> blanks, const Examples& targets,
                                        Seed seed) {
  std::vector<RunRecord> records;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const HmaxOptions& hmax = models[i].hmax;
    RunRecord art = blanks[i];
    RunRecord random = art;
    random.model = random.method = NameOf(kMethodNames, Method::kRandom);
    ArtPool pool(models[i].art, hmax, seed.Derive("art"));
    PrototypeSet sampled;
    PrototypeSet probes;
    for (std::size_t seen = kImagesInAStep; seen <= std::min(targets.size(), kStabilityImages);
         seen += kImagesInAStep) {
      const Examples recent(targets.begin() + (seen - kImagesInAStep), targets.begin() + seen);
      const auto sample = [&](std::size_t count, const char* purpose, PrototypeSet& into) {
        std::ranges::move(SamplePrototypes(recent, count, hmax, seed.Derive(purpose).Derive(seen)),
                          std::back_inserter(into));
      };
      for (const Example& target : recent) pool.Learn(target);
      sample(pool.Prototypes().size() - sampled.size(), "pool", sampled);
      if (!probes.empty()) {
        art.curve.push_back({1.0 * seen, MeanNearestDistance(probes, pool.Prototypes())});
        random.curve.push_back({1.0 * seen, MeanNearestDistance(probes, sampled)});
      }
      sample(kProbesInAStep, "probes", probes);
    }
    records.insert(records.end(), {art, random});
  }
  return records;
}

}  // namespace firstsweep
