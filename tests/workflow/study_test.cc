#include <fmt/format.h>

#include "stimuli/image_io.h"
#include "study/hash.h"
#include "study/text.h"
#include "tests/support/test_study.h"
#include "workflow/analysis_step.h"
#include "workflow/built_in_protocols.h"
#include "workflow/import.h"
#include "workflow/init.h"
#include "workflow/model_step.h"
#include "workflow/stimuli_step.h"
#include "workflow/tools/inspect.h"
#include "workflow/tools/select.h"
#include "workflow/verify.h"

namespace firstsweep {
namespace {

TEST(Protocol, FaultsComeWithTheirLineAndTheNearestSpelling) {
  const std::string text = ProtocolText("rajaei2012");
  const auto read = [](const std::string& toml) {
    (void)ReadProtocol(Settings::Parse(toml, "p.toml"));
  };
  const auto line_of = [&](const char* word) {
    return fmt::format("p.toml, line {}:",
                       1 + std::ranges::count(text.substr(0, text.find(word)), '\n'));
  };
  EXPECT_THAT([&] { read(ReplaceAll(text, "mask_ms", "mask_sm")); },
              ThrowsInputError(line_of("mask_ms"), "'mask_ms'"));
  EXPECT_THAT([&] { read(ReplaceAll(text, "\"white_noise", "\"whitenoise")); },
              ThrowsInputError(line_of("\"white_noise"), "'white_noise'"));
  EXPECT_THAT(
      [&] {
        read(Edited(text, {{"factors.noise", "[0, 20]"}}));
      },
      ThrowsInputError(line_of("noise = ["), "from 0 to 1"));
  EXPECT_THAT(
      [&] {
        read(Edited(text, {{"timing.soa_ms", "10"}}));
      },
      ThrowsInputError(line_of("soa_ms"), "image_ms"));
  EXPECT_THAT(
      [&] {
        read(Edited(text, {{"models.hmax.vigilance", "0.5"}}));
      },
      ThrowsInputError("vigilance is not a setting"));
  EXPECT_GT(Fuzz(Settings::Parse(text).WithoutComments(), read, 400), 0);
}

TEST(Stimuli, TooFewPhotographsGivesTheCountsAndWritesNothing) {
  const TempFolder folder;
  EXPECT_THAT(
      [&] {
        InitStudy({folder / "s", "rajaei2012", GeneratedFolder() / "faces",
                   GeneratedFolder() / "clutter"},
                  {});
      },
      ThrowsInputError("60 different", "needs 316", "per_condition under [images] to 8"));
  EXPECT_FALSE(exists(folder / "s"));
  const Study study = InitStudy({.study = folder / "s",
                                 .protocol = "rajaei2012",
                                 .targets = GeneratedFolder() / "faces",
                                 .distractors = GeneratedFolder() / "clutter",
                                 .per_condition = 8},
                                {});
  EXPECT_EQ(study.protocol.stimuli.TestCount(), 40);
}

TEST(Stimuli, CrossedFactorsAreBalancedRotatedAndReproducible) {
  const Edits design = {{"factors.noise", "[0, 0.5]"},
                        {"factors.soa", "[0.03, 0.05]"},
                        {"factors.mask", "['none', 'block_shuffled']"},
                        {"images.per_condition", "1"},
                        {"design.assignment", "'rotated'"},
                        {"images.match", "['luminance']"}};
  const TestStudy study(design);
  const Manifest manifest = study.Open().Stimuli();
  std::set<std::string> meetings;
  for (int slot = 0; slot < 8; ++slot) {
    std::set<std::string> cells;
    for (const ManifestEntry& entry : manifest.TestSet(slot)) {
      cells.insert(entry.truth + entry.condition.Name());
      meetings.insert(entry.image + entry.condition.Name());
      EXPECT_EQ(entry.mask_file.empty(), entry.condition.Level("mask") == "none");
    }
    EXPECT_EQ(cells.size(), 16);
  }
  EXPECT_EQ(meetings.size(), 16 * 8);
  const std::string hash = Sha256OfFile(study.Root() / "stimuli/manifest.tsv");
  ASSERT_EQ(RunFirstsweep({"stimuli", study.Root(), "--force", "--threads", "1"}).status, 0);
  EXPECT_EQ(Sha256OfFile(study.Root() / "stimuli/manifest.tsv"), hash);
}

TEST(Stimuli, ACommonResolutionTakesSharpnessAwayAsACue) {
  SKIP_WITHOUT_TEST_DATA();
  for (const bool common : {true, false}) {
    const TempFolder folder;
    WriteFile(folder / "p.toml", Edited(ProtocolText("rajaei2012"),
                                        {{"images.common_resolution", common ? "true" : "false"},
                                         {"images.per_condition", "1"},
                                         {"images.training", "200"}}));
    MakeStimuli(InitStudy({folder / "s", folder / "p.toml", TestData() / "images/caltech101/Faces",
                           TestData() / "images/caltech5/background"},
                          {}),
                {});
    const double auc =
        Lookup(ReadTable(folder / "s/stimuli/checks/shortcuts.tsv"), {{"cue", "sharpness"}}, "auc");
    EXPECT_TRUE(common ? auc <= 0.7 : auc > 0.8) << auc;
  }
}

TEST(Models, ChangingTheTestImagesChangesNothingThatWasLearned) {
  const TempFolder folder;
  std::filesystem::copy(GeneratedFolder(), folder.Path(), std::filesystem::copy_options::recursive);
  const TestStudy study({{"images.targets", "''"},
                         {"images.source_height_px", "128"},
                         {"models.hmax.method", "'ga'"},
                         {"models.hmax.generations", "3"}});
  study.Edit({{"images.targets", TomlString(folder / "faces")},
              {"images.distractors", TomlString(folder / "clutter")}});
  RunModels(study.Open(), {}, {});
  std::filesystem::rename(study.Root() / "derivatives/models", folder / "before");
  for (const ManifestEntry& entry : study.Open().Stimuli().WithRole(Role::kTestBase)) {
    const auto file = folder / (entry.truth == "face" ? "faces" : "clutter") /
                      std::filesystem::path(entry.image).filename();
    WriteFile(file, EncodePng(255 - LoadGreyImage(file)));
  }
  MakeStimuli(study.Open(), {.force = true});
  RunModels(study.Open(), {}, {});
  const std::string differences =
      RunProcess({"diff", "-rq", "--exclude=provenance.json", folder / "before",
                  study.Root() / "derivatives/models"})
          .out;
  EXPECT_THAT(SplitAt(Trim(differences), '\n'),
              testing::ElementsAre(testing::HasSubstr("art/trials.tsv"),
                                   testing::HasSubstr("hmax/trials.tsv")));
}

TEST(Study, VerifyNamesEachFaultAndTheRemediesWork) {
  const TestStudy study;
  RunModels(study.Open(), {}, {});
  const auto faults = [&] { return VerifyStudy(study.Open(), {}).faults; };
  EXPECT_THAT(faults(), testing::IsEmpty());
  std::filesystem::remove(study.Root() / "stimuli/masks/0000002.png");
  study.Edit({{"models.art.vigilance", "0.7"}});
  EXPECT_THAT(faults(), testing::ElementsAre(testing::HasSubstr("masks/0000002.png"),
                                             testing::HasSubstr("firstsweep model")));
  EXPECT_THAT([&] { AnalyzeStudy(study.Open(), {}, {}); },
              ThrowsInputError("models/art", "other settings"));
  MakeStimuli(study.Open(), {});
  EXPECT_THAT(RunModels(study.Open(), {}, {}), testing::StartsWith("art:"));
  EXPECT_THAT(faults(), testing::IsEmpty());
  const auto provenance = study.Root() / "stimuli/provenance.json";
  WriteFile(provenance, ReplaceAll(ReadFile(provenance), "\"format\": 1", "\"format\": 2"));
  EXPECT_THAT(faults(), testing::Contains(testing::HasSubstr("Upgrade")));
}

TEST(Study, TheFormat1FixtureOpensWhole) {
  const TempFolder folder;
  std::filesystem::copy(SourceFolder() / "tests/fixtures/format-1", folder.Path(),
                        std::filesystem::copy_options::recursive);
  const Study study = OpenStudy(folder.Path());
  EXPECT_THAT(VerifyStudy(study, {}).faults, testing::IsEmpty());
  AnalyzeStudy(study, {}, {});
  const Table expected = ReadTable(folder / "derivatives/expected_performance.tsv");
  const Table found = ReadTable(folder / "derivatives/report/performance.tsv");
  for (const char* column : {"observer", "group", "condition", "n", "accuracy"}) {
    EXPECT_EQ(ColumnOf(found, column), ColumnOf(expected, column));
  }
  const Inspector inspector(study, "art", 0);
  const ManifestEntry& stimulus = inspector.Stimuli()[0];
  const cv::Mat noisy = inspector.Picture(stimulus, 0.3);
  ASSERT_EQ(RunFirstsweep({"inspect", folder.Path(), "--model", "art", "--level", "0.3", "--out",
                           folder / "inside.png"})
                .status,
            0);
  EXPECT_EQ(ReadFile(folder / "inside.png"), EncodePng(noisy));
  EXPECT_EQ(EncodePng(inspector.Picture(stimulus, stimulus.condition.Number("noise"))),
            EncodePng(inspector.Picture(stimulus, {})));
  EXPECT_NE(EncodePng(inspector.Picture(stimulus, {})), EncodePng(noisy));
}

TEST(Study, ImportedAnswersJoinByFileNameAndChosenTrialsAreBalanced) {
  const TestStudy study(Edits{{"images.per_condition", "6"},
                              {"models.hmax.features", "4"},
                              {"models.pixels.method", "'pixels'"}});
  RunModels(study.Open(), {}, {});
  std::string table = "file;said\n";
  for (const ManifestEntry& entry : study.Open().Stimuli().TestSet(0)) {
    table += fmt::format("C:\\x\\{};FACE\n", entry.stimulus.substr(5));
  }
  WriteFile(study.Beside() / "net.csv", table);
  ImportTrials(study.Open(), {study.Beside() / "net.csv"},
               {.columns = {"stimulus=file", "response=said"}}, "", {});
  AnalyzeStudy(study.Open(), {}, {});
  EXPECT_EQ(Lookup(ReadTable(study.Root() / "derivatives/report/performance.tsv"),
                   {{"group", "net"}, {"condition", "noise=0.4"}}, "false_alarm_rate"),
            1);
  EXPECT_EQ(Lookup(ReadTable(study.Root() / "derivatives/report/tests.tsv"), {{"group_b", "net"}},
                   "shared_stimuli"),
            12);

  const std::vector<std::string> lines =
      SplitAt(SelectTrials(study.Open(), {"pixels", "hmax"}, 20, {}), '\n');
  ASSERT_THAT(lines[2], testing::EndsWith("chosen trials"));
  EXPECT_LT(std::stoi(lines[2]), std::stoi(ReplaceAll(lines[3], "more than", "")));
  study.Edit({{"design.trials", "'chosen_trials.tsv'"}});
  std::map<std::string, int> cells;
  for (const ManifestEntry& entry : study.Open().Stimuli().TestSet(3)) {
    ++cells[entry.truth + entry.condition.Name()];
  }
  EXPECT_THAT(cells,
              testing::AllOf(testing::SizeIs(10), testing::Each(testing::Pair(testing::_, 2))));
}

}  // namespace
}  // namespace firstsweep
