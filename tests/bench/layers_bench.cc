// The time of each HMAX layer on one thread, and of the corners that could be slow.
#include <benchmark/benchmark.h>

#include "model/hmax/c2.h"
#include "stimuli/generated.h"

namespace firstsweep {
namespace {

C1Pyramid BenchPyramid(int width, std::uint64_t seed) {
  return C1Layer().Compute(GeneratePicture(true, {width, 140}, Seed{seed}));
}

PrototypeSet BenchPrototypes(int count, const std::vector<int>& sizes) {
  const C1Band band = BenchPyramid(200, 1)[1];
  Random random(Seed{2});
  PrototypeSet prototypes;
  for (int i = 0; i < count; ++i) {
    const int size = sizes[i % sizes.size()];
    prototypes.push_back(CutPrototype(band, size, random.Below(band.rows - size),
                                      random.Below(band.columns - size)));
  }
  return prototypes;
}

void S1AndC1(benchmark::State& state) {
  const cv::Mat picture = GeneratePicture(true, cv::Size(state.range(0), 140), Seed{3});
  const C1Layer layer;
  while (state.KeepRunning()) benchmark::DoNotOptimize(layer.Compute(picture));
}

// A size of 0 stands for equal numbers of 4, 8, 12 and 16.
void S2AndC2(benchmark::State& state) {
  const C1Pyramid c1 = BenchPyramid(state.range(0), 3);
  const int size = state.range(2);
  const C2Layer layer(
      BenchPrototypes(state.range(1), size == 0 ? HmaxOptions().patch_sizes : std::vector{size}));
  while (state.KeepRunning()) benchmark::DoNotOptimize(layer.Compute(c1));
}

void Locate(benchmark::State& state) {
  const C1Pyramid c1 = BenchPyramid(200, 3);
  const C2Layer layer(BenchPrototypes(1000, HmaxOptions().patch_sizes));
  while (state.KeepRunning()) benchmark::DoNotOptimize(layer.Locate(c1));
}

void Add1000OneAtATime(benchmark::State& state) {
  const PrototypeSet prototypes = BenchPrototypes(1000, HmaxOptions().patch_sizes);
  while (state.KeepRunning()) {
    C2Layer layer;
    for (const Prototype& prototype : prototypes) layer.Add({&prototype, 1});
  }
}

BENCHMARK(S1AndC1)->ArgName("width")->Arg(200)->Arg(1000)->Unit(benchmark::kMillisecond);
BENCHMARK(S2AndC2)
    ->ArgNames({"width", "prototypes", "size"})
    ->ArgsProduct({{200}, {9, 1000, 5000}, {0}})
    ->ArgsProduct({{200}, {250}, {4, 8, 12, 16, 20, 24}})
    ->Args({1000, 1000, 0})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(Locate)->Unit(benchmark::kMillisecond);
BENCHMARK(Add1000OneAtATime)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace firstsweep

BENCHMARK_MAIN();
