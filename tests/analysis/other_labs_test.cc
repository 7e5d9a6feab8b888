// Other labs' files, held against their published values.
#include <fmt/format.h>

#include "analysis/analysis.h"
#include "analysis/trials/trial_files.h"
#include "analysis/trials/trial_reader.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

TrialTable LabTrials(const std::string& path, const TrialMapping& mapping = {}) {
  return ReadTrials(ListTrialFiles(std::vector{TestData() / "trials" / path}), mapping);
}

double MeanKappa(const TrialTable& trials, const std::string& other) {
  const Observations observations(trials, {.min_response_time_ms = 0});
  const auto rows = MeasureConsistency(observations, Bootstrap(observations, Seed{}), Seed{});
  return Lookup(MeanConsistencyTable(trials, rows), {{"group_a", "human"}, {"group_b", other}},
                "mean_kappa");
}

Table LabPerformance(const TrialTable& trials) {
  const Observations observations(trials, {.min_response_time_ms = 0});
  return PerformanceTable(trials,
                          MeasurePerformance(observations, Bootstrap(observations, Seed{})));
}

TEST(OtherLabs, ModelVsHumanNeedsNoMapping) {
  SKIP_WITHOUT_TEST_DATA();
  EXPECT_NEAR(
      MeanKappa(LabTrials("model-vs-human-uniform-noise", {.where = {"condition!=0,0.6,0.9"}}),
                "human"),
      0.434057, 1e-6);
  EXPECT_NEAR(MeanKappa(LabTrials("geirhos2020-cue-conflict"), "human"), 0.331052, 1e-6);
  EXPECT_NEAR(MeanKappa(LabTrials("geirhos2020-edges"), "human"), 0.318436, 1e-6);
  EXPECT_NEAR(MeanKappa(LabTrials("geirhos2020-edges"), "resnet50"), 0.036259, 1e-6);
  EXPECT_NEAR(MeanKappa(LabTrials("huber2023-salt-and-pepper/adults.csv"), "human"),
              (0.3118 + 0.1885 + 0.5076 + 0.5174) / 4, 1e-4);
}

TEST(OtherLabs, BidsGoNoGoAndManyClassesGiveThePublishedDPrime) {
  SKIP_WITHOUT_TEST_DATA();
  TrialMapping mapping{.columns = {"truth=value"},
                       .where = {"trial_type=stimulus", "value=animal_target,animal_distractor"},
                       .go_no_go = true};
  EXPECT_THAT([&] { LabTrials("delorme-animal-go-nogo-bids", mapping); },
              ThrowsInputError("--time-unit ms"));
  mapping.time_unit = "ms";
  const Table delorme = LabPerformance(LabTrials("delorme-animal-go-nogo-bids", mapping));
  EXPECT_NEAR(Lookup(delorme, {{"observer", "sub-002"}}, "d_prime"), 3.310687, 1e-6);
  EXPECT_NEAR(Lookup(delorme, {{"observer", "sub-002"}}, "median_correct_response_time"), 0.357,
              1e-9);
  const Table tang = LabPerformance(
      LabTrials("tang2018-masked-occlusion/trials.csv",
                {.columns = {"response=response_category", "condition=masked", "condition=soa"},
                 .target = "3"}));
  EXPECT_NEAR(Lookup(tang, {{"condition", "masked=1,soa=0.05"}}, "accuracy"), 0.4471, 1e-4);
  EXPECT_NEAR(Lookup(tang, {{"condition", "masked=1,soa=0.05"}}, "d_prime"), 1.23, 0.005);
}

TEST(OtherLabs, EachPresentersFilesAreReadOrNamed) {
  SKIP_WITHOUT_TEST_DATA();
  const auto count = [](const std::string& path, const TrialMapping& mapping) {
    const TrialTable table = LabTrials(path, mapping);
    return fmt::format("{} of {}", std::ranges::count(table.trials, true, &Trial::correct),
                       table.trials.size());
  };
  EXPECT_EQ(count("lab-formats/psychopy",
                  {.columns = {"truth=correct_target", "response=mouse.clicked_name"},
                   .where = {"trials.thisN"},
                   .labels = {"['left']=left", "['right']=right"}}),
            "8 of 8");
  EXPECT_EQ(count("lab-formats/jspsych-csv", {.columns = {"response_time=rt"},
                                              .where = {"phase=test", "correct"},
                                              .time_unit = "ms"}),
            "496 of 500");
  EXPECT_EQ(count("lab-formats/opensesame",
                  {.columns = {"correct=accuracy", "response_time=rt"}, .time_unit = "ms"}),
            "226 of 272");
  EXPECT_EQ(count("lab-formats/bids", {.columns = {"correct=Rsponse"}, .labels = {"2=0"}}),
            "95 of 96");
  EXPECT_EQ(count("ayzenberg-two-choice-psychojs",
                  {.columns = {"correct=resp.corr", "observer=participant"},
                   .where = {"trials.thisN", "participant=adult01"}}),
            "29 of 30");
  EXPECT_THAT([] { LabTrials("lab-formats/eprime/SAILS_001X00XS1.txt"); },
              ThrowsInputError("E-Prime", "E-DataAid"));
  EXPECT_THAT([] { LabTrials("lab-formats/jspsych/demo-simple-rt-task.json"); },
              ThrowsInputError("JSON", "CSV"));
}

}  // namespace
}  // namespace firstsweep
