#include <fmt/format.h>
#include <hwy/targets.h>

#include "model/hmax/array_files.h"
#include "model/hmax/c2.h"
#include "stimuli/generated.h"
#include "stimuli/image_io.h"
#include "stimuli/render.h"
#include "study/files.h"
#include "study/parallel.h"
#include "tests/model/hmax/reference.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

double C2Tolerance(double c2) { return 1e-4 + 1e-5 * c2; }

void OnEveryInstructionSet(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Noise, with a black, a white and a striped region. Stripes give the largest C1 there is.
cv::Mat AwkwardPicture(cv::Size size, Seed seed) {
  Random random(seed);
  cv::Mat picture = Render(GeneratePicture(true, size, seed),
                           {{DistortionKind::kSaltAndPepper, random.Uniform()}}, seed)
                        .image;
  const auto region = [&] {
    return picture(cv::Rect(random.Below(size.width), random.Below(size.height), 45, 45) &
                   cv::Rect({}, size));
  };
  region() = 0;
  region() = 255;
  const cv::Mat stripes = seed.value % 3 == 0 ? picture : region();
  for (int x = 0; x < stripes.cols; ++x) stripes.col(x) = x % 6 < 3 ? 255 : 0;
  return picture;
}

PrototypeSet CutAnywhere(const C1Band& band, const std::vector<int>& sizes, int count, Seed seed) {
  Random random(seed);
  PrototypeSet prototypes;
  for (int i = 0; i < count; ++i) {
    const int size = sizes[i % sizes.size()];
    prototypes.push_back(CutPrototype(band, size, random.Below(band.rows - size + 1),
                                      random.Below(band.columns - size + 1)));
  }
  return prototypes;
}

void ExpectAgreement(const cv::Mat& picture, const HmaxOptions& options,
                     const PrototypeSet& prototypes) {
  const reference::Maps maps = reference::C1(picture, options);
  std::vector<double> expected(prototypes.size());
  ParallelFor(expected.size(),
              [&](std::size_t i) { expected[i] = reference::C2(maps, prototypes[i]); });
  OnEveryInstructionSet([&] {
    const C1Pyramid c1 = C1Layer(options).Compute(picture);
    for (std::size_t band = 0; band < maps.size(); ++band) {
      const cv::Mat values(c1[band].rows, c1[band].columns, CV_32FC(c1[band].Stride()),
                           const_cast<float*>(c1[band].values.data()));
      for (std::size_t o = 0; o < maps[band].size(); ++o) {
        cv::Mat map;
        cv::extractChannel(values, map, o);
        EXPECT_LE(cv::norm(cv::Mat1d(map), maps[band][o], cv::NORM_INF), 1e-5) << band << " " << o;
      }
    }
    const C2Layer layer(prototypes);
    const std::vector<float> c2 = layer.Compute(c1);
    const std::vector<Match> matches = layer.Locate(c1);
    for (std::size_t i = 0; i < prototypes.size(); ++i) {
      EXPECT_NEAR(c2[i], expected[i], C2Tolerance(expected[i])) << "size " << prototypes[i].size;
      EXPECT_NEAR(
          reference::S2(maps[matches[i].band], prototypes[i], matches[i].row, matches[i].column),
          expected[i], 2 * C2Tolerance(expected[i]));
    }
  });
}

TEST(Hmax, EveryKernelAgreesWithTheReferenceOnAwkwardPictures) {
  const std::vector<cv::Size> sizes = {{38, 38}, {39, 141}, {171, 40}, {125, 120}, {67, 83}};
  for (std::uint64_t i = 0; i < sizes.size(); ++i) {
    const C1Pyramid source = C1Layer().Compute(AwkwardPicture({125, 120}, Seed{i}));
    ExpectAgreement(AwkwardPicture(sizes[i], Seed{i}), {},
                    CutAnywhere(source[1], {4, 5, 8, 12, 16, 20, 24}, 1 + 5 * i, Seed{i}));
  }
}

TEST(Hmax, OtherParametersAgreeWithTheReference) {
  const HmaxOptions options{.filter_sizes = {5, 7, 11, 15},
                            .orientations_deg = {0, 30, 60, 90, 120, 150},
                            .pool_steps = {2, 5},
                            .pool_overlap = 3};
  const cv::Mat picture = AwkwardPicture({90, 61}, Seed{7});
  const C1Pyramid other = C1Layer(options).Compute(AwkwardPicture({90, 61}, Seed{8}));
  ExpectAgreement(picture, options, CutAnywhere(other[0], {1, 3, 9, 28}, 8, Seed{9}));
}

TEST(Hmax, BlackGivesExactlyZero) {
  for (const C1Band& band : C1Layer().Compute(cv::Mat::zeros(50, 60, CV_8U))) {
    EXPECT_THAT(band.values, testing::Each(0));
  }
}

TEST(Hmax, AValueDependsOnNeitherItsCompanyNorTheOrderOfAdding) {
  const C1Pyramid c1 = C1Layer().Compute(AwkwardPicture({60, 50}, Seed{1}));
  const PrototypeSet prototypes = CutAnywhere(
      C1Layer().Compute(AwkwardPicture({140, 140}, Seed{2}))[1], {4, 12, 24}, 5000, Seed{3});
  const std::vector<float> together = C2Layer(prototypes).Compute(c1);
  C2Layer growing;
  for (std::size_t i = 0; i < prototypes.size(); i += 79) {
    growing.Add({&prototypes[i], 1});
    EXPECT_EQ(growing.Compute(c1).back(), together[i]);
  }
}

TEST(Hmax, MatchesThePublishedModelsValues) {
  SKIP_WITHOUT_TEST_DATA();
  const auto folder = TestData() / "hmax";
  OnEveryInstructionSet([&] {
    const C2Layer layer(ReadPrototypes(folder / "prototypes"));
    for (const std::string name : {"face", "background", "narrow", "noisy"}) {
      const C1Pyramid c1 = C1Layer().Compute(LoadGreyImage(folder / "images" / (name + ".png")));
      for (std::size_t band = 0; band < c1.size(); ++band) {
        const FloatArray map =
            ReadNpy(folder / fmt::format("expected/{}_c1_band{}.npy", name, band + 1));
        const int area = c1[band].rows * c1[band].columns;
        for (int i = 0; i < 4 * area; ++i) {
          ASSERT_NEAR(c1[band].values[i % area * 4 + i / area], map.values.at(i), 1e-5);
        }
      }
      const std::vector<float> expected = ReadNpy(folder / "expected" / (name + "_c2.npy")).values;
      const std::vector<float> c2 = layer.Compute(c1);
      ASSERT_EQ(c2.size(), expected.size());
      for (std::size_t i = 0; i < c2.size(); ++i) {
        EXPECT_NEAR(c2[i], expected[i], C2Tolerance(expected[i]));
      }
    }
  });
}

TEST(Prototypes, ComeBackFromTheirFolderAndDamagedFilesAreRefused) {
  const TempFolder folder;
  PrototypeSet saved =
      CutAnywhere(C1Layer().Compute(AwkwardPicture({60, 60}, Seed{1}))[1], {2, 1}, 3, Seed{1});
  saved[1].image = "лицо.png";
  saved[1].count = 7;
  WritePrototypes(folder.Path(), saved);
  const PrototypeSet read = ReadPrototypes(folder.Path());
  EXPECT_EQ(read[0].image, "лицо.png");
  EXPECT_EQ(read[0].count, 7);
  EXPECT_EQ(read[2].values, saved[2].values);

  const auto file = folder / "patches_n02.npy";
  const std::string bytes = ReadFile(file);
  const auto read_as = [&](const std::string& contents) {
    WriteFile(file, contents, Durability::kLazy);
    (void)ReadPrototypes(folder.Path());
  };
  EXPECT_THAT([&] { read_as(bytes.substr(0, bytes.size() - 4)); }, ThrowsInputError("truncated"));
  EXPECT_GT(Fuzz(bytes, read_as, 300), 0);
}

}  // namespace
}  // namespace firstsweep
