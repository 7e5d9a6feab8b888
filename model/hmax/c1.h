#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

#include "model/hmax/hmax_options.h"

namespace firstsweep {

struct C1Band {
  int rows = 0;
  int columns = 0;
  int orientations = 0;
  // [row][column][Stride()].
  std::vector<float> values;

  // Orientations are padded with zeros to whole fours, which the kernels take at once.
  [[nodiscard]] int Stride() const { return (orientations + 3) / 4 * 4; }
  [[nodiscard]] const float* Cell(int row, int column) const {
    return &values[(static_cast<std::size_t>(row) * columns + column) * Stride()];
  }
};

using C1Pyramid = std::vector<C1Band>;

struct FoldedFilters;

// S1 and C1 of Serre et al. 2007: normalised Gabor responses, pooled by their maximum.
class C1Layer {
 public:
  explicit C1Layer(HmaxOptions options = {});

  // Scales an 8-bit grey picture to the model's height. One that is then too narrow or too wide is
  // an InputError that starts with `name`.
  [[nodiscard]] cv::Mat Prepare(const cv::Mat& grey, std::string_view name) const;

  // For an 8-bit grey picture that is larger than the largest filter, at the size that it has.
  [[nodiscard]] C1Pyramid Compute(const cv::Mat& grey) const;

 private:
  HmaxOptions options_;
  std::shared_ptr<const FoldedFilters> filters_;
};

}  // namespace firstsweep
