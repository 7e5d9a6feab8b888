#include "workflow/tools/stats.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/statistics/agreement.h"
#include "analysis/statistics/multiple_tests.h"
#include "analysis/statistics/proportion.h"
#include "analysis/statistics/roc.h"
#include "analysis/statistics/signal_detection.h"
#include "analysis/trials/trial_columns.h"

namespace firstsweep {
namespace {

using StatsJson = nlohmann::ordered_json;

StatsJson NumberOrNull(std::optional<double> value) {
  return value ? StatsJson(*value) : StatsJson();
}

class Samples {
 public:
  explicit Samples(const StatsRequest& request)
      : request_(request), table_(ReadTable(request.file)) {
    const RowFilter filter(table_, request.where);
    const bool grouped =
        request.kind != StatsKind::kProportion && request.kind != StatsKind::kAdjust;
    RequireOption(!grouped || !request.by.empty(), "--by",
                  "must name the column that holds the two groups.");
    const std::size_t value = table_.Column(request.value);
    const std::size_t by = grouped ? table_.Column(request.by) : 0;
    std::vector<std::string> keys;
    for (std::size_t row = 0; row < table_.RowCount(); ++row) {
      if (!filter.Keeps(table_, row)) continue;
      const std::string key = grouped ? ValueKey(table_.Text(row, by)) : "";
      const std::size_t group = std::ranges::find(keys, key) - keys.begin();
      if (group == 2 || (grouped && key.empty())) {
        throw InputError(
            fmt::format("{}: '{}' is a third or empty group in the column '{}'. Choose two with "
                        "--where '{}=A,B'.",
                        table_.Where(row), table_.Text(row, by), request.by, request.by));
      }
      if (group == keys.size()) {
        keys.push_back(key);
        names_[group] = table_.Text(row, by);
      }
      rows_[group].push_back(row);
      if (table_.IsMissing(row, value)) ++missing_;
    }
    if (Values(0).empty() || (grouped && Values(1).empty())) {
      throw InputError(fmt::format("{}: needs values{}. Check --by, --value and --where.",
                                   table_.Source(), grouped ? " in each of two groups" : ""));
    }
  }

  // Without those that are missing.
  [[nodiscard]] std::vector<double> Values(int group, const std::string& column = "") const {
    std::vector<double> values;
    const std::size_t own = table_.Column(request_.value);
    const std::size_t wanted = column.empty() ? own : table_.Column(column);
    for (const std::size_t row : rows_[group]) {
      if (!table_.IsMissing(row, own)) values.push_back(table_.RequiredNumber(row, wanted));
    }
    return values;
  }

  [[nodiscard]] std::array<std::vector<double>, 2> Pairs() const {
    std::map<std::string, std::array<std::optional<std::size_t>, 2>> pairs;
    for (const int group : {0, 1}) {
      for (std::size_t i = 0; i < rows_[group].size(); ++i) {
        const std::size_t row = rows_[group][i];
        auto& place =
            pairs[request_.pair.empty() ? std::to_string(i)
                                        : ValueKey(table_.Text(row, request_.pair))][group];
        if (place) {
          throw InputError(fmt::format("{}: repeats a value of '{}' in its group. Keep one row.",
                                       table_.Where(row), request_.pair));
        }
        place = row;
      }
    }
    std::array<std::vector<double>, 2> values;
    const std::size_t column = table_.Column(request_.value);
    for (const auto& [key, rows] : pairs) {
      if (!rows[0] || !rows[1]) {
        throw InputError(
            fmt::format("{}: has no partner in the other group. Add one, or delete the row.",
                        table_.Where(rows[0] ? *rows[0] : *rows[1])));
      }
      if (table_.IsMissing(*rows[0], column) || table_.IsMissing(*rows[1], column)) continue;
      for (const int group : {0, 1}) {
        values[group].push_back(table_.RequiredNumber(*rows[group], column));
      }
    }
    return values;
  }

  [[nodiscard]] double Ones(const std::vector<double>& values) const {
    const auto ones = std::ranges::count(values, 1);
    if (ones + std::ranges::count(values, 0) == std::ssize(values)) {
      return static_cast<double>(ones);
    }
    throw InputError(fmt::format("{}: the column '{}' must hold only 1 and 0 for this statistic.",
                                 table_.Source(), request_.value));
  }

  [[nodiscard]] StatsJson Heading() const {
    StatsJson json = {{"test", NameOf(kStatsNames, request_.kind)}, {"missing_values", missing_}};
    if (!rows_[1].empty()) {
      json.update({{"x", names_[0]},
                   {"y", names_[1]},
                   {"n_x", Values(0).size()},
                   {"n_y", Values(1).size()}});
    }
    return json;
  }

 private:
  const StatsRequest& request_;
  Table table_;
  std::array<std::string, 2> names_;
  std::array<std::vector<std::size_t>, 2> rows_;
  std::size_t missing_ = 0;
};

StatsJson TestJson(const TestResult& result) {
  return {{"statistic", result.statistic},
          {"p", result.p},
          {"method", result.method},
          {"effect_size", result.effect_size}};
}

StatsJson WilcoxonJson(const WilcoxonResult& result) {
  StatsJson json = TestJson(result);
  json.update({{"z", NumberOrNull(result.normal.z)},
               {"p_normal", result.normal.p},
               {"p_normal_corrected", result.normal_corrected.p}});
  if (result.exact) {
    json.update({{"p_less", result.exact->less},
                 {"p_greater", result.exact->greater},
                 {"p_by_distance", result.exact->by_distance}});
  }
  if (!result.normal.z) json["note"] = "z is undefined, since all values tie";
  return json;
}

StatsJson RocJson(const Samples& samples, const std::string& compare) {
  const ClassScores scores{samples.Values(0), samples.Values(1)};
  const Roc roc = MeasureRoc(scores).value();
  StatsJson json = {{"auc", roc.auc},
                    {"auc_low", NumberOrNull(Low(roc.AucInterval()))},
                    {"auc_high", NumberOrNull(High(roc.AucInterval()))},
                    {"equal_error_accuracy", roc.equal_error_accuracy},
                    {"method", "DeLong"}};
  if (!roc.auc_variance) json["note"] = "an interval needs two values in each group";
  if (compare.empty()) return json;
  if (const auto test =
          DeLongTest(scores, {samples.Values(0, compare), samples.Values(1, compare)})) {
    json.update({{"auc_compared", test->auc_b},
                 {"z", NumberOrNull(test->z)},
                 {"p", NumberOrNull(test->p)}});
    if (!test->z) json["note"] = "the difference has no variance";
  }
  return json;
}

StatsJson DPrimeJson(const Samples& samples) {
  const double hits = samples.Ones(samples.Values(0));
  const double false_alarms = samples.Ones(samples.Values(1));
  const DetectionCounts counts{hits, samples.Values(0).size() - hits, false_alarms,
                               samples.Values(1).size() - false_alarms};
  const Sensitivity result = MeasureSensitivity(counts).value();
  const auto plain = MeasureSensitivity(counts, RateCorrection::kNone);
  return {{"d_prime", result.d_prime},
          {"d_prime_low", result.DPrimeInterval().low},
          {"d_prime_high", result.DPrimeInterval().high},
          {"criterion", result.criterion},
          {"method", "log-linear"},
          {"at_ceiling", counts.HasExtremeRate()},
          {"d_prime_half_count", MeasureSensitivity(counts, RateCorrection::kHalfCount)->d_prime},
          {"d_prime_uncorrected", plain ? StatsJson(plain->d_prime) : StatsJson()}};
}

StatsJson KappaJson(const Samples& samples) {
  auto [a, b] = samples.Pairs();
  const double right_a = samples.Ones(a);
  const double right_b = samples.Ones(b);
  const double both = std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  const auto result = MeasureErrorConsistency(
      {both, right_a - both, right_b - both, a.size() - right_a - right_b + both});
  if (!result || !result->kappa) {
    return {{"kappa", nullptr}, {"note", "no pairs, or both are always right or always wrong"}};
  }
  return {{"kappa", *result->kappa},
          {"observed", result->observed},
          {"expected", result->expected},
          {"kappa_min", result->kappa_bounds->low},
          {"kappa_max", result->kappa_bounds->high}};
}

StatsJson Statistic(const StatsRequest& request, const Samples& samples) {
  const std::vector<double> x = samples.Values(0);
  switch (request.kind) {
    case StatsKind::kRankSum: {
      const RankSumResult result = RankSumTest(x, samples.Values(1), request.rule);
      StatsJson json = WilcoxonJson(result);
      json["rank_sum_x"] = result.rank_sum_x;
      return json;
    }
    case StatsKind::kSignedRank: {
      const auto [first, second] = samples.Pairs();
      const SignedRankResult result = SignedRankTest(first, second, request.rule, request.zeros);
      StatsJson json = WilcoxonJson(result);
      json["nonzero_pairs"] = result.nonzero_pairs;
      return json;
    }
    case StatsKind::kKs: {
      const KsResult result = KsTest(x, samples.Values(1), request.rule);
      StatsJson json = TestJson(result);
      if (result.p_ignoring_ties) json["p_ignoring_ties"] = *result.p_ignoring_ties;
      return json;
    }
    case StatsKind::kRoc:
      return RocJson(samples, request.compare);
    case StatsKind::kDPrime:
      return DPrimeJson(samples);
    case StatsKind::kKappa:
      return KappaJson(samples);
    case StatsKind::kProportion: {
      const Interval wilson = WilsonInterval(samples.Ones(x), x.size()).value();
      const Interval exact = ClopperPearsonInterval(samples.Ones(x), x.size()).value();
      return {{"n", x.size()},
              {"proportion", *Mean(x)},
              {"wilson", {wilson.low, wilson.high}},
              {"clopper_pearson", {exact.low, exact.high}}};
    }
    default:
      for (const double p : x) RequireWithin(p, 0, 1, request.value);
      return {{"holm", AdjustHolm(x)}, {"benjamini_hochberg", AdjustBenjaminiHochberg(x)}};
  }
}

}  // namespace

std::string ComputeStats(const StatsRequest& request) {
  const Samples samples(request);
  StatsJson json = samples.Heading();
  json.update(Statistic(request, samples));
  if (request.json) return json.dump(2) + "\n";
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += fmt::format("{:<22}{}\n", key,
                        value.is_null()
                            ? std::string(kMissing)
                            : (value.is_string() ? value.get<std::string>() : value.dump()));
  }
  return text;
}

}  // namespace firstsweep
