// Two tiles travel as the real and imaginary parts of one complex tile. Patches are real, so half
// of a patch's spectrum serves both a frequency and its mirror, for which the tile's spectrum is
// stored conjugated. The inverse transform ends in the maximum; no S2 map is ever stored.
#include "model/hmax/s2_kernel.h"

#include <algorithm>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/hmax/s2_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "model/hmax/fft-inl.h"

#define FIRSTSWEEP_INLINE __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace firstsweep::HWY_NAMESPACE {
namespace {

constexpr int kHalfSide = kTileSide / 2;
constexpr int kComplexFloats = 2 * kLanes;
// One more than a tile's side, or a column would fall into a single set of the cache.
constexpr int kRowFloats = (kTileSide + 1) * kComplexFloats;
constexpr int kPlaneFloats = (kTileSide + 1) * kRowFloats;
// So many pairs of tiles stay in the second-level cache beside a group's spectra.
constexpr int kPairsAtOnce = 12;
// Lanes take orientations in runs of this many.
constexpr int kRun = kLanes < 4 ? kLanes : 4;

HWY_INLINE Complex LoadComplex(const float* at) {
  return {hn::Load(Floats(), at), hn::Load(Floats(), at + kLanes)};
}

HWY_INLINE void StoreComplex(Complex value, float* at) {
  hn::Store(value.re, Floats(), at);
  hn::Store(value.im, Floats(), at + kLanes);
}

// Kept for each thread, since fresh memory costs page faults on every image.
float* Scratch(std::size_t floats) {
  thread_local hwy::AlignedFreeUniquePtr<float[]> memory;
  thread_local std::size_t size = 0;
  if (floats > size) memory = hwy::AllocateAligned<float>(size = floats);
  return memory.get();
}

// In place, with a positive exponent.
HWY_NOINLINE void TransformPlane(float* plane) {
  for (int line = 0; line < 2 * kTileSide; ++line) {
    const bool across = line < kTileSide;
    float* start = plane + line % kTileSide * (across ? kRowFloats : kComplexFloats);
    const std::ptrdiff_t step = across ? kComplexFloats : kRowFloats;
    Transform32(
        [&](int first, Complex* four) FIRSTSWEEP_INLINE {
#pragma GCC unroll 4
          for (int j = 0; j < 4; ++j) four[j] = LoadComplex(start + (first + 8 * j) * step);
        },
        [&](int k, Complex value) FIRSTSWEEP_INLINE { StoreComplex(value, start + k * step); });
  }
}

// Spectra are stored a column at a time, each in the order in which Transform32 reads it.
constexpr int ReadingOrder(int k) { return k % 8 * 4 + k / 8; }

// Writes [pair][four orientations][column][row][re, im][4]. Column 32 - x holds, conjugated, the
// frequencies that mirror those of column x.
void TransformTiles(const Tiler& tiler, std::span<const Tile> tiles, int stride, float* plane,
                    float* spectra) {
  const int channels = static_cast<int>(tiles.size()) / 2 * stride;
  for (int first = 0; first < channels; first += kLanes) {
    const int lanes = std::min(kLanes, channels - first);
    std::fill_n(plane, kPlaneFloats, 0.0F);
    for (int lane = 0; lane < lanes; lane += kRun) {
      for (int line = 0; line < 2 * kTileSide; ++line) {
        const TileRow& row = tiles[(first + lane) / stride * 2 + line % 2][line / 2];
        const C1Band& band = tiler.Band(row);
        if (row.row < 0 || row.row >= band.rows) continue;
        const float* from = band.Cell(row.row, 0) + (first + lane) % stride;
        float* to = plane + line / 2 * kRowFloats + line % 2 * kLanes + lane;
        const int end = std::min(kTileSide, band.columns - row.first_column);
        for (int x = std::max(0, -row.first_column); x < end; ++x) {
          std::memcpy(to + x * kComplexFloats, from + (row.first_column + x) * stride,
                      kRun * sizeof(float));
        }
      }
    }
    TransformPlane(plane);
    const hn::CappedTag<float, kRun> run;
    for (int x = 0; x < kTileSide; ++x) {
      const bool mirrored = x > kHalfSide;
      const auto sign = hn::Set(run, mirrored ? -1.0F : 1.0F);
      for (int y = 0; y < kTileSide; ++y) {
        const float* from =
            plane + (mirrored ? y : -y & 31) * kRowFloats + (-x & 31) * kComplexFloats;
        for (int lane = 0; lane < lanes; lane += kRun) {
          const int channel = first + lane;
          float* to = spectra + ((channel / 4 * kTileSide + x) * kTileSide + ReadingOrder(y)) * 8;
          hn::Store(hn::Load(run, from + lane), run, to + channel % 4);
          hn::Store(hn::Load(run, from + kLanes + lane) * sign, run, to + 4 + channel % 4);
        }
      }
    }
  }
}

// Multiplies one column of both spectra, sums over orientations, and transforms it back.
template <bool kOneFour>
HWY_NOINLINE void CorrelateColumn(const float* HWY_RESTRICT tile, const float* HWY_RESTRICT patch,
                                  int fours, float* HWY_RESTRICT out) {
  const Floats d;
  Transform32(
      [&](int first, Complex* four) FIRSTSWEEP_INLINE {
        for (int block = 0; block == 0 || (!kOneFour && block < fours); ++block) {
          const float* z = tile + block * kTileArea * 8 + first * 32;
          const float* p =
              patch + (block * (kHalfSide + 1) * kTileSide + first * 4) * 4 * kComplexFloats;
#pragma GCC unroll 4
          for (int o = 0; o < 4; ++o) {
#pragma GCC unroll 4
            for (int j = 0; j < 4; ++j) {
              const Complex weight = LoadComplex(p + (4 * j + o) * kComplexFloats);
              const Vec re = hn::Set(d, z[8 * j + o]);
              const Vec im = hn::Set(d, z[8 * j + 4 + o]);
              const bool fresh = o == 0 && block == 0;
              four[j].re = fresh ? re * weight.re : hn::MulAdd(re, weight.re, four[j].re);
              four[j].im = fresh ? re * weight.im : hn::MulAdd(re, weight.im, four[j].im);
              four[j].re = hn::NegMulAdd(im, weight.im, four[j].re);
              four[j].im = hn::MulAdd(im, weight.re, four[j].im);
            }
          }
        }
      },
      [&](int y, Complex value)
          FIRSTSWEEP_INLINE { StoreComplex(value, out + y * kComplexFloats); });
}

// Transforms one row back, and gives `take(x, score)` the scores of both tiles' windows.
template <typename Take>
HWY_INLINE void ScoreRow(const float* HWY_RESTRICT row, const float* HWY_RESTRICT half_energies,
                         const Take& take) {
  Transform32(
      [&](int first, Complex* four) FIRSTSWEEP_INLINE {
#pragma GCC unroll 4
        for (int j = 0; j < 4; ++j) {
          four[j] = LoadComplex(row + (first + 8 * j) * kRowFloats);
          if (first + 8 * j > kHalfSide) four[j].im = hn::Zero(Floats()) - four[j].im;
        }
      },
      [&](int x, Complex dot) FIRSTSWEEP_INLINE {
        take(x, Complex{dot.re - hn::Set(Floats(), half_energies[2 * x]),
                        dot.im - hn::Set(Floats(), half_energies[2 * x + 1])});
      });
}

HWY_NOINLINE void KeepBestOfRow(const float* row, const float* half_energies, float* best) {
  const Vec before = hn::Load(Floats(), best);
  Vec most[2] = {before, before};
  ScoreRow(row, half_energies, [&](int x, Complex score) FIRSTSWEEP_INLINE {
    most[x / kHalfSide] = hn::Max(most[x / kHalfSide], hn::Max(score.re, score.im));
  });
  hn::Store(hn::Max(most[0], most[1]), Floats(), best);
}

// `best` holds the scores, then the places; floats count exactly up to 16 million.
HWY_NOINLINE void LocateBestOfRow(const float* row, const float* half_energies, int first_place,
                                  float* best) {
  Complex scores[kTileSide];
  ScoreRow(row, half_energies, [&](int x, Complex score) FIRSTSWEEP_INLINE { scores[x] = score; });
  Complex found = LoadComplex(best);
  for (int i = 0; i < 2 * kTileSide; ++i) {
    const Vec score = i % 2 == 0 ? scores[i / 2].re : scores[i / 2].im;
    const int offset = i % 2 * kTileArea + i / 2;
    const Vec place = hn::Set(Floats(), static_cast<float>(first_place + offset));
    found = {hn::Max(found.re, score), hn::IfThenElse(score > found.re, place, found.im)};
  }
  StoreComplex(found, best);
}

}  // namespace

int LaneCountKernel() { return kLanes; }

// Writes [four orientations][column 0..16][row][orientation][re, im][lane].
void TransformPatchesKernel(std::span<const Prototype* const> group, PatchSpectra& spectra) {
  const int n = group[0]->size;
  const int stride = C1Band{.orientations = group[0]->Orientations()}.Stride();
  spectra = hwy::AllocateAligned<float>(stride * (kHalfSide + 1) * kTileSide * kComplexFloats);
  float* plane = Scratch(kPlaneFloats);
  for (int o = 0; o < stride; ++o) {
    std::fill_n(plane, kPlaneFloats, 0.0F);
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      for (int i = 0; o < group[lane]->Orientations() && i < n * n; ++i) {
        plane[i / n * kRowFloats + i % n * kComplexFloats + lane] =
            group[lane]->values[o * n * n + i] / kTileArea;
      }
    }
    TransformPlane(plane);
    for (int x = 0; x <= kHalfSide; ++x) {
      for (int y = 0; y < kTileSide; ++y) {
        const int point = (o / 4 * (kHalfSide + 1) + x) * kTileSide + ReadingOrder(y);
        StoreComplex(LoadComplex(plane + y * kRowFloats + x * kComplexFloats),
                     &spectra[(4 * point + o % 4) * kComplexFloats]);
      }
    }
  }
}

void SearchTilesKernel(const Tiler& tiler, std::span<const Tile> tiles, int patch_size,
                       std::span<const PatchSpectra> groups, bool locate,
                       std::vector<BestWindow>& windows) {
  const int stride = tiler.Band(TileRow()).Stride();
  const int pair_floats = 2 * kTileArea * stride;
  float* plane = Scratch(kPlaneFloats + kPairsAtOnce * (pair_floats + 2 * kTileArea) +
                         groups.size() * kComplexFloats);
  float* spectra = plane + kPlaneFloats;
  float* energies = spectra + kPairsAtOnce * pair_floats;
  float* best = energies + kPairsAtOnce * 2 * kTileArea;
  std::fill_n(best, groups.size() * kComplexFloats, std::numeric_limits<float>::lowest());
  const auto correlate = stride == 4 ? CorrelateColumn<true> : CorrelateColumn<false>;

  for (int first = 0; first < std::ssize(tiles); first += 2 * kPairsAtOnce) {
    const auto batch = tiles.subspan(first, std::min<int>(2 * kPairsAtOnce, tiles.size() - first));
    TransformTiles(tiler, batch, stride, plane, spectra);
    for (std::size_t tile = 0; tile < batch.size(); ++tile) {
      for (int y = 0; y < kTileSide; ++y) {
        tiler.HalfEnergies(batch[tile][y], patch_size,
                           energies + (tile / 2 * kTileSide + y) * 2 * kTileSide + tile % 2);
      }
    }
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (int pair = 0; 2 * pair < std::ssize(batch); ++pair) {
        // In the order 0, 1, 31, 2, 30 ... 16, so that a column of the patches is fetched once.
        for (int turn = 1; turn <= kTileSide; ++turn) {
          const int x = turn % 2 == 0 ? turn / 2 : -(turn / 2) & 31;
          correlate(spectra + pair * pair_floats + x * kTileSide * 8,
                    &groups[group][turn / 2 * kTileSide * 4 * kComplexFloats], stride / 4,
                    plane + x * kRowFloats);
        }
        for (int y = 0; y < kTileSide; ++y) {
          if (batch[2 * pair][y].windows + batch[2 * pair + 1][y].windows == 0) continue;
          const float* half_energies = energies + (pair * kTileSide + y) * 2 * kTileSide;
          if (locate) {
            LocateBestOfRow(plane + y * kComplexFloats, half_energies,
                            (first + 2 * pair) * kTileArea + y * kTileSide,
                            best + group * kComplexFloats);
          } else {
            KeepBestOfRow(plane + y * kComplexFloats, half_energies, best + group * kComplexFloats);
          }
        }
      }
    }
  }
  for (std::size_t i = 0; i < groups.size() * kLanes; ++i) {
    const float* lane = best + i / kLanes * kComplexFloats + i % kLanes;
    windows.push_back({lane[0], locate ? static_cast<int>(lane[kLanes]) : 0});
  }
}

}  // namespace firstsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firstsweep {

HWY_EXPORT(LaneCountKernel);
HWY_EXPORT(TransformPatchesKernel);
HWY_EXPORT(SearchTilesKernel);

int LaneCount() { return HWY_DYNAMIC_DISPATCH(LaneCountKernel)(); }

PatchSpectra TransformPatches(std::span<const Prototype* const> group) {
  PatchSpectra spectra;
  HWY_DYNAMIC_DISPATCH(TransformPatchesKernel)(group, spectra);
  return spectra;
}

std::vector<BestWindow> SearchTiles(const Tiler& tiler, std::span<const Tile> tiles, int patch_size,
                                    std::span<const PatchSpectra> groups, bool locate) {
  std::vector<BestWindow> windows;
  HWY_DYNAMIC_DISPATCH(SearchTilesKernel)(tiler, tiles, patch_size, groups, locate, windows);
  return windows;
}

}  // namespace firstsweep
#endif
