#include "model/classifier.h"

#include <libsvm/svm.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <numeric>
#include <opencv2/core.hpp>
#include <utility>

#include "study/error.h"

namespace firstsweep {
namespace {

constexpr double kSvmTolerance = 1e-3;  // libsvm's default.
constexpr double kNearMargin = 1.4;
constexpr std::size_t kMostRowsAddedAtOnce = 500;

// Separate sums, which the compiler can keep in vector registers without reordering anything.
template <typename Sum>
Sum DotProduct(const Sum* a, const float* b, std::size_t size) {
  constexpr std::size_t kLanes = 16;
  std::array<Sum, kLanes> sums{};
  std::size_t i = 0;
  for (; i + kLanes <= size; i += kLanes) {
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < size; ++i) sums[0] += a[i] * b[i];
  return std::accumulate(sums.begin(), sums.end(), Sum{0});
}

// libsvm's layout for a precomputed kernel: each row starts with its own number, from 1.
std::vector<svm_node> GramNodes(const cv::Mat1f& rows) {
  const std::size_t stride = rows.rows + 1;
  std::vector<svm_node> nodes(rows.rows * stride);
  for (int i = 0; i < rows.rows; ++i) {
    nodes[i * stride] = {0, i + 1.0};
    for (int j = 0; j <= i; ++j) {
      const double product = DotProduct(rows[i], rows[j], rows.cols);
      nodes[i * stride + j + 1] = {j + 1, product};
      nodes[j * stride + i + 1] = {i + 1, product};
    }
  }
  return nodes;
}

struct SvmModelDeleter {
  void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
};

// libsvm gives up at this many iterations and returns what it has. Only its log tells.
constexpr std::string_view kGaveUp = "#iter = 10000000\n";
thread_local bool svm_gave_up = false;

std::unique_ptr<svm_model, SvmModelDeleter> SolveDual(const cv::Mat1f& rows,
                                                      std::vector<double> labels, double cost) {
  static std::once_flag silenced;
  std::call_once(silenced, [] {
    svm_set_print_string_function(
        [](const char* text) { svm_gave_up |= std::string_view(text).ends_with(kGaveUp); });
  });

  std::vector<svm_node> nodes = GramNodes(rows);
  std::vector<svm_node*> starts(labels.size());
  for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = &nodes[i * (starts.size() + 1)];
  const svm_problem problem{rows.rows, labels.data(), starts.data()};
  svm_parameter parameter{};
  parameter.svm_type = C_SVC;
  parameter.kernel_type = PRECOMPUTED;
  parameter.cache_size = 100;
  parameter.eps = kSvmTolerance;
  parameter.C = cost;
  parameter.shrinking = 1;
  std::unique_ptr<svm_model, SvmModelDeleter> model(svm_train(&problem, &parameter));
  if (std::exchange(svm_gave_up, false)) {
    throw InputError("The SVM did not converge. Lower svm_cost, or set standardize = true.");
  }
  return model;
}

LinearClassifier FitOnRows(const LabelledFeatures& examples, std::span<const int> chosen,
                           const cv::Mat1f& mean, double cost) {
  // Centring changes no decision, and spares the digits of libsvm's single-precision kernel.
  cv::Mat1f centred(static_cast<int>(chosen.size()), mean.cols);
  std::vector<double> labels;
  for (int i = 0; i < centred.rows; ++i) {
    const float* row = examples.rows[chosen[i]];
    std::transform(row, row + mean.cols, mean[0], centred[i], std::minus<>());
    labels.push_back(examples.is_target[chosen[i]] ? 1 : -1);
  }
  const auto model = SolveDual(centred, std::move(labels), cost);

  // libsvm's decision value is positive for whichever label it lists first.
  const double sign = model->label[0];
  LinearClassifier classifier{std::vector<double>(mean.cols)};
  for (int vector = 0; vector < model->l; ++vector) {
    const float* row = centred[model->sv_indices[vector] - 1];
    const double coefficient = sign * model->sv_coef[0][vector];
    for (int j = 0; j < mean.cols; ++j) classifier.weights[j] += coefficient * row[j];
  }
  classifier.bias =
      -sign * model->rho[0] - DotProduct(classifier.weights.data(), mean[0], mean.total());
  return classifier;
}

// Marks rows until each class has `count`, or has no more.
void IncludeEachClass(const std::vector<bool>& is_target, std::size_t count,
                      std::vector<bool>& included) {
  for (const bool label : {true, false}) {
    std::size_t found = 0;
    for (std::size_t row = 0; row < is_target.size() && found < count; ++row) {
      if (is_target[row] != label) continue;
      included[row] = true;
      ++found;
    }
    if (found == 0) throw InputError("A classifier needs training images of both classes.");
  }
}

template <typename Predicate>
std::vector<int> RowsWhere(int count, Predicate holds) {
  std::vector<int> rows;
  for (int row = 0; row < count; ++row) {
    if (holds(row)) rows.push_back(row);
  }
  return rows;
}

}  // namespace

LabelledFeatures LabelledFeatures::Columns(std::span<const int> columns) const {
  cv::Mat1f chosen(rows.rows, static_cast<int>(columns.size()));
  for (int i = 0; i < rows.rows; ++i) {
    std::ranges::transform(columns, chosen[i], [row = rows[i]](int column) { return row[column]; });
  }
  return {chosen, is_target};
}

double LinearClassifier::Score(std::span<const float> features) const {
  CV_Assert(features.size() == weights.size());
  return bias + DotProduct(weights.data(), features.data(), weights.size());
}

std::vector<double> LinearClassifier::Scores(const cv::Mat1f& rows) const {
  std::vector<double> scores(rows.rows);
  for (int i = 0; i < rows.rows; ++i) scores[i] = Score(std::span(rows[i], rows.cols));
  return scores;
}

ClassScores LinearClassifier::Scores(const LabelledFeatures& examples) const {
  const std::vector<double> scores = Scores(examples.rows);
  ClassScores by_class;
  for (std::size_t i = 0; i < scores.size(); ++i) by_class.Add(scores[i], examples.is_target[i]);
  return by_class;
}

// Rows beyond the margin have no say in an SVM. So libsvm gets a working set, which grows by the
// rows that violate the margin until none does: the kernel is then only as large as the support.
SvmFit FitLinearSvm(const LabelledFeatures& examples, double cost,
                    std::span<const int> near_margin) {
  const int count = examples.rows.rows;
  std::vector<bool> working(count);
  for (const int row : near_margin) working[row] = true;
  IncludeEachClass(examples.is_target, near_margin.empty() ? kMostRowsAddedAtOnce / 2 : 1, working);
  cv::Mat1f mean;
  cv::reduce(examples.rows, mean, 0, cv::REDUCE_AVG);

  while (true) {
    const LinearClassifier classifier =
        FitOnRows(examples, RowsWhere(count, [&](int row) { return working[row]; }), mean, cost);
    std::vector<double> margins = classifier.Scores(examples.rows);
    for (int row = 0; row < count; ++row) margins[row] *= examples.is_target[row] ? 1 : -1;

    std::vector<int> outside =
        RowsWhere(count, [&](int row) { return !working[row] && margins[row] < kNearMargin; });
    std::ranges::stable_sort(outside, {}, [&](int row) { return margins[row]; });
    if (outside.empty() || margins[outside.front()] > 1 - kSvmTolerance) {
      return {classifier, RowsWhere(count, [&](int row) { return margins[row] < kNearMargin; })};
    }
    outside.resize(std::min(outside.size(), kMostRowsAddedAtOnce));
    for (const int row : outside) working[row] = true;
  }
}

std::vector<double> InverseSpreads(const cv::Mat1f& rows) {
  const cv::Mat columns = rows.t();
  std::vector<double> inverses(rows.cols);
  for (int column = 0; column < rows.cols; ++column) {
    cv::Scalar mean;
    cv::Scalar sd;
    cv::meanStdDev(columns.row(column), mean, sd);
    inverses[column] = sd[0] > 1e-6 * std::abs(mean[0]) ? 1 / sd[0] : 0;
  }
  return inverses;
}

LinearClassifier FitStandardizedSvm(const LabelledFeatures& examples, double cost) {
  const std::vector<double> gains = InverseSpreads(examples.rows);
  LabelledFeatures scaled{examples.rows.clone(), examples.is_target};
  for (int row = 0; row < scaled.rows.rows; ++row) {
    std::transform(gains.begin(), gains.end(), scaled.rows[row], scaled.rows[row],
                   std::multiplies<>());
  }
  LinearClassifier classifier = FitLinearSvm(scaled, cost).classifier;
  std::ranges::transform(classifier.weights, gains, classifier.weights.begin(),
                         std::multiplies<>());
  return classifier;
}

}  // namespace firstsweep
