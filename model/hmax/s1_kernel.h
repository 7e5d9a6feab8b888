#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "model/hmax/c1.h"

namespace firstsweep {

// Every filter is the same when turned by 180 degrees. So at a point (u, v) of one octant, the
// eight mirrored pixels count only through the sums A at +-(u, v), B at +-(u, -v), C at +-(v, u)
// and D at +-(v, -u), or through four folds that serve all sizes: A+B+C+D, A+B-C-D, A-B+C-D and
// A-B-C+D.
struct FoldedScale {
  int radius = 0;
  // How many of the points lie in this filter's circle.
  int points = 0;
  // [orientation][point][fold]. Symmetric filters have four weights for each point in all: those of
  // folds 0 and 1 for the vertical filter, and of folds 0 and 2 for the diagonal one. A change of
  // sign gives the two other orientations.
  std::vector<float> weights;
  // For each of those filters, the weight taken off every pixel of the square.
  std::vector<float> offsets;
};

struct FoldedFilters {
  // Whether the orientations are 90, -45, 0 and 45 degrees.
  bool symmetric = true;
  int orientations = 4;
  std::vector<int> pool_steps;
  int pool_overlap = 2;
  // By distance from the centre.
  std::vector<cv::Point> points;
  // Two for each band.
  std::vector<FoldedScale> scales;
};

// On the best instruction set that this processor has.
[[nodiscard]] C1Pyramid FilterAndPool(const cv::Mat& grey, const FoldedFilters& filters);

}  // namespace firstsweep
