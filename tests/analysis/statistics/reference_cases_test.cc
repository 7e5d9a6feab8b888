// Holds every statistic against answers that were computed from the definitions, in exact
// fractions or with 50 digits.
#include <nlohmann/json.hpp>

#include "analysis/statistics/agreement.h"
#include "analysis/statistics/multiple_tests.h"
#include "analysis/statistics/proportion.h"
#include "analysis/statistics/psychometric.h"
#include "analysis/statistics/rank_tests.h"
#include "analysis/statistics/roc.h"
#include "analysis/statistics/signal_detection.h"
#include "study/files.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

using Json = nlohmann::json;
using Values = std::vector<double>;
// By JSON pointer into a case's expected values. One that is left out counts as undefined.
using Answers = std::map<std::string, std::optional<double>>;

void AddWilcoxon(Answers& answers, const std::string& prefix, const WilcoxonResult& result) {
  if (result.exact) {
    answers[prefix + "/p_exact_less"] = result.exact->less;
    answers[prefix + "/p_exact_greater"] = result.exact->greater;
    answers[prefix + "/p_exact_by_distance"] = result.exact->by_distance;
    answers[prefix + "/p_exact"] = result.p;
  }
  answers[prefix + "/z"] = result.normal.z;
  answers[prefix + "/p_normal"] = result.normal.p;
  answers[prefix + "/z_corrected"] = result.normal_corrected.z;
  answers[prefix + "/p_normal_corrected"] = result.normal_corrected.p;
}

Answers AnswerRankTest(const std::string& kind, const Values& x, const Values& y) {
  Answers answers;
  if (kind == "rank_sum") {
    const RankSumResult result = RankSumTest(x, y);
    answers = {{"/rank_sum_x", result.rank_sum_x},
               {"/u_x", result.statistic},
               {"/p_matlab", RankSumTest(x, y, TestRule::kMatlab).p}};
    AddWilcoxon(answers, "", result);
  } else if (kind == "signed_rank") {
    for (const ZeroRule zeros : {ZeroRule::kDrop, ZeroRule::kPratt}) {
      const std::string prefix = zeros == ZeroRule::kDrop ? "/drop_zeros" : "/pratt";
      const SignedRankResult result = SignedRankTest(x, y, TestRule::kExact, zeros);
      answers[prefix + "/n_nonzero"] = result.nonzero_pairs;
      answers[prefix + "/v_plus"] = result.statistic;
      AddWilcoxon(answers, prefix, result);
    }
  } else {
    const KsResult result = KsTest(x, y);
    answers = {{"/d", result.statistic},
               {"/p_exact", result.p},
               {"/p_exact_ignoring_ties", result.p_ignoring_ties},
               {"/p_matlab", KsTest(x, y, TestRule::kMatlab).p},
               {"/p_kolmogorov", KsTest(x, y, TestRule::kAsymptotic).p}};
  }
  return answers;
}

Answers AnswerDPrime(const Json& in) {
  Answers answers;
  for (const auto& [name, correction] :
       std::map<std::string, RateCorrection>{{"/uncorrected", RateCorrection::kNone},
                                             {"/log_linear", RateCorrection::kLogLinear},
                                             {"/half_count", RateCorrection::kHalfCount}}) {
    if (const auto result = MeasureSensitivity(
            {in["hits"], in["misses"], in["false_alarms"], in["correct_rejections"]}, correction)) {
      answers[name + "/d_prime"] = result->d_prime;
      answers[name + "/criterion"] = result->criterion;
    }
  }
  return answers;
}

Answers AnswerRoc(const Json& in) {
  const Roc roc = MeasureRoc({in["positives"], in["negatives"]}).value();
  return {{"/auc", roc.auc},
          {"/delong_variance", roc.auc_variance},
          {"/delong_low", Low(roc.AucInterval())},
          {"/delong_high", High(roc.AucInterval())},
          {"/equal_error_rate", 1 - roc.equal_error_accuracy},
          {"/equal_error_accuracy", roc.equal_error_accuracy}};
}

Answers AnswerConsistency(const Values& a, const Values& b) {
  std::array<double, 4> counts{};
  for (std::size_t i = 0; i < a.size(); ++i) ++counts[static_cast<int>(3 - 2 * a[i] - b[i])];
  const auto result = MeasureErrorConsistency({counts[0], counts[1], counts[2], counts[3]}).value();
  return {{"/observed", result.observed},
          {"/expected", result.expected},
          {"/kappa", result.kappa},
          {"/kappa_min", Low(result.kappa_bounds)},
          {"/kappa_max", High(result.kappa_bounds)}};
}

Answers AnswerFit(const Json& in) {
  std::vector<LevelCounts> counts;
  for (std::size_t i = 0; i < in["levels"].size(); ++i) {
    counts.push_back({in["levels"][i], in["successes"][i], in["trials"][i]});
  }
  const PsychometricFit fit =
      FitPsychometric(counts, {ParseName(kSigmoidNames, in["sigmoid"].get<std::string>(), ""),
                               in["guess"], in["lapse_max"]});
  if (!fit.curve) return {{"/finite_maximum", 0}};
  return {{"/finite_maximum", 1},       {"/location", fit.curve->location},
          {"/scale", fit.curve->scale}, {"/lapse", fit.curve->lapse},
          {"/deviance", fit.deviance},  {"/log_likelihood", fit.log_likelihood}};
}

Answers Answer(const std::string& kind, const Json& in) {
  if (kind == "d_prime") return AnswerDPrime(in);
  if (kind == "roc") return AnswerRoc(in);
  if (kind == "error_consistency") return AnswerConsistency(in["a"], in["b"]);
  if (kind == "psychometric") return AnswerFit(in);
  if (kind == "delong_test") {
    const AucComparison result =
        DeLongTest({in["positives_a"], in["negatives_a"]}, {in["positives_b"], in["negatives_b"]})
            .value();
    return {{"/auc_a", result.auc_a},
            {"/auc_b", result.auc_b},
            {"/variance_of_difference", result.variance_of_difference},
            {"/z", result.z},
            {"/p", result.p}};
  }
  if (kind == "proportion") {
    const auto wilson = WilsonInterval(in["successes"], in["trials"], in["level"]);
    const auto exact = ClopperPearsonInterval(in["successes"], in["trials"], in["level"]);
    return {{"/wilson_low", Low(wilson)},
            {"/wilson_high", High(wilson)},
            {"/clopper_pearson_low", Low(exact)},
            {"/clopper_pearson_high", High(exact)}};
  }
  if (kind != "adjust") return AnswerRankTest(kind, in["x"], in["y"]);
  Answers answers;
  const Values p = in["p"];
  for (std::size_t i = 0; i < p.size(); ++i) {
    answers["/holm/" + std::to_string(i)] = AdjustHolm(p)[i];
    answers["/benjamini_hochberg/" + std::to_string(i)] = AdjustBenjaminiHochberg(p)[i];
  }
  return answers;
}

double Tolerance(const std::string& kind, const std::string& field, double expected) {
  if (kind == "psychometric") {
    return field == "/location" || field == "/scale" ? 1e-4 * std::abs(expected) : 1e-6;
  }
  const bool is_p = field.find("/p_") != std::string::npos || field == "/p";
  return 1e-9 * std::abs(expected) + (is_p ? 0 : 1e-11);
}

TEST(Statistics, AgreeWithEveryReferenceCase) {
  SKIP_WITHOUT_TEST_DATA();
  const Json file = Json::parse(ReadFile(TestData() / "statistics/statistics.json"));
  const Json& cases = file.is_array() ? file : file["cases"];
  ASSERT_EQ(cases.size(), 83);
  for (const Json& reference : cases) {
    Answers answers = Answer(reference["kind"], reference["input"]);
    const Json fields = reference["expected"].flatten();
    for (const auto& [field, value] : fields.items()) {
      SCOPED_TRACE(reference["id"].get<std::string>() + field);
      ASSERT_EQ(answers[field].has_value(), !value.is_null());
      if (value.is_null()) continue;
      const double expected = value.is_boolean() ? value.get<bool>() : value.get<double>();
      EXPECT_NEAR(*answers[field], expected, Tolerance(reference["kind"], field, expected));
    }
  }
}

}  // namespace
}  // namespace firstsweep
