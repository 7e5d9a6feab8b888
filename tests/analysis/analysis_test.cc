#include "analysis/analysis.h"

#include <fmt/format.h>

#include "analysis/statistics/distributions.h"
#include "analysis/trials/trial_reader.h"
#include "experiment/simulated_observer.h"
#include "tests/support/test_study.h"
#include "workflow/analysis_step.h"

namespace firstsweep {
namespace {

// Simulated observers. Groups of one `seed` find the same images hard.
void AddSimulated(TrialTable& table, const std::string& group, int observers,
                  const std::string& condition, double d_prime, Seed seed) {
  table.true_classes = {table.classes.Add("no"), table.target = table.classes.Add("yes")};
  for (int i = 0; i < observers; ++i) {
    const TrialObserver observer{fmt::format("{}{}", group, i), table.groups.Add(group)};
    const NameId id = std::ranges::find(table.observers, observer.name, &TrialObserver::name) -
                      table.observers.begin();
    if (id == table.observers.size()) table.observers.push_back(observer);
    for (NameId image = 0; image < 120; ++image) {
      const std::string name = fmt::format("{} {}", condition, image);
      const SimulatedAnswer answer =
          SimulateAnswer({.seed = seed}, observer.name, name, image % 2 == 1, d_prime);
      table.trials.push_back({.observer = id,
                              .stimulus = table.stimuli.Add(name),
                              .image = table.images.Add(name),
                              .condition = table.conditions.Add(condition),
                              .truth = image % 2,
                              .response = answer.yes ? 1U : 0U,
                              .correct = answer.yes == (image % 2 == 1),
                              .response_time_s = answer.response_time_s,
                              .score = answer.evidence});
    }
  }
}

// Each pair of groups is a study of its own, with its own observers and image effects.
TEST(Bootstrap, IntervalsCoverPlantedValuesWhereRankTestsCryWolf) {
  constexpr int kStudies = 200;
  TrialTable table;
  AnalysisOptions options;
  for (std::uint64_t study = 0; study < kStudies; ++study) {
    options.comparisons.push_back({fmt::format("a{}_", study), fmt::format("b{}_", study)});
    AddSimulated(table, options.comparisons.back().a, 8, std::to_string(study), 1.5, Seed{study});
    AddSimulated(table, options.comparisons.back().b, 8, std::to_string(study), 1.5,
                 Seed{study + kStudies});
  }
  const Observations observations(table, options);
  const Bootstrap bootstrap(observations, Seed{1});
  std::array<double, 3> shares{};
  for (const Family& family : CompareGroups(observations, bootstrap, options)) {
    shares[0] += family.comparisons.at(0).verdict == "different" ? 1.0 / kStudies : 0;
    shares[1] += family.comparisons[0].rank_sum->p < 0.05 ? 1.0 / kStudies : 0;
  }
  for (const GroupPerformance& group : MeasurePerformance(observations, bootstrap)) {
    shares[2] += group.d_prime->interval->low < 1.5 && 1.5 < group.d_prime->interval->high
                     ? 0.5 / kStudies
                     : 0;
  }
  RecordProperty("false_alarms_rank_sum_coverage", fmt::format("{:.3f}", fmt::join(shares, " ")));
  EXPECT_NEAR(shares[0], 0.05, 0.035);
  EXPECT_GT(shares[1], 0.1);
  EXPECT_NEAR(shares[2], 0.95, 0.03);
}

TEST(Analysis, RecoversAThresholdAndSharedErrorsAndALaterModelChangesNothing) {
  const PsychometricCurve planted{.location = 0.5, .scale = -0.12, .lapse = 0.03};
  const auto study = [&](const std::vector<std::string>& groups) {
    TrialTable table;
    for (const std::string& group : groups) {
      for (const double noise : {0.0, 0.2, 0.4, 0.6, 0.8}) {
        AddSimulated(table, group, 12, fmt::format("noise={}", noise),
                     2 * NormalQuantile(planted.At(noise)),
                     Seed{group == "twin" || group == "human" ? 1U : 2U});
      }
    }
    return table;
  };
  const TrialTable two = study({"human", "twin"});
  const TrialTable three = study({"other", "human", "twin"});
  const Analysis before(two, {});
  const Analysis after(three, {});
  EXPECT_LT(before.curves[0].interval->low, 0.5);
  EXPECT_GT(before.curves[0].interval->high, 0.5);
  EXPECT_LT(before.curves[0].interval->high - before.curves[0].interval->low, 0.2);
  const Edits twin = {{"group_a", "human"}, {"group_b", "twin"}, {"condition", "noise=0.6"}};
  const Edits other = {{"group_a", "human"}, {"group_b", "other"}, {"condition", "noise=0.6"}};
  EXPECT_EQ(Lookup(TestsTable(two, before.families), twin, "p_holm"),
            Lookup(TestsTable(three, after.families), twin, "p_holm"));
  // At chance, two normal variables that correlate by 0.35 agree with kappa = 2 asin(0.35) / pi.
  EXPECT_NEAR(Lookup(ConsistencyTable(three, after.consistency), twin, "kappa"), 0.22, 0.05);
  EXPECT_NEAR(Lookup(ConsistencyTable(three, after.consistency), other, "kappa"), 0, 0.05);
  const Table correlations = CorrelationTable(three, after.images);
  EXPECT_NEAR(Lookup(correlations, twin, "r"), Lookup(correlations, twin, "reliability"), 0.1);
}

TEST(Analysis, ALowCeilingDoesNotDragTheThreshold) {
  const PsychometricCurve planted{.location = 0.3, .scale = 0.06, .lapse = 0.25};
  TrialTable table;
  for (const double soa : {0.0, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0}) {
    for (const std::uint64_t seed : {1, 2, 3}) {
      AddSimulated(table, "human", 12, fmt::format("soa={}", soa),
                   2 * NormalQuantile(planted.At(soa)), Seed{seed});
    }
  }
  const Curve by_default = Analysis(table, {}).curves[0];
  EXPECT_NEAR(by_default.fit.curve->location, 0.3, 0.05);
  EXPECT_NEAR(by_default.fit.curve->lapse, 0.25, 0.03);
  const Curve held = Analysis(table, {.lapse_max = 0.1}).curves[0];
  EXPECT_GT(held.fit.curve->location, 0.5);
  EXPECT_THAT(std::string(held.ceiling_note), testing::HasSubstr("lapse_max"));
}

TEST(Analysis, AHandfulOfImagesGivesNoVerdict) {
  const auto verdict_on = [](NameId images) {
    TrialTable table;
    AddSimulated(table, "human", 8, "all", 3, Seed{1});
    AddSimulated(table, "other", 8, "all", -1, Seed{1});
    std::erase_if(table.trials, [&](const Trial& trial) { return trial.image >= images; });
    return std::string(Analysis(table, {}).families.at(0).comparisons.at(0).verdict);
  };
  EXPECT_EQ(verdict_on(8), "inconclusive");
  EXPECT_EQ(verdict_on(12), "different");
}

TEST(Analysis, AmbiguousOrClashingTablesAreRefused) {
  const TempFolder folder;
  const auto read = [&](const std::string& text) {
    WriteFile(folder / "t.csv", text, Durability::kLazy);
    const TrialTable table = ReadTrials(std::vector{folder / "t.csv"});
    (void)Observations(table, {});
  };
  EXPECT_THAT([&] { read("stimulus,stim_sha256,correct\na,11,1\na,22,0\n"); },
              ThrowsInputError("line 3", "another hash"));
  EXPECT_THAT([&] { read("truth,response\ncat,f\ndog,j\n"); },
              ThrowsInputError("line 2", "--label 'f=CLASS'"));
  EXPECT_THAT([&] { read("truth,response\ncat,cat\n,dog\n"); },
              ThrowsInputError("line 3", "--where"));
  EXPECT_THAT([&] { read("observer,correct,planned_duration\na,1,0.02\nb,1,0.0167\n"); },
              ThrowsInputError("different timings"));
  EXPECT_GT(Fuzz("observer,condition,truth,response,response_time,outcome\na,n=1,yes,no,0.5,"
                 "answered\nb,n=2,no,,,no-go\n",
                 read, 500),
            0);
}

TEST(Report, UsersTextStaysTextInThePageTheFiguresAndTheTables) {
  const TempFolder folder;
  const std::string touch = "touch " + (folder / "ran").string();
  Table table({"observer", "group", "condition", "truth", "response"});
  for (const char* group : {"<script>document.title='ran'</script>", "=1+1"}) {
    for (const std::string& condition :
         {"`" + touch + "`", "a'\n!" + touch + "\n", std::string("50% x_y^2 @z \\")}) {
      for (const char* truth : {"yes", "no"}) table.AddRow({"@me", group, condition, truth, "yes"});
    }
  }
  WriteTable(folder / "t.tsv", table);
  AnalyzeFiles({folder / "t.tsv"}, {}, {}, folder / "out", {});
  EXPECT_FALSE(exists(folder / "ran"));
  EXPECT_THAT(ReadFile(folder / "out/figures/d_prime.svg"), testing::HasSubstr("50% x_y^2 @z \\"));
  EXPECT_THAT(ReadFile(folder / "out/performance.tsv"), testing::HasSubstr("'@me\t'=1+1\t"));
  const ProcessResult browser = RunProcess({"chromium", "--headless", "--no-sandbox",
                                            "--disable-gpu", "--disable-background-networking",
                                            "--user-data-dir=" + (folder / "profile").string(),
                                            "--dump-dom", folder / "out/report.html"});
  EXPECT_THAT(browser.out, testing::AllOf(testing::HasSubstr("<title>t.tsv</title>"),
                                          testing::HasSubstr("&lt;script&gt;"),
                                          testing::HasSubstr("Figure 1.")));
}

}  // namespace
}  // namespace firstsweep
