#include "model/hmax/s1_kernel.h"

#include <algorithm>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/hmax/s1_kernel.cc"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace firstsweep::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Vec = hn::Vec<Floats>;
constexpr int kLanes = hn::MaxLanes(Floats());
// Both sizes of a band are summed at once where there are 32 registers.
constexpr int kSizesAtOnce = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 ? 2 : 1;

// The picture with room around it, so that no load needs a test.
struct PaddedPicture {
  int margin;
  int stride;
  // A pixel, plus 65536 times the one below it: two rows are folded with each integer addition.
  std::vector<std::int32_t> pairs;
  // Summed-area tables of the greys and their squares. They may wrap; a window's sum does not.
  std::vector<std::uint32_t> sums;
  std::vector<std::uint32_t> squares;

  PaddedPicture(const cv::Mat1b& grey, int radius)
      : margin(radius + kLanes + 2),
        stride(grey.cols + 2 * margin),
        pairs(static_cast<std::size_t>(stride) * (grey.rows + 2 * margin)),
        sums(pairs.size()),
        squares(pairs.size()) {
    for (int y = 0; y < grey.rows; ++y) {
      const std::uint8_t* row = grey[y];
      std::uint32_t sum = 0;
      std::uint32_t square = 0;
      for (int x = 0, at = At(y, 0); x < grey.cols; ++x, ++at) {
        pairs[at] = row[x];
        pairs[at - stride] += row[x] << 16;
        sums[at] = sums[at - stride] + (sum += row[x]);
        squares[at] = squares[at - stride] + (square += row[x] * row[x]);
      }
    }
  }

  [[nodiscard]] int At(int y, int x) const { return (y + margin) * stride + x + margin; }

  [[nodiscard]] Vec WindowSum(const std::vector<std::uint32_t>& table, int at, int radius) const {
    const auto corner = [&](int y, int x) {
      return hn::LoadU(hn::RebindToUnsigned<Floats>(), &table[at + y * stride + x]);
    };
    const int before = -radius - 1;
    return hn::ConvertTo(Floats(),
                         hn::BitCast(Ints(), corner(radius, radius) - corner(radius, before) -
                                                 corner(before, radius) + corner(before, before)));
  }
};

// Writes [point][fold][row][lane]. The upper row comes out 65536 times too large.
template <int kFolds>
HWY_NOINLINE void FoldPixels(const std::int32_t* centre, const std::ptrdiff_t* offsets, int count,
                             float* HWY_RESTRICT folds) {
  const auto mirrored = [&](std::ptrdiff_t offset) {
    return hn::LoadU(Ints(), centre + offset) + hn::LoadU(Ints(), centre - offset);
  };
  const auto store = [&](hn::Vec<Ints> both) {
    hn::Store(hn::ConvertTo(Floats(), hn::ShiftLeft<16>(both)), Floats(), folds);
    hn::Store(hn::ConvertTo(Floats(), hn::ShiftRight<16>(both + hn::Set(Ints(), 1 << 15))),
              Floats(), folds + kLanes);
    folds += 2 * kLanes;
  };
  for (int i = 0; i < count; ++i, offsets += 4) {
    const auto a = mirrored(offsets[0]);
    const auto b = mirrored(offsets[1]);
    const auto c = mirrored(offsets[2]);
    const auto d = mirrored(offsets[3]);
    store((a + b) + (c + d));
    store((a + b) - (c + d));
    store((a - b) + (c - d));
    if (kFolds == 4) store((a - b) - (c - d));
  }
}

// [size][weight][row].
template <int kSizes>
struct FoldSums {
  Vec sums[kSizes][4][2];
};

// Adds points `first` to `end` of the sizes from `kFirstSize` on.
template <int kFolds, int kFirstSize, int kSizes>
HWY_INLINE void AddPoints(const float* HWY_RESTRICT folds, const float* const* weights, int first,
                          int end, FoldSums<kSizes>& total) {
  constexpr int kFoldOf[4] = {0, 1, kFolds == 4 ? 2 : 0, kFolds - 1};
  for (std::ptrdiff_t point = first; point < end; ++point) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      const float* fold = folds + (point * kFolds + kFoldOf[i]) * 2 * kLanes;
      const Vec upper = hn::Load(Floats(), fold);
      const Vec lower = hn::Load(Floats(), fold + kLanes);
#pragma GCC unroll 2
      for (int size = kFirstSize; size < kSizes; ++size) {
        const Vec weight = hn::Set(Floats(), weights[size][4 * point + i]);
        total.sums[size][i][0] = hn::MulAdd(weight, upper, total.sums[size][i][0]);
        total.sums[size][i][1] = hn::MulAdd(weight, lower, total.sums[size][i][1]);
      }
    }
  }
}

// A function of its own, or the compiler keeps the sums in memory.
template <int kFolds>
HWY_NOINLINE void SumPoints(const float* folds, const FoldedScale* scales, int orientation,
                            FoldSums<kSizesAtOnce>& result) {
  const float* weights[kSizesAtOnce];
  FoldSums<kSizesAtOnce> total;
#pragma GCC unroll 2
  for (int size = 0; size < kSizesAtOnce; ++size) {
    weights[size] = &scales[size].weights[4 * orientation * scales[size].points];
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) total.sums[size][i / 2][i % 2] = hn::Zero(Floats());
  }
  AddPoints<kFolds, 0>(folds, weights, 0, scales[0].points, total);
  AddPoints<kFolds, kSizesAtOnce - 1>(folds, weights, scales[0].points,
                                      scales[kSizesAtOnce - 1].points, total);
#pragma GCC unroll 16
  for (int i = 0; i < 8 * kSizesAtOnce; ++i) {
    result.sums[i / 8][i / 2 % 4][i % 2] = total.sums[i / 8][i / 2 % 4][i % 2];
  }
}

// Filters blocks of two rows by kLanes columns, and keeps each band's maximum over each step's
// rows.
class S1Pass {
 public:
  S1Pass(const cv::Mat& grey, const FoldedFilters& filters)
      : filters_(filters),
        size_(grey.size()),
        picture_(grey, filters.scales.back().radius),
        folds_(hwy::AllocateAligned<float>(filters.points.size() * 8 * kLanes)) {
    const int stride = picture_.stride;
    for (const auto [u, v] : filters.points) {
      offsets_.insert(offsets_.end(),
                      {v * stride + u, v * stride - u, u * stride + v, u * stride - v});
    }
    for (const int step : filters.pool_steps) {
      maxima_.emplace_back((size_.height / step + 1) * filters.orientations * picture_.stride);
    }
  }

  template <int kFolds>
  void Run() {
    const std::vector<FoldedScale>& scales = filters_.scales;
    // Blocks start where the costliest filter's live area does.
    const int start = scales.back().radius + 1;
    for (int y = start % 2; y < size_.height; y += 2) {
      for (int x = start % kLanes - kLanes; x < size_.width; x += kLanes) {
        const int room = std::min({y, size_.height - 1 - y, x + kLanes - 2, size_.width - 1 - x});
        std::size_t live = 0;
        while (live < scales.size() && scales[live].radius <= room) live += kSizesAtOnce;
        if (live == 0) continue;
        FoldPixels<kFolds>(&picture_.pairs[picture_.At(y, x)], offsets_.data(),
                           scales[live - 1].points, folds_.get());
        for (std::size_t scale = 0; scale < live; scale += kSizesAtOnce) {
          for (int i = 0; i < (kFolds == 4 ? filters_.orientations : 1); ++i) {
            Respond<kFolds>(y, x, scale, i);
          }
        }
      }
    }
  }

  [[nodiscard]] C1Band Pool(std::size_t index) {
    const int step = filters_.pool_steps[index];
    const int window = step * filters_.pool_overlap;
    C1Band band{(size_.height + step - 1) / step, (size_.width + step - 1) / step,
                filters_.orientations};
    band.values.resize(static_cast<std::size_t>(band.rows) * band.columns * band.Stride());
    std::vector<float> tall(size_.width + window + 2 * kLanes);
    std::vector<float> wide(size_.width + kLanes);
    for (int row = 0; row < band.rows; ++row) {
      for (int o = 0; o < band.orientations; ++o) {
        for (int x = 0; x < size_.width; x += kLanes) {
          Vec most = hn::Zero(Floats());
          for (int i = row; i < std::min(band.rows, row + filters_.pool_overlap); ++i) {
            most = hn::Max(most, hn::LoadU(Floats(), Maxima(index, i, o) + x));
          }
          hn::StoreU(most, Floats(), &tall[x]);
        }
        for (int x = 0; x < size_.width; x += kLanes) {
          Vec most = hn::Zero(Floats());
          for (int i = 0; i < window; ++i) most = hn::Max(most, hn::LoadU(Floats(), &tall[x + i]));
          hn::StoreU(most, Floats(), &wide[x]);
        }
        for (int column = 0; column < band.columns; ++column) {
          band.values[(row * band.columns + column) * band.Stride() + o] = wide[column * step];
        }
      }
    }
    return band;
  }

 private:
  float* Maxima(std::size_t band, int row, int orientation) {
    return &maxima_[band][(row * filters_.orientations + orientation) * picture_.stride + kLanes];
  }

  template <int kFolds>
  void Respond(int y, int x, std::size_t first_scale, int orientation) {
    const Floats d;
    const FoldedScale* scales = &filters_.scales[first_scale];
    FoldSums<kSizesAtOnce> total;
    SumPoints<kFolds>(folds_.get(), scales, orientation, total);

    const Vec columns = hn::Iota(d, static_cast<float>(x));
    const std::size_t band = first_scale / 2;
#pragma GCC unroll 2
    for (int row = 0; row < 2; ++row) {
      const Vec unpack = hn::Set(d, row == 0 ? 0x1p-16F : 1.0F);
      Vec most[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
#pragma GCC unroll 2
      for (int size = 0; size < kSizesAtOnce; ++size) {
        const int radius = scales[size].radius;
        if (y + row <= radius || y + row >= size_.height - radius) continue;
        const int at = picture_.At(y + row, x);
        // A black window's response is 0 whatever it is divided by.
        const Vec energy = hn::Max(picture_.WindowSum(picture_.squares, at, radius), hn::Set(d, 1));
        const Vec gain = hn::IfThenElseZero(
            hn::And(columns > hn::Set(d, radius), columns < hn::Set(d, size_.width - radius)),
            unpack / hn::Sqrt(energy));
        const Vec sum =
            picture_.WindowSum(picture_.sums, at, radius) * hn::Set(d, row == 0 ? 0x1p16F : 1.0F);
        const auto part = [&](int i) { return total.sums[size][i][row]; };
        const auto centred = [&](int i, int filter) {
          return hn::NegMulAdd(hn::Set(d, scales[size].offsets[filter]), sum, part(i));
        };
        const auto keep = [&](int o, Vec value) {
          most[o] = hn::Max(most[o], hn::Abs(value) * gain);
        };
        if (kFolds == 4) {
          keep(0, centred(0, orientation) + part(1) + part(2) + part(3));
        } else {
          keep(0, centred(0, 0) - part(1));
          keep(1, centred(2, 1) - part(3));
          keep(2, centred(0, 0) + part(1));
          keep(3, centred(2, 1) + part(3));
        }
      }
      float* maxima = Maxima(band, (y + row) / filters_.pool_steps[band], orientation) + x;
#pragma GCC unroll 4
      for (int o = 0; o < (kFolds == 4 ? 1 : 4); ++o, maxima += picture_.stride) {
        hn::StoreU(hn::Max(most[o], hn::LoadU(d, maxima)), d, maxima);
      }
    }
  }

  const FoldedFilters& filters_;
  cv::Size size_;
  PaddedPicture picture_;
  hwy::AlignedFreeUniquePtr<float[]> folds_;
  // Of A, B, C and D for each point.
  std::vector<std::ptrdiff_t> offsets_;
  // For each band, [step's rows][orientation][x].
  std::vector<std::vector<float>> maxima_;
};

}  // namespace

void FilterAndPoolKernel(const cv::Mat& grey, const FoldedFilters& filters, C1Pyramid& bands) {
  S1Pass pass(grey, filters);
  if (filters.symmetric) {
    pass.Run<3>();
  } else {
    pass.Run<4>();
  }
  for (std::size_t band = 0; band < filters.pool_steps.size(); ++band) {
    bands.push_back(pass.Pool(band));
  }
}

}  // namespace firstsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firstsweep {

HWY_EXPORT(FilterAndPoolKernel);

C1Pyramid FilterAndPool(const cv::Mat& grey, const FoldedFilters& filters) {
  C1Pyramid bands;
  HWY_DYNAMIC_DISPATCH(FilterAndPoolKernel)(grey, filters, bands);
  return bands;
}

}  // namespace firstsweep
#endif
