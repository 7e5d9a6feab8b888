#include "model/learning/greedy.h"

#include <algorithm>
#include <opencv2/core.hpp>

namespace firstsweep {
namespace {

// For each image. It keeps the fit soft, so that wide margins still count once classes separate.
constexpr double kRidgePerImage = 0.002;
constexpr int kNewtonSteps = 8;
constexpr int kSwapRounds = 2;
// Among more features than this, exchanging one gains too little for its cost.
constexpr int kMostSwapped = 32;

class ForwardSearch {
 public:
  explicit ForwardSearch(const LabelledFeatures& pool)
      : features_(cv::Mat(pool.rows.t())),
        truth_(1, pool.rows.rows),
        ridge_(kRidgePerImage * pool.rows.rows) {
    std::ranges::copy(pool.is_target, truth_[0]);
    const std::vector<double> gains = InverseSpreads(pool.rows);
    for (int i = 0; i < features_.rows; ++i) {
      const cv::Mat row = features_.row(i);
      row.convertTo(row, CV_32F, gains[i], -gains[i] * cv::mean(row)[0]);
    }
    squares_ = features_.mul(features_);
  }

  // Rao's score test: the gain of a Newton step that takes in a column, beside those chosen.
  [[nodiscard]] int BestAddition(const std::vector<int>& chosen) const {
    cv::Mat1d design = cv::Mat1d::ones(1, truth_.cols);
    for (const int column : chosen) design.push_back(cv::Mat1d(features_.row(column)));
    cv::Mat1d weights = cv::Mat1d::zeros(1, design.rows);
    cv::Mat1d residuals;
    cv::Mat1d variances;
    cv::Mat1d weighted;
    cv::Mat1d inverse;
    for (int step = 0; step < kNewtonSteps; ++step) {
      cv::Mat odds_against;
      cv::exp(-weights * design, odds_against);
      const cv::Mat chances = 1 / (1 + odds_against);
      residuals = truth_ - chances;
      variances = chances.mul(1 - chances);
      weighted = design.mul(cv::repeat(variances, design.rows, 1));
      inverse = (weighted * design.t() + ridge_ * cv::Mat1d::eye(design.rows, design.rows))
                    .inv(cv::DECOMP_CHOLESKY);
      weights += (residuals * design.t() - ridge_ * weights) * inverse;
    }
    const cv::Mat1d overlaps = Products(features_, weighted);
    const cv::Mat1d slopes = Products(features_, residuals);
    const cv::Mat1d curvatures = Products(squares_, variances);
    const cv::Mat1d solved = cv::Mat(overlaps * inverse);
    std::vector<double> gains(features_.rows);
    for (int i = 0; i < features_.rows; ++i) {
      gains[i] =
          slopes(i) * slopes(i) / (curvatures(i) + ridge_ - solved.row(i).dot(overlaps.row(i)));
    }
    for (const int column : chosen) gains[column] = -1;
    return static_cast<int>(std::ranges::max_element(gains) - gains.begin());
  }

 private:
  // Of each row of `a` with each of `b`.
  static cv::Mat Products(const cv::Mat1f& a, const cv::Mat1d& b) { return a * cv::Mat1f(b).t(); }

  // A row for each of the pool's columns, with mean 0 and SD 1.
  cv::Mat1f features_;
  cv::Mat1f squares_;
  cv::Mat1d truth_;
  double ridge_;
};

}  // namespace

std::vector<int> SelectGreedily(const LabelledFeatures& pool, int count) {
  const ForwardSearch search(pool);
  std::vector<int> chosen;
  while (std::ssize(chosen) < count) chosen.push_back(search.BestAddition(chosen));
  for (int swap = 0; count <= kMostSwapped && swap < kSwapRounds * count; ++swap) {
    chosen.erase(chosen.begin());
    chosen.push_back(search.BestAddition(chosen));
  }
  return chosen;
}

}  // namespace firstsweep
