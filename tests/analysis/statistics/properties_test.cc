#include <bit>
#include <numeric>

#include "analysis/statistics/correlation.h"
#include "analysis/statistics/distributions.h"
#include "analysis/statistics/paired_runs.h"
#include "analysis/statistics/quest_plus.h"
#include "analysis/statistics/rank_tests.h"
#include "analysis/statistics/roc.h"
#include "study/seed.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

std::vector<double> TiedSample(Random& random) {
  std::vector<double> values(1 + random.Below(6));
  for (double& value : values) value = static_cast<double>(random.Below(5));
  return values;
}

double CountedU(const std::vector<double>& x, const std::vector<double>& y) {
  double u = 0;
  for (const double a : x) {
    for (const double b : y) u += a > b ? 1 : (a == b ? 0.5 : 0);
  }
  return u;
}

TEST(RankTests, ExactTailsEqualACountOfAllRelabellings) {
  Random random(Seed{1});
  for (int round = 0; round < 30; ++round) {
    const std::vector<double> x = TiedSample(random);
    const std::vector<double> y = TiedSample(random);
    std::vector<double> pooled = x;
    pooled.insert(pooled.end(), y.begin(), y.end());
    const KsResult ks = KsTest(x, y);
    double all = 0;
    double less = 0;
    double wider = 0;
    for (unsigned chosen = 0; chosen < 1U << pooled.size(); ++chosen) {
      if (std::popcount(chosen) != std::ssize(x)) continue;
      std::array<std::vector<double>, 2> parts;
      for (std::size_t i = 0; i < pooled.size(); ++i) parts[chosen >> i & 1U].push_back(pooled[i]);
      ++all;
      less += CountedU(parts[1], parts[0]) <= CountedU(x, y) ? 1 : 0;
      wider += KsTest(parts[1], parts[0], TestRule::kAsymptotic).statistic >= ks.statistic ? 1 : 0;
    }
    EXPECT_NEAR(RankSumTest(x, y).exact->less, less / all, 1e-12);
    EXPECT_NEAR(RankSumTest(y, x).exact->greater, less / all, 1e-12);
    EXPECT_NEAR(ks.p, wider / all, 1e-12);
    EXPECT_NEAR(MeasureRoc({x, y})->auc, CountedU(x, y) / (x.size() * y.size()), 1e-12);
  }
}

TEST(RankTests, BinaryRoundingSplitsNoTie) {
  EXPECT_EQ(RankSumTest(std::vector{0.1 + 0.2}, std::vector{0.3}).statistic, 0.5);
}

TEST(RankTests, HugeSamplesGiveATinyPThatIsNotZero) {
  std::vector<double> x(70'000);
  std::vector<double> y(x.size());
  std::iota(x.begin(), x.end(), 1e6);
  for (const TestResult& result :
       std::vector<TestResult>{RankSumTest(x, y), KsTest(x, y), SignedRankTest(x, y)}) {
    EXPECT_EQ(result.p, kSmallestP);
    EXPECT_EQ(result.effect_size, 1);
    EXPECT_THAT(result.method, testing::Not(testing::HasSubstr("exact")));
  }
}

TEST(Roc, TheThresholdGivesAsManyMissesAsFalseAlarms) {
  EXPECT_DOUBLE_EQ(EqualErrorThreshold({{3, 4}, {0, 1}}), 2);
  EXPECT_DOUBLE_EQ(EqualErrorThreshold({{1, 5, 6, 7}, {0, 2, 3, 8}}), 4);
  EXPECT_DOUBLE_EQ(EqualErrorThreshold({{2}, {2}}), 2);
}

TEST(Correlation, MatchesValuesWorkedByHand) {
  const std::vector<double> x = {1, 2, 3, 4};
  EXPECT_NEAR(*Pearson(x, std::vector<double>{1, 3, 2, 4}), 0.8, 1e-12);
  EXPECT_NEAR(*Spearman(x, std::vector<double>{1, 10, 100, 1000}), 1, 1e-12);
  EXPECT_FALSE(Pearson(x, std::vector<double>(4, 0.1)));
}

// Differences 1, 2, 3 have mean 2 and variance 1, and t with 2 degrees has a closed form.
TEST(PairedRuns, SharedVarianceWidensThePairedTest) {
  const auto result = PairedTTest(std::vector<double>{1, 2, 3}, std::vector<double>(3), 1);
  const double t = 2 / std::sqrt(1.0 / 3 + 1);
  EXPECT_NEAR(*result->p, 1 - t / std::sqrt(2 + t * t), 1e-12);
}

constexpr int kSimulatedImages = 120;
using SimulatedFeatures = std::array<std::array<double, 4>, kSimulatedImages>;

// Whether a nearest-mean classifier is right on each test image. Odd images are targets.
std::vector<int> NearestMeanHits(const SimulatedFeatures& images, std::span<const int> training,
                                 std::span<const int> test) {
  std::array<double, 4> weights{};
  for (const int i : training) {
    for (int j = 0; j < 4; ++j) weights[j] += (i % 2 == 1 ? 1 : -1) * images[i][j];
  }
  std::vector<int> hits;
  for (const int i : test) {
    const double score = std::inner_product(weights.begin(), weights.end(), images[i].begin(), 0.0);
    hits.push_back((score > 0) == (i % 2 == 1) ? 1 : 0);
  }
  return hits;
}

// The p of 10 half splits of one simulated data set, without and with the shared variance.
std::array<double, 2> SimulatedComparison(double signal_a, double signal_b, Random random) {
  std::array<SimulatedFeatures, 2> features{};
  for (const int side : {0, 1}) {
    for (int i = 0; i < kSimulatedImages; ++i) {
      for (double& value : features[side][i]) {
        value = random.Normal() + (i % 2 - 0.5) * (side == 0 ? signal_a : signal_b);
      }
    }
  }
  std::vector<int> order(kSimulatedImages);
  std::iota(order.begin(), order.end(), 0);
  std::array<std::vector<double>, 2> accuracies;
  std::vector<std::vector<PairedAnswer>> runs(10);
  for (std::vector<PairedAnswer>& run : runs) {
    random.Shuffle(order);
    const auto test = std::span(order).last(kSimulatedImages / 2);
    std::array<std::vector<int>, 2> hits;
    for (const int side : {0, 1}) {
      hits[side] = NearestMeanHits(features[side], std::span(order).first(test.size()), test);
      accuracies[side].push_back(1.0 * std::ranges::count(hits[side], 1) / test.size());
    }
    for (std::size_t i = 0; i < test.size(); ++i) {
      run.push_back({static_cast<std::size_t>(test[i]), test[i] % 2 == 1, hits[0][i] - hits[1][i]});
    }
  }
  return {*PairedTTest(accuracies[0], accuracies[1])->p,
          *PairedTTest(accuracies[0], accuracies[1], VarianceFromSharedImages(runs))->p};
}

TEST(PairedRuns, OverlappingSplitsRaiseNoFalseAlarmsAndATrueGapIsFound) {
  int plain_alarms = 0;
  int alarms = 0;
  int found = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const auto [plain, allowing] = SimulatedComparison(1, 1, Random(Seed{seed}));
    plain_alarms += plain < 0.05 ? 1 : 0;
    alarms += allowing < 0.05 ? 1 : 0;
    found += SimulatedComparison(2, 0.6, Random(Seed{seed}))[1] < 0.05 ? 1 : 0;
  }
  EXPECT_GT(plain_alarms, 60);
  EXPECT_LE(alarms, 10);
  EXPECT_GT(found, 160);
}

TEST(QuestPlus, FindsAPlantedThresholdAndCoversIt) {
  std::vector<double> levels(19);
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = 0.05 * static_cast<double>(i);
  const PsychometricCurve truth{.location = 0.57, .scale = -0.06, .lapse = 0.02};
  int covered = 0;
  std::vector<double> estimates;
  for (std::uint64_t person = 0; person < 20; ++person) {
    Random random(Seed{person});
    QuestPlus quest(levels, /*rising=*/false);
    for (int trial = 0; trial < 100; ++trial) {
      const std::size_t level = quest.NextLevel();
      quest.Update(level, random.Uniform() < truth.At(levels[level]));
    }
    const auto [threshold, interval, beats_guessing] = quest.Estimate();
    EXPECT_TRUE(beats_guessing);
    estimates.push_back(threshold);
    covered += interval.low <= truth.location && truth.location <= interval.high ? 1 : 0;
  }
  EXPECT_NEAR(*Mean(estimates), truth.location, 0.03);
  EXPECT_GE(covered, 17);
}

}  // namespace
}  // namespace firstsweep
