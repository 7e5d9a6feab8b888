#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "analysis/statistics/roc.h"

namespace firstsweep {

// A row of features for each image, and its class.
struct LabelledFeatures {
  cv::Mat1f rows;
  std::vector<bool> is_target;

  [[nodiscard]] LabelledFeatures Columns(std::span<const int> columns) const;
};

// A high score always means "target", and 0 is the SVM's own threshold.
struct LinearClassifier {
  std::vector<double> weights;
  double bias = 0;

  [[nodiscard]] double Score(std::span<const float> features) const;
  [[nodiscard]] std::vector<double> Scores(const cv::Mat1f& rows) const;
  [[nodiscard]] ClassScores Scores(const LabelledFeatures& examples) const;
};

struct SvmFit {
  LinearClassifier classifier;
  // The rows on, inside or just outside the margin, in ascending order.
  std::vector<int> near_margin;
};

// A linear C-SVC (libsvm) on the features as they are. Both classes must be present.
// The `near_margin` of a fit on similar features makes this one quicker, and no different beyond
// libsvm's tolerance.
[[nodiscard]] SvmFit FitLinearSvm(const LabelledFeatures& examples, double cost,
                                  std::span<const int> near_margin = {});

// The same after each feature is scaled to SD 1. The weights apply to the features as they are.
[[nodiscard]] LinearClassifier FitStandardizedSvm(const LabelledFeatures& examples, double cost);

// One over each column's SD, or 0 for a column that does not vary.
[[nodiscard]] std::vector<double> InverseSpreads(const cv::Mat1f& rows);

}  // namespace firstsweep
