#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>
#include <set>

#include "stimuli/generated.h"
#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/split.h"
#include "study/files.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

std::string EncodedAs(const std::string& extension, const cv::Mat& picture) {
  std::vector<unsigned char> bytes;
  cv::imencode(extension, picture, bytes);
  return {bytes.begin(), bytes.end()};
}

TEST(Images, ColourAlphaDepthAndExifComeOutUprightAndGrey) {
  const auto grey_of = [](const cv::Mat& picture) {
    return DecodeGreyImage(EncodedAs(".png", picture), "").at<std::uint8_t>(0, 0);
  };
  EXPECT_EQ(grey_of({4, 4, CV_8UC3, cv::Scalar(0, 0, 255)}), 76);
  EXPECT_EQ(grey_of({4, 4, CV_8UC4, cv::Scalar(0, 0, 0, 0)}), kMidGrey);
  EXPECT_EQ(grey_of({4, 4, CV_16U, cv::Scalar(257 * 200)}), 200);
  std::string jpeg = EncodedAs(".jpg", cv::Mat(8, 24, CV_8U, cv::Scalar(9)));
  // An EXIF segment whose one entry says "turn a quarter clockwise".
  jpeg.insert(2,
              std::string("\xFF\xE1\0\x22"
                          "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0",
                          36));
  EXPECT_EQ(DecodeGreyImage(jpeg, "").size(), cv::Size(8, 24));
}

TEST(Images, TruncatedAndOversizedFilesAreRefused) {
  for (const char* extension : {".jpg", ".png", ".bmp", ".tif", ".pgm", ".webp"}) {
    const std::string bytes = EncodedAs(extension, GeneratePicture(true, {96, 96}, Seed{1}));
    EXPECT_EQ(DecodeGreyImage(bytes, "").rows, 96);
    EXPECT_THAT([&] { (void)DecodeGreyImage(bytes.substr(0, bytes.size() * 2 / 3), "cut"); },
                ThrowsInputError("cut: is truncated"))
        << extension;
  }
  EXPECT_THAT([] { (void)DecodeGreyImage("P5\n30000 30000\n255\nabc", "huge"); },
              ThrowsInputError("huge: is over the limit of 120 million pixels"));
  EXPECT_THAT([] { (void)DecodeGreyImage("", "empty"); }, ThrowsInputError("empty"));
}

TEST(Images, FoldersAndTablesAreReadAsPeopleHaveThem) {
  const TempFolder folder;
  for (const char* name :
       {"b.JPG", "лица/a.png", "Thumbs.db", "._b.JPG", "__MACOSX/c.png", "notes.txt"}) {
    WriteFile(folder / name, name);
  }
  std::vector<SourceImage> images = ListImages(folder.Path());
  ASSERT_EQ(images.size(), 2);
  EXPECT_EQ(images[1].name, "лица/a.png");
  const std::string table = "File;Label;Group\r\nлица\\a.png;FACE;ann\r\n";
  WriteFile(folder / "list.csv", table);
  EXPECT_EQ(ReadImageTable(folder / "list.csv", {"face"}).at(0).label, "face");
  ReadGroups(folder / "list.csv", images);
  EXPECT_EQ(images[1].group, "ann");
  EXPECT_GT(Fuzz(
                table,
                [&](const std::string& text) {
                  WriteFile(folder / "list.csv", text, Durability::kLazy);
                  (void)ReadImageTable(folder / "list.csv", {"face"});
                },
                200),
            0);
}

TEST(Geometry, CropsAndNeverStretches) {
  EXPECT_EQ(CentralCrop({223, 147}, {300, 256}), cv::Rect(25, 0, 172, 147));
  EXPECT_EQ(CentralCrop({100, 400}, {300, 256}), cv::Rect(0, 157, 100, 85));
}

TEST(Split, KeepsTwinsAndGroupsTogetherWhateverTheOrder) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(Seed{seed});
    std::vector<SourceImage> images(120);
    for (std::size_t i = 0; i < images.size(); ++i) {
      images[i] = {"", std::to_string(i), i % 2 == 0 ? "a" : "b",
                   i % 3 == 0 ? fmt::format("person{}", random.Below(20)) : "",
                   std::to_string(random.Below(600))};
    }
    const auto parts_by_name = [&] {
      std::map<std::string, std::size_t> part_of;
      const Split split = SplitImages(images, {{{{"a", 7}, {"b", 9}}}, {}, {}}, Seed{seed});
      EXPECT_EQ(split[0].size(), 16);
      EXPECT_NEAR(split[1].size(), split[2].size(), 12);
      for (std::size_t part = 0; part < split.size(); ++part) {
        for (const std::size_t i : split[part]) {
          for (const std::string& tie :
               {"=" + images[i].name, "#" + images[i].sha256, images[i].group}) {
            EXPECT_TRUE(tie.empty() || part_of.try_emplace(tie, part).first->second == part) << tie;
          }
        }
      }
      return part_of;
    };
    const auto first = parts_by_name();
    random.Shuffle(images);
    EXPECT_EQ(parts_by_name(), first);
  }
}

}  // namespace
}  // namespace firstsweep
