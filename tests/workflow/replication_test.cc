#include <fmt/format.h>

#include "stimuli/image_io.h"
#include "study/files.h"
#include "tests/support/test_study.h"
#include "workflow/replication/results.h"

namespace firstsweep {
namespace {

constexpr const char* kSmallPlan = R"(
title = "Small"
[datasets.generated]
targets = "faces"
distractors = "clutter"
[hmax]
image_height_px = 64
patch_sizes = [4, 8]
[models.ga]
method = "ga"
features = 4
pool = 30
generations = 4
[models.art]
method = "art"
features = 4
[experiments.only]
datasets = "generated"
)";

std::vector<RunRecord> RunsOf(const Plan& plan) {
  const TempFolder store;
  return RunPlan(plan, store.Path(), {}, {});
}

Plan SmallPlan(const std::string& experiment) {
  Plan plan = ReadPlan(Settings::Parse(kSmallPlan + experiment), /*quick=*/false);
  LocateDatasets(plan, GeneratedFolder(), {});
  return plan;
}

// Each image that `run` tested shows another picture, under its old name and on its old side.
Plan WithOtherTestImages(Plan plan, const RunRecord& run, const TempFolder& folder) {
  std::vector<SourceImage>& images = plan.datasets[0].images;
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (run.outcomes[i] == kUntested) continue;
    const std::filesystem::path file = folder / fmt::format("{}.png", i);
    WriteFile(file, EncodePng(255 - LoadGreyImage(images[i].file) / 2), Durability::kLazy);
    images[i].file = file;
  }
  HashImages(images);
  return plan;
}

TEST(Replication, TestImagesReachNeitherTheSelectionNorTheChoiceOfVigilance) {
  const TempFolder folder;
  for (const char* split : {"split = 'halves'", "split = 'thirds'",
                            "split = 'counts'\ntrain_targets = 10\ntrain_distractors = "
                            "10\nselection = 10\ntest = 30"}) {
    const Plan plan = SmallPlan(fmt::format("repeats = 1\nmodels = 'ga'\n{}", split));
    const RunRecord before = RunsOf(plan)[0];
    const RunRecord after = RunsOf(WithOtherTestImages(plan, before, folder))[0];
    EXPECT_NE(after.auc, before.auc) << split;
    EXPECT_EQ(after.last_population, before.last_population) << split;
    ASSERT_EQ(after.places.size(), before.places.size());
    for (std::size_t i = 0; i < before.places.size(); ++i) {
      EXPECT_EQ(after.places[i].image, before.places[i].image);
      EXPECT_EQ(after.places[i].square, before.places[i].square);
    }
  }
  const RunRecord outer = RunsOf(SmallPlan("repeats = 1\nmodels = 'art'"))[0];
  const Plan sweep = SmallPlan(
      "repeats = 1\nvalidate = true\nswept_models = 'art'\nswept = 'vigilance'\nvalues = [0.6, "
      "0.9]");
  EXPECT_EQ(FormatTsv(RunsTable(RunsOf(WithOtherTestImages(sweep, outer, folder)))),
            FormatTsv(RunsTable(RunsOf(sweep))));
}

TEST(Replication, OutcomesGiveTheAccuracy) {
  for (const RunRecord& run : RunsOf(SmallPlan("repeats = 2\nmodels = ['ga', 'art']"))) {
    const auto count = [&](char outcome) {
      return 1.0 * std::ranges::count(run.outcomes, outcome);
    };
    EXPECT_EQ(count(kHit) + count(kMiss), 30);
    EXPECT_EQ(count(kFalseAlarm) + count(kCorrectRejection), 30);
    EXPECT_NEAR((count(kHit) + count(kCorrectRejection)) / 60, run.accuracy, 1.0 / 60);
  }
}

// Every run tests the same 40 + 40 images, and b misses the same `misses` targets in each.
Table ClaimsAfterMisses(int misses) {
  std::vector<RunRecord> records;
  for (int repeat = 0; repeat < 3; ++repeat) {
    for (const int missed : {0, misses}) {
      records.push_back({.model = missed == 0 ? "a" : "b",
                         .tested_on = 80,
                         .accuracy = 1 - missed / 80.0,
                         .outcomes = std::string(missed, kMiss) + std::string(40 - missed, kHit) +
                                     std::string(40, kCorrectRejection)});
    }
  }
  return ClaimTable({.claims = {{.a = "a", .b = "b"}, {.a = "b", .b = "a"}}}, GroupRuns(records));
}

TEST(Replication, RunsThatRepeatOneLuckyImageProveNothing) {
  const Table lucky = ClaimsAfterMisses(1);
  EXPECT_EQ(lucky.Text(0, "verdict"), "same direction, not significant");
  // The difference is 1/80, and its variance 2 (2/3) (39/40) / 80^2; t has 2 degrees of freedom.
  const double t = 1 / std::sqrt(2 * 2.0 / 3 * 39 / 40);
  EXPECT_NEAR(lucky.RequiredNumber(0, lucky.Column("p_paired")), 1 - t / std::sqrt(2 + t * t),
              1e-9);
  EXPECT_THAT(ColumnOf(ClaimsAfterMisses(30), "verdict"),
              testing::ElementsAre("replicated", "not replicated: the reverse"));
}

TEST(Slow, AReplicationsShardsMergeToTheTablesOfOneProcess) {
  const TempFolder folder;
  WriteFile(folder / "plan.toml", kSmallPlan + std::string("repeats = 3\nmodels = ['ga', 'art']"));
  const auto replicate = [&](const char* out, const std::vector<std::string>& more) {
    std::vector<std::string> arguments = {
        "replicate", folder / "plan.toml", "--data", GeneratedFolder(), "--out", folder / out};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return RunFirstsweep(arguments).err;
  };
  replicate("whole", {});
  for (const char* shard : {"2/2", "1/2"}) replicate("parts", {"--shard", shard});
  EXPECT_THAT(replicate("parts", {}), testing::HasSubstr("3 of 3 splits are done"));
  for (const char* table : {"runs.tsv", "summary.tsv", "tests.tsv"}) {
    EXPECT_EQ(ReadFile(folder / "parts" / table), ReadFile(folder / "whole" / table));
  }
}

}  // namespace
}  // namespace firstsweep
