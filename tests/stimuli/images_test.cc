#include <fmt/format.h>

#include <set>

#include "stimuli/geometry.h"
#include "stimuli/split.h"
#include "study/files.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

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
