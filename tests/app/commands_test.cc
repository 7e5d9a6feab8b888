// The program as users call it.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "model/hmax/array_files.h"
#include "stimuli/image_io.h"
#include "study/text.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

std::string Succeed(const std::vector<std::string>& arguments) {
  const ProcessResult result = RunFirstsweep(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

void ExpectBadInput(const std::vector<std::string>& arguments,
                    const std::vector<std::string>& words) {
  const ProcessResult result = RunFirstsweep(arguments);
  EXPECT_EQ(result.status, 2) << result.err;
  for (const std::string& word : words) EXPECT_THAT(result.err, testing::HasSubstr(word));
}

std::vector<std::string> OnGenerated(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--targets", GeneratedFolder() / "faces", "--distractors",
                                     GeneratedFolder() / "clutter"});
  return arguments;
}

TEST(Commands, FeaturesLoadInNumpyAndOctaveWithTheSameBitsOnAnyThreads) {
  const TempFolder folder;
  const std::string pool = folder / "pool";
  const std::string faces = GeneratedFolder() / "faces";
  Succeed({"learn", "--method", "random", "--features", "6", "--targets", faces, "--out", pool});
  for (const char* name : {"c2.npy", "c2.mat", "c2.tsv"}) {
    Succeed({"features", faces, "--prototypes", pool, "--out", folder / name});
  }
  Succeed({"features", faces, "--prototypes", pool, "--out", folder / "one.npy", "--threads", "1",
           "--c1", folder / "c1", "--matches", folder / "where.tsv"});
  EXPECT_EQ(ReadFile(folder / "one.npy"), ReadFile(folder / "c2.npy"));
  const float value = ReadNpy(folder / "c2.npy").values[7 * 6 + 2];
  EXPECT_EQ(static_cast<float>(ReadTable(folder / "c2.tsv").RequiredNumber(7, 3)), value);
  const std::string script = fmt::format(
      "import numpy; a = numpy.load('{0}/c2.npy'); print(a.shape, '%.5f' % a[7, 2], "
      "numpy.load('{0}/c1/generated_00000_c1_band2.npy').shape)",
      folder.Path().string());
  EXPECT_EQ(RunProcess({"/usr/bin/python3", "-c", script}).out,
            fmt::format("(60, 6) {:.5f} (4, 28, 33)\n", value));
  EXPECT_EQ(
      RunProcess({"octave-cli", "--eval",
                  fmt::format("load('{}'); printf('%d %.5f %s', rows(c2), c2(8, 3), images{{2}})",
                              (folder / "c2.mat").string())})
          .out,
      fmt::format("60 {:.5f} {}/generated_00002.png", value, faces));

  // Each prototype is found where it was cut.
  const Table origins = ReadTable(folder / "pool/prototypes.tsv");
  const Edits own = {{"image", faces + "/" + std::string(origins.Text(5, "image").substr(7))},
                     {"prototype", "5"},
                     {"band", "2"},
                     {"row", std::string(origins.Text(5, "row"))},
                     {"column", std::string(origins.Text(5, "column"))}};
  EXPECT_LT(Lookup(ReadTable(folder / "where.tsv"), own, "distance"), 1e-9);

  WriteFile(folder / "bad/narrow.png", EncodePng(cv::Mat::zeros(140, 30, CV_8U)));
  WriteFile(folder / "bad/text.jpg", "no image");
  ExpectBadInput({"features", folder / "bad", "--prototypes", pool, "--out", folder / "none.npy"},
                 {"narrow.png", "text.jpg"});
  ExpectBadInput({"features", faces, "--prototypes", pool, "--out", folder / "c2.npy"},
                 {"--force"});
  EXPECT_FALSE(exists(folder / "none.npy"));
}

TEST(Commands, AnArtPoolGoesOnLearning) {
  const TempFolder folder;
  Succeed({"learn", "--method", "art", "--targets", GeneratedFolder() / "faces", "--out",
           folder / "a"});
  Succeed({"learn", "--method", "art", "--targets", GeneratedFolder() / "clutter", "--continue",
           folder / "a", "--out", folder / "b"});
  const std::vector<std::string> before = ColumnOf(ReadTable(folder / "a/prototypes.tsv"), "image");
  const std::vector<std::string> after = ColumnOf(ReadTable(folder / "b/prototypes.tsv"), "image");
  EXPECT_GT(after.size(), before.size());
  EXPECT_TRUE(std::ranges::includes(std::multiset(after.begin(), after.end()),
                                    std::multiset(before.begin(), before.end())));
}

TEST(Commands, ShardsAndAMergeGiveTheTablesOfOneProcess) {
  const TempFolder folder;
  const auto evaluate = [&](const char* out, const std::vector<std::string>& more) {
    std::vector<std::string> arguments =
        OnGenerated({"evaluate", "--method", "ga", "--features", "4", "--generations", "3",
                     "--repeats", "3", "--out", folder / out});
    arguments.insert(arguments.end(), more.begin(), more.end());
    return RunFirstsweep(arguments);
  };
  evaluate("whole", {});
  evaluate("parts", {"--shard", "2/2"});
  evaluate("parts", {"--shard", "1/2"});
  EXPECT_THAT(evaluate("parts", {}).err, testing::HasSubstr("3 of 3 splits are done"));
  EXPECT_EQ(ReadFile(folder / "parts/runs.tsv"), ReadFile(folder / "whole/runs.tsv"));
  EXPECT_GT(
      Lookup(ReadTable(folder / "whole/runs.tsv"), {{"method", "ga"}, {"repeat", "3"}}, "auc"),
      0.7);
  EXPECT_EQ(evaluate("whole", {"--seed", "2"}).status, 2);
}

TEST(Commands, StatsPairsByOrderOrByColumn) {
  const TempFolder folder;
  const std::string file = folder / "t.csv";
  WriteFile(file, "id,g,v\n1,z,5\n2,z,7\n3,z,9\n3,a,8\n2,a,6\n1,a,4\n");
  const auto stats = [&](std::vector<std::string> more) {
    more.insert(more.begin(), "stats");
    more.insert(more.begin() + 2, {file, "--by", "g", "--value", "v", "--json"});
    return nlohmann::json::parse(Succeed(more));
  };
  EXPECT_NEAR(stats({"roc"})["auc"], 6.0 / 9, 1e-12);
  EXPECT_NEAR(stats({"rank-sum"})["p"], 0.7, 1e-12);
  EXPECT_NEAR(stats({"ks"})["statistic"], 1.0 / 3, 1e-12);
  EXPECT_EQ(stats({"signed-rank", "--pair", "id"})["p"], 0.25);
  EXPECT_EQ(stats({"signed-rank"})["p"], 0.75);
  ExpectBadInput({"stats", "ks", file, "--by", "id", "--value", "v"}, {"line 4", "third"});
}

TEST(Commands, DistortKeepsTheOrderOfItsFlagsAndForceKeepsOtherFiles) {
  const TempFolder folder;
  WriteFile(folder / "out/mine.txt", "mine");
  Succeed({"distort", GeneratedFolder() / "faces", GeneratedFolder() / "clutter", "--out",
           folder / "out", "--force", "--size", "40x30", "--salt-and-pepper", "0.2", "--inversion",
           "--contrast", "0.5", "--match", "histogram", "--mask", "pink_noise"});
  EXPECT_EQ(ReadFile(folder / "out/mine.txt"), "mine");
  EXPECT_EQ(ReadTable(folder / "out/manifest.tsv").Text(0, "recipe"),
            "salt_and_pepper(0.2) inversion(1) contrast(0.5)");
  EXPECT_EQ(LoadGreyImage(folder / "out/masks/generated_00001.png").size(), cv::Size(40, 30));
  EXPECT_LT(Lookup(ReadTable(folder / "out/checks/shortcuts.tsv"), {{"cue", "luminance"}}, "auc"),
            0.65);
  ExpectBadInput(
      {"distort", folder / "out/generated_00001.png", "--out", folder / "out", "--force"},
      {"would be replaced"});
}

TEST(Commands, DistortReplacesItsEarlierResultAndNothingElse) {
  const TestStudy study;
  const std::filesystem::path photos = study.Beside() / "photos";
  const std::string png = EncodePng(cv::Mat1b(20, 20, 99));
  for (const char* name : {"a.png", "a.tif", "a_2.png", "b.png"}) WriteFile(photos / name, png);
  Succeed({"distort", photos, "--out", photos / "out", "--mask", "pink_noise"});
  remove(photos / "b.png");
  Succeed({"distort", photos, "--out", photos / "out", "--negative", "--force"});
  EXPECT_THAT(ColumnOf(ReadTable(photos / "out/manifest.tsv"), "stimulus"),
              testing::ElementsAre("a.png", "a_3.png", "a_2.png"));
  EXPECT_FALSE(exists(photos / "out/b.png"));
  EXPECT_TRUE(is_empty(photos / "out/masks"));
  WriteFile(photos / "out/mine.png", png);
  EXPECT_THAT(Succeed({"distort", photos, "--out", photos / "out", "--force"}),
              testing::HasSubstr("Wrote 4 images"));
  ExpectBadInput({"distort", photos, "--out", study.Root() / "stimuli", "--force"}, {"study's"});
  ExpectBadInput({"evaluate", "--method", "random", "--targets", photos, "--distractors", photos,
                  "--out", study.Beside() / "same"},
                 {"other class"});
}

TEST(Commands, AFullDiskOrALinkOutOfTheStudyLeavesNoResult) {
  const TestStudy study;
  const std::string before = ReadFile(study.Root() / "stimuli/manifest.tsv");
  for (const char* step : {"stimuli", "model"}) {
    const ProcessResult result =
        RunProcess({"prlimit", "--fsize=3000", ProgramPath(), step, study.Root(), "--force"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::HasSubstr("cannot be written"));
  }
  EXPECT_EQ(ReadFile(study.Root() / "stimuli/manifest.tsv"), before);
  EXPECT_THAT(Succeed({"verify", study.Root()}), testing::HasSubstr("hmax has not been run"));
  std::filesystem::remove_all(study.Root() / "derivatives");
  create_directory(study.Beside() / "elsewhere");
  create_directory_symlink(study.Beside() / "elsewhere", study.Root() / "derivatives");
  ExpectBadInput({"model", study.Root()}, {"leads out"});
  EXPECT_TRUE(is_empty(study.Beside() / "elsewhere"));
}

// The tests named Slow stay out of the sanitizers' runs.

TEST(Slow, TheDemoNeedsNoDisplayAndItsSensitivityFalls) {
  const TempFolder folder;
  const ProcessResult result =
      RunProcess({"env", "-u", "DISPLAY", ProgramPath(), "demo", folder / "demo"});
  EXPECT_THAT(result.out, testing::AllOf(testing::HasSubstr("simulated observers"),
                                         testing::HasSubstr("report.html")));
  const Table groups = ReadTable(folder / "demo/derivatives/report/groups.tsv");
  EXPECT_GT(Lookup(groups, {{"group", "hmax"}, {"condition", "noise=0"}}, "d_prime"),
            2 + Lookup(groups, {{"group", "hmax"}, {"condition", "noise=0.8"}}, "d_prime"));
}

TEST(Slow, TheWalkThroughsCommandsRun) {
  const TempFolder folder;
  create_directory_symlink(GeneratedFolder() / "faces", folder / "cats");
  create_directory_symlink(GeneratedFolder() / "clutter", folder / "rooms");
  const std::string page = ReadFile(SourceFolder() / "docs/your-own-study.md");
  const auto blocks = [&](const std::string& language) {
    std::string text;
    for (std::size_t at = 0; (at = page.find("```" + language + "\n", at)) != std::string::npos;) {
      at = page.find('\n', at) + 1;
      text += page.substr(at, page.find("```", at) - at);
    }
    return text;
  };
  WriteFile(folder / "cats.toml", blocks("toml"));
  const ProcessResult result =
      RunProcess({"env", "-C", folder.Path(),
                  fmt::format("PATH={}:/usr/bin:/bin", ProgramPath().parent_path().string()), "sh",
                  "-ec", blocks("sh")});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_TRUE(exists(folder / "public/derivatives/report/report.html"));
}

TEST(Slow, EachReplicationRunsQuicklyAndNamesWhatIsMissing) {
  SKIP_WITHOUT_TEST_DATA();
  const TempFolder folder;
  // Stand-ins for GRAZ's bikes, to run both its protocols; its other classes stay missing.
  for (const char* name : {"data/graz01", "data/graz02"}) create_directories(folder / name);
  for (const auto& [link, target] : Edits{{"caltech101", "caltech101"},
                                          {"caltech5", "caltech5"},
                                          {"serre2007", "serre2007"},
                                          {"graz02/bikes", "caltech101/Motorbikes"},
                                          {"graz02/background", "caltech101/BACKGROUND_Google"},
                                          {"graz01/bikes", "caltech101/Motorbikes"},
                                          {"graz01/background", "caltech101/BACKGROUND_Google"}}) {
    create_directory_symlink(TestData() / "images" / target, folder / "data" / link);
  }
  for (const char* paper : {"rajaei2012", "ghodrati2012", "serre2007"}) {
    Succeed({"replicate", paper, "--data", folder / "data", "--out", folder / paper, "--quick"});
  }
  EXPECT_GT(Lookup(ReadTable(folder / "rajaei2012/runs.tsv"),
                   {{"model", "hmax"}, {"features", "1000"}}, "accuracy"),
            0.9);
  EXPECT_THAT(ReadFile(folder / "rajaei2012/report.html"), testing::HasSubstr("27 people"));
  EXPECT_GT(Lookup(ReadTable(folder / "ghodrati2012/runs.tsv"),
                   {{"dataset", "graz01_bikes"}, {"tested_on", "100"}}, "auc"),
            0.9);
  EXPECT_GT(
      Lookup(ReadTable(folder / "ghodrati2012/runs.tsv"),
             {{"dataset", "graz02_bikes"}, {"trained_on", "300"}, {"tested_on", "150"}}, "auc"),
      0.9);
  EXPECT_TRUE(exists(folder / "ghodrati2012/figures/graz02_roc.svg"));
  EXPECT_THAT(ReadFile(folder / "ghodrati2012/report.html"),
              testing::HasSubstr("no folder graz02/cars"));
  const Table people = ReadTable(folder / "serre2007/people_correlations.tsv");
  EXPECT_NEAR(Lookup(people, {{"observer", "people"}, {"images", "all"}}, "accuracy_percent"), 79.6,
              0.05);
  EXPECT_NEAR(Lookup(people, {{"observer", "Serre's model"}, {"images", "all"}}, "r_targets"), 0.32,
              0.005);
}

}  // namespace
}  // namespace firstsweep
