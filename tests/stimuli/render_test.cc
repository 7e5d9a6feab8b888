// Each distortion is tested by measuring what it gives.
#include "stimuli/render.h"

#include <numbers>
#include <numeric>
#include <opencv2/core.hpp>
#include <set>

#include "stimuli/generated.h"
#include "stimuli/matching.h"
#include "stimuli/measures.h"
#include "stimuli/spectrum.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

cv::Mat Flat(int grey = 100) { return {128, 192, CV_8U, cv::Scalar(grey)}; }

cv::Mat Distorted(const cv::Mat& picture, const char* recipe) {
  return Render(picture, ParseRecipe(recipe), Seed{1}).image;
}

double SdOf(const cv::Mat& picture) { return MeasurePicture(picture, {}).contrast; }

// Vertical bars, with this many cycles in the picture's height.
cv::Mat Grating(int cycles) {
  cv::Mat picture = Flat();
  for (int x = 0; x < picture.cols; ++x) {
    picture.col(x) = 128 + 60 * std::sin(2 * std::numbers::pi * cycles * x / picture.rows);
  }
  return picture;
}

double MeanAmplitude(const cv::Mat& picture, double low, double high) {
  std::array<cv::Mat, 2> parts;
  cv::split(Spectrum(picture), parts.data());
  cv::magnitude(parts[0], parts[1], parts[0]);
  const cv::Mat frequencies = Frequencies(picture.size());
  return cv::mean(parts[0], (frequencies >= low) & (frequencies < high))[0];
}

TEST(Render, SaltAndPepperChangesExactlyItsShareAndFollowsTheSeed) {
  for (const double share : {0.0, 0.013, 0.4, 1.0}) {
    const Recipe recipe = {{DistortionKind::kSaltAndPepper, share}};
    const cv::Mat noisy = Render(Flat(), recipe, Seed{1}).image;
    EXPECT_EQ(cv::countNonZero(noisy != 100), cvRound(share * noisy.total()));
    EXPECT_NEAR(cv::countNonZero(noisy == 0), cv::countNonZero(noisy == 255), 1);
    EXPECT_EQ(cv::norm(noisy, Render(Flat(), recipe, Seed{1}).image), 0);
    EXPECT_EQ(cv::norm(noisy, Render(Flat(), recipe, Seed{2}).image) > 0, share > 0);
  }
}

TEST(Render, NoisesHaveTheirSdAndSpectrum) {
  EXPECT_NEAR(SdOf(Distorted(Flat(), "gaussian_noise(0.1)")), 25.5, 0.4);
  EXPECT_NEAR(SdOf(Distorted(Flat(), "uniform_noise(0.2)")), 51 / std::sqrt(3), 0.4);
  const cv::Mat pink = Distorted(Flat(), "pink_noise(0.1)");
  EXPECT_NEAR(SdOf(pink), 25.5, 0.1);
  EXPECT_NEAR(MeanAmplitude(pink, 8, 16) / MeanAmplitude(pink, 32, 64), 4, 0.3);
  // One SD above and below mid grey is all the room there is.
  EXPECT_NEAR(Render(Flat(128), ParseRecipe("gaussian_noise(0.5)"), Seed{1}).clipped, 0.3155, 0.01);
}

TEST(Render, FiltersHalveTheirFrequencyAndStepsChain) {
  const double whole = SdOf(Grating(8));
  EXPECT_NEAR(SdOf(Distorted(Grating(8), "low_pass(8)")) / whole, 0.5, 0.01);
  EXPECT_NEAR(SdOf(Distorted(Grating(16), "low_pass(8)")) / whole, 1.0 / 16, 0.01);
  EXPECT_NEAR(SdOf(Distorted(Grating(16), "high_pass(8)")) / whole, 15.0 / 16, 0.01);
  EXPECT_NEAR(SdOf(Distorted(Grating(8), "contrast(0.5) high_pass(8)")) / whole, 0.25, 0.01);
}

TEST(Render, PhaseScramblingKeepsAmplitudesAndLosesTheExpectedCorrelation) {
  const cv::Mat picture = Distorted(Flat(128), "gaussian_noise(0.08)");
  const cv::Mat half = Distorted(picture, "phase_scramble(0.5)");
  const cv::Mat a = cv::Mat1d(picture) - 128;
  const cv::Mat b = cv::Mat1d(half) - 128;
  // The mean cosine of an angle within a quarter turn either way.
  EXPECT_NEAR(a.dot(b) / a.dot(a), 2 / std::numbers::pi, 0.02);
  EXPECT_NEAR(MeanAmplitude(half, 10, 20) / MeanAmplitude(picture, 10, 20), 1, 0.005);
}

TEST(Render, OcclusionAndTurnsMovePixelsAsStated) {
  EXPECT_EQ(cv::countNonZero(Distorted(Flat(), "occlusion(0.3)") == 128), cvRound(0.3 * 128 * 192));
  const cv::Mat square = GeneratePicture(true, {64, 64}, Seed{1});
  cv::Mat expected;
  cv::rotate(square, expected, cv::ROTATE_90_COUNTERCLOCKWISE);
  EXPECT_EQ(cv::norm(Distorted(square, "rotation(90)"), expected), 0);
  EXPECT_EQ(cv::norm(Distorted(square, "inversion(1)").row(0), square.row(63)), 0);
  EXPECT_EQ(cv::norm(Distorted(square, "negative(1)"), cv::Mat(255 - square)), 0);
}

TEST(Masks, KeepWhatTheyShouldAndAreFresh) {
  const cv::Mat picture = GeneratePicture(true, {100, 90}, Seed{1});
  const auto mask = [&](const char* recipe, std::uint64_t seed = 1) {
    return RenderMask(picture, ParseMaskRecipe(recipe), Seed{seed}).image;
  };
  EXPECT_NEAR(SdOf(mask("white_noise(1)")), 73.9, 1.5);
  EXPECT_NEAR(SdOf(mask("pink_noise(1)")), 48, 0.5);
  EXPECT_NEAR(SdOf(mask("phase_scrambled(1)")), SdOf(picture), 1);
  EXPECT_EQ(cv::sum(mask("block_shuffled(16)"))[0], cv::sum(picture)[0]);
  for (const char* recipe :
       {"white_noise(3)", "pink_noise(1)", "phase_scrambled(1)", "block_shuffled(16)"}) {
    EXPECT_GT(cv::norm(mask(recipe, 1), mask(recipe, 2)), 1000) << recipe;
  }
}

Table MatchInPlace(std::vector<cv::Mat>& set, MatchKind kind) {
  return MatchPictures({set.size(), [&](std::size_t i) { return set[i]; },
                        [&](std::size_t i, const Rendered& made) { set[i] = made.image; }},
                       {&kind, 1}, 1, Seed{1}, {});
}

TEST(Matching, MakesEachPropertyEqualAcrossTheSet) {
  for (const auto& [kind, name] : kMatchNames) {
    std::vector<cv::Mat> set = {
        GeneratePicture(true, {96, 80}, Seed{1}),
        Distorted(GeneratePicture(false, {96, 80}, Seed{2}), "contrast(0.4) low_pass(20)") + 20};
    const Table table = MatchInPlace(set, kind);
    EXPECT_LT(table.RequiredNumber(0, 2), 0.03 * table.RequiredNumber(0, 1)) << name;
    EXPECT_NEAR(cv::mean(set[0])[0], cv::mean(set[1])[0], 0.3) << name;
    EXPECT_NEAR(SdOf(set[0]), SdOf(set[1]), 1.5) << name;
  }
}

TEST(Matching, LuminanceIsMetInSpiteOfClipping) {
  // A dim picture with a highlight, which any stretch clips.
  cv::Mat dim = Distorted(GeneratePicture(true, {96, 80}, Seed{1}), "contrast(0.8)") - 60;
  dim.rowRange(0, 3) = 255;
  std::vector<cv::Mat> set = {dim,
                              Distorted(GeneratePicture(false, {96, 80}, Seed{2}), "contrast(2)")};
  MatchInPlace(set, MatchKind::kLuminance);
  EXPECT_NEAR(cv::mean(set[0])[0], cv::mean(set[1])[0], 0.3);
  EXPECT_NEAR(SdOf(set[0]), SdOf(set[1]), 0.3);
}

TEST(Matching, ASmallObjectThatCannotReachTheSdSurvives) {
  cv::Mat1b object(100, 100, 255);
  std::iota(object[50], object[51], 150);
  std::vector<cv::Mat> set = {
      object, Distorted(GeneratePicture(false, {100, 100}, Seed{2}), "contrast(3)")};
  MatchInPlace(set, MatchKind::kLuminance);
  EXPECT_NEAR(cv::mean(set[0])[0], cv::mean(set[1])[0], 1);
  EXPECT_GT(std::set(set[0].datastart, set[0].dataend).size(), 15);
}

TEST(Measures, FindATwinThatDiffersInLightAndNoise) {
  std::vector<PictureMeasures> measures;
  for (std::uint64_t i = 0; i < 20; ++i) {
    measures.push_back(MeasurePicture(GeneratePicture(false, {64, 64}, Seed{i}), {}));
  }
  measures.push_back(MeasurePicture(
      Distorted(GeneratePicture(false, {64, 64}, Seed{7}), "contrast(0.7) gaussian_noise(0.03)"),
      {}));
  const std::vector<NearTwin> twins = FindNearTwins(measures);
  ASSERT_EQ(twins.size(), 2);
  EXPECT_EQ(twins[0].picture, 7);
  EXPECT_EQ(twins[0].twin, 20);
}

TEST(Masks, SquaresOfWhiteNoiseAreWholeAtEverySize) {
  for (const int side : {1, 4, 49, 98}) {
    const cv::Mat1b mask = RenderMask(Flat(), {MaskKind::kWhiteNoise, side}, Seed{1}).image;
    ASSERT_EQ(mask.size(), Flat().size());
    int strays = 0;
    for (int y = 0; y < mask.rows; ++y) {
      for (int x = 0; x < mask.cols; ++x) {
        strays += mask(y, x) == mask((y / side) * side, (x / side) * side) ? 0 : 1;
      }
    }
    EXPECT_EQ(strays, 0) << side;
  }
}

}  // namespace
}  // namespace firstsweep
