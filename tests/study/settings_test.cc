#include "study/settings.h"

#include "study/files.h"
#include "study/seed.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

using testing::ElementsAre;

struct FlashOptions {
  double image_ms = 20;
  int count = 1;
  std::vector<double> levels;

  void Check() const { RequireOption(image_ms > 0, "image_ms", "must be above 0."); }
};

FlashOptions ReadFlash(std::string_view toml) {
  const Settings root = Settings::Parse(toml, "flash.toml");
  const Settings timing = root.Section("timing");
  FlashOptions options;
  timing.Read("image_ms", options.image_ms);
  timing.Read("count", options.count);
  timing.Read("levels", options.levels);
  timing.Check(options);
  for (const Settings& step : root.Sections("steps")) (void)step.Require<std::string>("kind");
  root.RejectUnknownKeys();
  return options;
}

TEST(Settings, ReadsValuesAndKeepsDefaults) {
  const FlashOptions options = ReadFlash("[timing]\ncount = 3\nlevels = [0, 0.2]\n");
  EXPECT_EQ(options.image_ms, 20);
  EXPECT_EQ(options.count, 3);
  EXPECT_THAT(options.levels, ElementsAre(0, 0.2));
  EXPECT_THAT(ReadFlash("timing.levels = 4").levels, ElementsAre(4));
}

TEST(Settings, AnUnknownKeyGetsItsLineAndTheNearestSpelling) {
  EXPECT_THAT([] { ReadFlash("[timing]\n\nimge_ms = 3\n"); },
              ThrowsInputError("flash.toml, line 3", "imge_ms", "Did you mean 'image_ms'"));
  EXPECT_THAT([] { ReadFlash("\n[Timming]\n"); },
              ThrowsInputError("line 2", "Did you mean 'timing'"));
  EXPECT_THAT([] { ReadFlash("[[steps]]\nkind = 'a'\n[[steps]]\nkind = 'b'\nsize = 1\n"); },
              ThrowsInputError("line 5", "size"));
}

TEST(Settings, AMisspeltRequiredKeyIsNamedAsMisspelt) {
  EXPECT_THAT([] { ReadFlash("[[steps]]\nknid = 'a'\n"); },
              ThrowsInputError("line 2", "Did you mean 'kind'"));
  EXPECT_THAT([] { ReadFlash("\n[[steps]]\n"); }, ThrowsInputError("line 2", "kind is missing"));
}

TEST(Settings, AnImpossibleValueGetsItsLine) {
  for (const char* line : {"image_ms = -1", "image_ms = '20 ms'", "image_ms = nan", "count = 1.5",
                           "count = 99999999999", "count = 1e300", "count = true",
                           "levels = [1, 'a']", "image_ms = 16,7"}) {
    EXPECT_THAT([&] { ReadFlash(std::string("[timing]\n") + line); }, ThrowsInputError("line 2"))
        << line;
  }
}

TEST(Settings, AChoiceSuggestsTheNearestName) {
  enum class Mask { kWhite, kPink };
  constexpr Names<Mask, 2> kMasks = {{{Mask::kWhite, "white"}, {Mask::kPink, "pink"}}};
  Mask mask = Mask::kWhite;
  Settings::Parse("kind = 'pink'").Read("kind", mask, kMasks);
  EXPECT_EQ(mask, Mask::kPink);
  EXPECT_THAT([&] { Settings::Parse("\nkind = 'wite'").Read("kind", mask, kMasks); },
              ThrowsInputError("line 2", "Did you mean 'white'"));
}

TEST(Settings, KeysKeepTheFilesOrder) {
  EXPECT_THAT(Settings::Parse("z = 1\n[m.b]\n[a]\n").Keys(), ElementsAre("z", "m", "a"));
}

TEST(Settings, CanonicalTextIgnoresLayoutButNotValues) {
  const std::string text = Settings::Parse("a = 1\nb = 0.1").Canonical();
  EXPECT_EQ(text, Settings::Parse("# note\nb=0.10\n\na = 1 # one").Canonical());
  EXPECT_NE(text, Settings::Parse("a = 1\nb = 0.1000001").Canonical());
}

TEST(Settings, DeepNestingIsRefused) {
  std::string dotted = "a";
  for (int level = 0; level < 200000; ++level) dotted += ".a";
  EXPECT_THAT([&] { ReadFlash("[" + dotted + "]"); }, ThrowsInputError("line 1", "dots"));
  EXPECT_THAT([&] { ReadFlash("a = " + std::string(100000, '[')); }, ThrowsInputError("line 1"));
}

TEST(Settings, DamagedTextIsReadOrRefusedAsBadInput) {
  const std::string clean =
      "[timing]\nimage_ms = 20.5\ncount = 3\nlevels = [0, 0.2]\n[[steps]]\nkind = \"a\"\n";
  constexpr std::string_view kLetters = "[]{}=.,\"'\n#e-1 a";
  Random random(Seed{3});
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = clean;
    for (int edit = 0; edit <= round % 3; ++edit) {
      text[random.Below(text.size())] = kLetters[random.Below(kLetters.size())];
    }
    try {
      EXPECT_GT(ReadFlash(text).image_ms, 0) << text;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("flash.toml, line")) << text;
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace firstsweep
