#include <csignal>
#include <opencv2/core.hpp>

#include "experiment/journal.h"
#include "tests/rig/watcher.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

void ExpectRefusal(const Rig& rig, const TestStudy& study, const std::vector<std::string>& words) {
  // On a busy machine the display check can refuse the virtual screen first.
  ProcessResult result{.err = "No data is collected"};
  for (int attempt = 0; attempt < 5 && result.err.find("No data is collected") != std::string::npos;
       ++attempt) {
    result = rig.Run({"session", study.Root(), "--participant", "01"});
  }
  EXPECT_EQ(result.status, 2);
  for (const std::string& word : words) EXPECT_THAT(result.err, testing::HasSubstr(word));
  EXPECT_FALSE(exists(study.Root() / "sourcedata"));
}

TEST(Refusals, AnUnpacedDisplayCollectsNoDataButRunsAPilot) {
  Rig rig(RigKind::kUnpaced);
  const TestStudy study;
  EXPECT_EQ(rig.Run({"display-check"}).status, 2);
  const ProcessResult refused = rig.Run({"session", study.Root(), "--participant", "01"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, testing::HasSubstr("No data is collected"));
  EXPECT_FALSE(exists(study.Root() / "sourcedata"));

  const auto pilot = rig.Start({"session", study.Root(), "--pilot", "--trials", "3"});
  Watch(rig, *pilot, {.size = {150, 128}});
  EXPECT_EQ(pilot->Wait(), 0) << pilot->Errors();
  EXPECT_THAT(
      ColumnOf(ReadTable(study.Root() / "sourcedata/pilots/pilot001/pilot001_events.tsv"), "phase"),
      testing::ElementsAre("pilot", "pilot", "pilot"));
  EXPECT_FALSE(exists(study.Root() / "sourcedata/design"));
}

TEST(Refusals, AFractionalDesktopScaleIsUnfit) {
  const ProcessResult result =
      Rig(RigKind::kWayland, 100, /*wayland_scale=*/1.5).Run({"display-check"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("scale is fractional"));
}

TEST(Refusals, DurationsNeverRoundInSilence) {
  ExpectRefusal(Rig(RigKind::kX11, 60), TestStudy(), {"image_ms = 16.", "soa_ms = 33."});
}

TEST(Refusals, AMissingGlyphOrAChangedStimulusStopsTheSessionBeforehand) {
  const Rig rig(RigKind::kX11);
  const TestStudy study(Edits{{"text.end", "'Спасибо, ευχαριστώ, 谢谢'"}});
  ExpectRefusal(rig, study, {"U+8C22"});
  WriteFile(study.Root() / "stimuli/test/0000003.png",
            ReadFile(study.Root() / "stimuli/test/0000004.png"));
  ExpectRefusal(rig, study, {"0000003.png", "hash"});
}

TEST(Console, StartsASessionForTheNextFreeId) {
  Rig rig(RigKind::kX11);
  const TestStudy study(Edits{{"images.per_condition", "1"}});
  ASSERT_EQ(RunFirstsweep({"model", study.Root()}).status, 0);
  const auto console = rig.Start({"session", study.Root()});
  const auto click = [&](const char* x, const char* y) {
    SleepFor(0.4);
    ASSERT_EQ(RunProcess({"env", "DISPLAY=" + rig.DisplayName(), "xdotool", "mousemove", x, y,
                          "sleep", "0.2", "mousedown", "1", "sleep", "0.2", "mouseup", "1"})
                  .status,
              0);
  };
  for (const double until_s = RigClock() + 20;
       rig.Screen().at<cv::Vec4b>(700, 500)[0] == 0 && RigClock() < until_s;) {
    SleepFor(0.05);
  }
  // Every page, then the button on the page Run.
  for (const char* y : {"72", "112", "152", "232"}) click("60", y);
  // Inside a model, the slider turns a clean picture into noise, whose neighbouring pixels differ.
  const auto grain = [&] {
    const cv::Mat stimulus = rig.Screen()(cv::Rect(330, 150, 60, 60));
    return cv::norm(stimulus.rowRange(1, 60), stimulus.rowRange(0, 59), cv::NORM_L1) /
           stimulus.total() / 3;
  };
  for (int attempt = 0; attempt < 10 && grain() < 20; ++attempt) click("760", "60");
  EXPECT_GT(grain(), 20);
  for (int attempt = 0; attempt < 10 && grain() > 15; ++attempt) click("180", "60");
  EXPECT_LT(grain(), 15);
  click("60", "192");
  const auto journal = study.Root() / "sourcedata/sub-01" / kJournalFile;
  for (int attempt = 0; attempt < 20 && !exists(journal); ++attempt) click("300", "36");
  double next_look_s = 0;
  Robot robot{.size = {150, 128}};
  robot.on_look = [&] {
    if (RigClock() < next_look_s) return;
    next_look_s = RigClock() + 0.5;
    if (exists(journal) && ReadFile(journal).find(R"("what":"end")") != std::string::npos) {
      console->Signal(SIGTERM);
    }
  };
  EXPECT_EQ(Watch(rig, *console, robot).size(), 12);
  EXPECT_EQ(console->Wait(), 0) << console->Errors();
  EXPECT_THAT(ColumnOf(ReadTable(study.Root() / "participants.tsv"), "participant_id"),
              testing::ElementsAre("sub-01"));
}

}  // namespace
}  // namespace firstsweep
