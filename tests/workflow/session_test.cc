#include "workflow/session.h"

#include <sys/resource.h>

#include <csignal>

#include "study/text.h"
#include "tests/support/scripted_screen.h"
#include "tests/support/test_study.h"
#include "workflow/analysis_step.h"
#include "workflow/stimuli_step.h"
#include "workflow/verify.h"
#include "workflow/withdraw.h"

namespace firstsweep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Table RunScripted(const TestStudy& test_study, const SessionRequest& request,
                  const std::function<void(ScriptedScreen&)>& script = {}) {
  const Study study = test_study.Open();
  ScriptedScreen screen;
  if (script) script(screen);
  Session session(study, request, {});
  session.Run(screen, {.screen = screen.Screen(), .refresh_hz = screen.refresh_hz});
  return ReadTable(session.Files().events);
}

TEST(Session, SwapsHandsShufflesAndFillsInTheTexts) {
  const TestStudy study(
      Edits{{"task.block_trials", "8"}, {"text.break", "'{done}/{total} {yes_key}'"}});
  const Table first = RunScripted(study, {"01"}, [](ScriptedScreen& screen) {
    screen.on_frame = [&](int trial, Phase /*phase*/) {
      if (trial == 21) {
        EXPECT_THAT(screen.texts, testing::IsSupersetOf({"8/20 F", "16/20 F"}));
      }
    };
  });
  const Table second = RunScripted(study, {"sub-02"});
  EXPECT_EQ(first.RowCount(), 20);
  EXPECT_THAT(ColumnOf(first, "stimulus"),
              testing::UnorderedElementsAreArray(ColumnOf(second, "stimulus")));
  EXPECT_NE(ColumnOf(first, "stimulus"), ColumnOf(second, "stimulus"));
  EXPECT_EQ(first.Text(0, "response"), "face");
  EXPECT_EQ(second.Text(0, "response"), "distractor");
  for (const auto& [column, value] : Edits{{"duration", "0.020000"},
                                           {"soa", "0.030000"},
                                           {"mask_duration", "0.080000"},
                                           {"response_time", "0.400000"}}) {
    EXPECT_THAT(ColumnOf(first, column), testing::Each(value));
  }
}

TEST(Session, ACrashATornLineAndAFullDiskLoseNothingAndKeepTheOrder) {
  const TestStudy whole;
  const TestStudy study;
  const std::filesystem::path journal = study.Root() / "sourcedata/sub-01" / kJournalFile;
  EXPECT_THROW(RunScripted(study, {"01"},
                           [](ScriptedScreen& screen) {
                             screen.on_frame = [](int trial, Phase phase) {
                               if (trial == 6 && phase == Phase::kMask) {
                                 throw std::logic_error("crash");
                               }
                             };
                           }),
               std::logic_error);
  AppendToFile(journal, std::string("{\"type\":\"answ\0\0", 15));
  EXPECT_THAT([&] { RunScripted(study, {"01"}); }, ThrowsInputError("--resume"));

  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit full{file_size(journal) + 4000, limit.rlim_max};
  (void)std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  EXPECT_THROW(RunScripted(study, {.participant = "01", .resume = true}), std::runtime_error);
  setrlimit(RLIMIT_FSIZE, &limit);

  const Table events = RunScripted(study, {.participant = "01", .resume = true});
  EXPECT_EQ(ColumnOf(events, "stimulus"), ColumnOf(RunScripted(whole, {"01"}), "stimulus"));
  EXPECT_THAT(std::vector({events.Text(3, "outcome"), events.Text(4, "outcome"),
                           events.Text(5, "outcome")}),
              ElementsAre("answered", "interrupted", "answered"));
  EXPECT_THAT(VerifyStudy(study.Open(), {}).faults, testing::IsEmpty());
  const std::string text = ReadFile(journal).substr(0, 3000);
  EXPECT_GT(Fuzz(
                text,
                [&](const std::string& other) {
                  WriteFile(journal, other, Durability::kLazy);
                  (void)ReadJournal(journal);
                },
                200),
            0);
}

TEST(Session, PausesQuitsAndTakesGoNoGoWithRatings) {
  const TestStudy study(
      {{"task.kind", "'go_no_go'"}, {"task.confidence_levels", "4"}, {"images.practice", "0"}});
  const Table events = RunScripted(study, {"01"}, [](ScriptedScreen& screen) {
    screen.answer = [](int trial) { return trial == 1 ? "" : "F"; };
    screen.text_keys = {"Space", "5", "3"};
    screen.on_frame = [&](int trial, Phase /*phase*/) {
      if (trial != 3) return;
      screen.events.push_back({{}, "Escape", screen.now_s});
      screen.text_keys = {"Q"};
    };
  });
  EXPECT_THAT(ColumnOf(events, "outcome"), ElementsAre("answered", "no-go", "answered"));
  EXPECT_THAT(ColumnOf(events, "response"), ElementsAre("face", "distractor", "face"));
  EXPECT_THAT(ColumnOf(events, "confidence"), testing::Each("3"));
}

TEST(Session, TheFirstPersonLocksTheDesignButNotTheWording) {
  const TestStudy study;
  RunScripted(study, {.pilot = true, .trials = 1});
  RunScripted(study, {.participant = "robot", .simulated = true, .trials = 1});
  study.Edit({{"timing.mask_ms", "90"}});
  RunScripted(study, {.participant = "01", .trials = 2});
  study.Edit({{"text.instructions", "'Mended.'"}});
  RunScripted(study, {.participant = "02", .trials = 2}, [&](ScriptedScreen& screen) {
    screen.on_frame = [&](int /*trial*/, Phase /*phase*/) {
      EXPECT_THAT([&] { RunScripted(study, {.participant = "02", .resume = true}); },
                  ThrowsInputError("another window"));
    };
  });
  EXPECT_THAT(ColumnOf(ReadTable(study.Root() / "sourcedata/design/amendments.tsv"), "sections"),
              ElementsAre("text"));
  EXPECT_THAT(
      [&] { RunScripted(study, {"03"}, [](ScriptedScreen& screen) { screen.refresh_hz = 200; }); },
      ThrowsInputError("100 Hz"));
  study.Edit({{"timing.mask_ms", "80"}});
  EXPECT_THAT([&] { RunScripted(study, {"03"}); }, ThrowsInputError("timing.mask_ms (it was 90)"));
  EXPECT_THAT([&] { MakeStimuli(study.Open(), {.force = true}); }, ThrowsInputError("locked"));
}

TEST(Session, ExclusionsAreCountedAndWithdrawingFreesTheSlotButNotTheId) {
  const TestStudy study(Edits{{"design.assignment", "'rotated'"}});
  const Table first = RunScripted(study, {"01"});
  RunScripted(study, {"02"}, [](ScriptedScreen& screen) {
    screen.answer = [](int trial) { return trial == 9 ? "" : "F"; };
    screen.on_frame = [&](int trial, Phase phase) {
      screen.now_s += trial == 5 && phase == Phase::kBlank ? 0.015 : 0;
    };
  });
  RunScripted(study, {"03"});
  const std::string people = ReadFile(study.Root() / "participants.tsv");
  WriteFile(study.Root() / "participants.tsv",
            people.substr(0, people.size() - 4) + "fell asleep\n");
  AnalyzeStudy(study.Open(), {}, {});
  EXPECT_THAT(ReadFile(study.Root() / "derivatives/report/exclusions.tsv"),
              testing::AllOf(HasSubstr("bad timing: image_long\t1"), HasSubstr("no answer\t1"),
                             HasSubstr("fell asleep\t20")));

  Withdraw(study.Open(), "01");
  EXPECT_THAT(RunProcess({"grep", "-rl", "sub-01", study.Root()}).out,
              testing::EndsWith("withdrawn.tsv\n"));
  EXPECT_EQ(RunProcess({"grep", "-rl", "--exclude=withdrawn.tsv", "sub-01", study.Root()}).out, "");
  EXPECT_THAT([&] { RunScripted(study, {"01"}); }, ThrowsInputError("withdrawn", "04"));
  EXPECT_THAT(ColumnOf(RunScripted(study, {"04"}), "stimulus"),
              testing::UnorderedElementsAreArray(ColumnOf(first, "stimulus")));
}

TEST(Session, AnAdaptiveRunResumesToTheSameStimuliAndCanRestoreThem) {
  const TestStudy whole(Edits{{"images.per_condition", "8"}}, "adaptive_threshold");
  const TestStudy study(Edits{{"images.per_condition", "8"}}, "adaptive_threshold");
  const auto always_yes = [](ScriptedScreen& screen) { screen.answer = [](int) { return "F"; }; };
  RunScripted(study, {.participant = "01", .trials = 5}, always_yes);
  const Table events = RunScripted(study, {.participant = "01", .resume = true}, always_yes);
  EXPECT_EQ(ColumnOf(events, "stim_sha256"),
            ColumnOf(RunScripted(whole, {"01"}, always_yes), "stim_sha256"));
  // An observer at chance is led to the easiest level.
  EXPECT_LT(events.RequiredNumber(15, events.Column("noise")),
            events.RequiredNumber(0, events.Column("noise")));
  RunScripted(study, {.participant = "02", .trials = 3});
  EXPECT_THAT(AnalyzeStudy(study.Open(), {}, {}), HasSubstr("sub-02 has done only 3 of 16"));
  const Table thresholds = ReadTable(study.Root() / "derivatives/report/adaptive_thresholds.tsv");
  EXPECT_EQ(Lookup(thresholds, {{"observer", "sub-01"}}, "trials"), 16);
  EXPECT_THAT(std::string(thresholds.Text(0, "note")), HasSubstr("guessing"));
  EXPECT_THAT(RunFirstsweep({"distort", GeneratedFolder() / "faces", "--out",
                             study.Root() / "sourcedata/sub-01", "--force"})
                  .err,
              HasSubstr("study's stimuli"));
  std::filesystem::remove_all(study.Root() / "sourcedata/sub-01/adaptive");
  EXPECT_THAT(MakeStimuli(study.Open(), {}), HasSubstr("Restored 16 files"));
}

TEST(Session, ATraceFindsItsSession) {
  const TestStudy study;
  RunScripted(study, {"01"});
  RunScripted(study, {"02"});
  Table trace({"time", "level"});
  for (const TrialRecord& trial :
       ReadJournal(study.Root() / "sourcedata/sub-02" / kJournalFile).trials) {
    for (const auto& [phase, name] : kPhases) {
      trace.AddRow({*trial.FirstFlip(phase).onset_s + 0.004, PhotodiodeOptions().greys[phase]});
    }
  }
  WriteTable(study.Beside() / "diode.tsv", trace);
  EXPECT_THAT(
      RunFirstsweep({"display-check", study.Root(), "--trace", study.Beside() / "diode.tsv"}).out,
      testing::AllOf(HasSubstr("session 02"), HasSubstr("Lag: 4.00 ms"),
                     HasSubstr("Disagreements: 0")));
}

TEST(Session, AStudyAndItsExportAreValidBidsAndTheExportGivesNothingAway) {
  const TestStudy study;
  RunScripted(study, {.pilot = true, .trials = 2});
  RunScripted(study, {.participant = "01", .demographics = {47, "female"}});
  const std::filesystem::path copy = study.Beside() / "public";
  ASSERT_EQ(RunFirstsweep({"model", study.Root()}).status, 0);
  ASSERT_EQ(RunFirstsweep({"analyze", study.Root()}).status, 0);
  EXPECT_THAT(ReadFile(study.Root() / "derivatives/report/report.html"), HasSubstr("image/png"));
  const ProcessResult exported = RunFirstsweep({"export", study.Root(), "--out", copy});
  ASSERT_EQ(exported.status, 0) << exported.err;
  for (const auto& root : {study.Root(), copy}) {
    const ProcessResult validator = RunProcess({"bids-validator", root});
    EXPECT_EQ(validator.status, 0) << validator.out;
  }
  EXPECT_EQ(RunProcess({"grep", "-rlE",
                        "female|pilot0|image/png|IHDR|" +
                            std::filesystem::temp_directory_path().string() + "/",
                        copy})
                .out,
            "");

  EXPECT_THAT(VerifyStudy(OpenStudy(copy), {}).notes, testing::Contains(HasSubstr("no pictures")));

  WriteFile(copy / "protocol.toml",
            Edited(ReadFile(copy / "protocol.toml"),
                   {{"images.targets", TomlString(GeneratedFolder() / "faces")},
                    {"images.distractors", TomlString(GeneratedFolder() / "clutter")}}));
  MakeStimuli(OpenStudy(copy), {});
  EXPECT_THAT(VerifyStudy(OpenStudy(copy), {}).faults, testing::IsEmpty());
  EXPECT_EQ(ReadFile(copy / "stimuli/test/0000005.png"),
            ReadFile(study.Root() / "stimuli/test/0000005.png"));
}

}  // namespace
}  // namespace firstsweep
