// Real sessions on virtual screens, held against what a second process saw.
#include <fcntl.h>
#include <fmt/format.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <opencv2/core.hpp>

#include "analysis/statistics/descriptive.h"
#include "tests/rig/agreement.h"
#include "tests/support/test_study.h"
#include "workflow/built_in_protocols.h"
#include "workflow/session_files.h"

namespace firstsweep {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

struct RobotSession {
  RobotSession(Rig& rig, const TestStudy& study, Robot robot, int stall_period = 0) {
    std::unique_ptr<Process> program;
    if (stall_period > 0) {
      robot.on_phase = [&](int trial, Phase phase, SeenTrial& one) {
        if (trial % stall_period != stall_period - 1 || phase != Phase::kMask) return;
        program->Signal(SIGSTOP);
        wake_s = RigClock() + 4 * rig.PeriodS();
        one.stalled = true;
      };
      robot.on_look = [&] {
        if (RigClock() > wake_s) program->Signal(SIGCONT), wake_s = HUGE_VAL;
      };
    }
    // On a busy machine the display check can rightly refuse the virtual screen for a moment.
    for (int attempt = 0; attempt < 5 && seen.empty(); ++attempt) {
      program = rig.Start({"session", study.Root(), "--participant", "01", "--simulated"});
      seen = Watch(rig, *program, robot);
    }
    messages = program->Errors();
    EXPECT_EQ(program->Wait(), 0) << messages;
    log = ReadJournal(FilesOf(study.Open().folder, "01", false).JournalFile());
  }

  double wake_s = HUGE_VAL;
  std::vector<SeenTrial> seen;
  SessionLog log;
  std::string messages;
};

void ExpectLogToAgree(Rig& rig, const TestStudy& study, const std::string& source,
                      const std::string& note) {
  const RobotSession session(rig, study, KnowingRobot(study.Open()), /*stall_period=*/6);
  EXPECT_THAT(session.messages, HasSubstr(note));
  ASSERT_EQ(session.log.trials.size(), 42);
  EXPECT_EQ(session.log.sittings[0].onset_source, source);
  const Agreement agreement =
      CompareWithLog(rig, session.seen, session.log, study.Open().Stimuli());
  EXPECT_THAT(agreement.faults, IsEmpty());
  // Frames do drop on a shared machine, but these checks must have had trials to judge.
  EXPECT_GE(agreement.pictures_compared, 40);
  EXPECT_GE(agreement.stalled, 2);
  ASSERT_GE(agreement.exact_and_ok, 12);
  EXPECT_NEAR(*Median(agreement.onset_errors_ms), 0, 3);
  EXPECT_NEAR(*Median(agreement.response_time_errors_ms), 0, 3);
}

TEST(Sessions, OnX11TheLogAgreesWithTheScreen) {
  Rig rig(RigKind::kX11);
  const TestStudy study(Edits{{"images.per_condition", "4"}, {"task.block_trials", "15"}});
  // Xvfb cannot flip.
  ExpectLogToAgree(rig, study, "oml_sync_control", "no page flips");
}

TEST(Sessions, OnWaylandWithDesktopScalingTheLogAgreesWithTheScreen) {
  Rig rig(RigKind::kWayland, 100, /*wayland_scale=*/2);
  ExpectLogToAgree(rig, TestStudy(Edits{{"images.per_condition", "4"}}), "wp_presentation",
                   "1024 x 768 pixels");
}

TEST(Sessions, OnWaylandAKeyboardThatIsPluggedInAgainAnswers) {
  Rig rig(RigKind::kWayland);
  Robot robot{.size = {150, 128}};
  robot.on_phase = [&](int trial, Phase phase, SeenTrial& /*seen*/) {
    if (phase == Phase::kMask && trial == 1) rig.ReplugKeyboard();
  };
  const RobotSession session(rig, TestStudy(Edits{{"images.per_condition", "1"}}), robot);
  ASSERT_EQ(session.log.trials.size(), 12);
  EXPECT_EQ(session.log.trials.back().end.key, "F");
}

TEST(Sessions, EachShippedProtocolRunsFromInitToReport) {
  for (const std::string& name : ProtocolNames()) {
    SCOPED_TRACE(name);
    // Without OML for one of them, so that the estimated onsets are used too.
    Rig rig(name == "serre2007" ? RigKind::kEstimate : RigKind::kX11,
            name.ends_with("60hz") ? 60 : 100);
    const bool one_cell = name == "serre2007" || name == "adaptive_threshold";
    const TestStudy study(
        {{"images.per_condition", one_cell ? "8" : (name == "soa_sweep" ? "1" : "2")}}, name);
    Robot robot = KnowingRobot(study.Open());
    robot.idle_keys.emplace_back("2");
    const RobotSession session(rig, study, robot);
    EXPECT_EQ(session.log.sittings.at(0).onset_source,
              name == "serre2007" ? "estimate" : "oml_sync_control");
    for (const char* step : {"model", "analyze", "verify"}) {
      const ProcessResult result = RunFirstsweep({step, study.Root()});
      ASSERT_EQ(result.status, 0) << result.err;
    }
    const Table events = ReadTable(study.Open().folder.Events("01"));
    const std::vector<std::string> answered =
        ColumnOf(ReadTable(study.Root() / "derivatives/models/hmax/trials.tsv"), "stim_sha256");
    EXPECT_THAT(ColumnOf(events, "stim_sha256"), testing::IsSubsetOf(answered));
    EXPECT_GE(std::ranges::count(ColumnOf(events, "correct"), "1"), 11);
    EXPECT_THAT(ColumnOf(events, "confidence"), testing::Each(name == "soa_sweep" ? "2" : "n/a"));
    EXPECT_THAT(ReadFile(study.Root() / "derivatives/report/report.html"),
                HasSubstr("simulated against hmax"));
  }
}

TEST(Sessions, EarlyHeldAndForeignKeysNeverAnswerAndLayoutsChangeNothing) {
  Rig rig(RigKind::kX11);
  // On a French keyboard, the places of Q and W bear A and Z.
  ASSERT_EQ(RunProcess({"setxkbmap", "-display", rig.DisplayName(), "fr"}).status, 0);
  const TestStudy study({{"images.per_condition", "1"},
                         {"task.keys", R"(["Q", "W"])"},
                         {"timing.fixation_ms", "100"},
                         {"timing.deadline_ms", "900"}});
  Robot robot{.size = {150, 128}, .answer = [](int trial, const SeenTrial&) {
                return trial == 3 || trial == 6 ? "" : "W";
              }};
  double return_s = HUGE_VAL;
  double ungrab_s = HUGE_VAL;
  robot.on_phase = [&](int trial, Phase phase, SeenTrial& /*seen*/) {
    if (phase == Phase::kFixation && trial == 2) rig.Keys().Tap("Q");
    if (phase == Phase::kFixation && trial == 0) {
      SleepFor(0.02);
      EXPECT_EQ(rig.Screen().at<cv::Vec4b>(384, 505)[1], 0) << "the fixation cross";
    }
    // Held for the whole trial, and long enough to repeat.
    if (phase == Phase::kFixation && (trial == 3 || trial == 4)) rig.Keys().Set("Q", trial == 3);
    if (phase == Phase::kMask && trial == 6) rig.Keys().StealFocus(), return_s = RigClock() + 0.6;
    if (phase == Phase::kMask && trial == 9) rig.Keys().SetGrab(true), ungrab_s = RigClock() + 0.4;
  };
  robot.on_look = [&] {
    if (RigClock() > return_s) rig.Keys().ReturnFocus(), return_s = HUGE_VAL;
    if (RigClock() > ungrab_s) rig.Keys().SetGrab(false), ungrab_s = HUGE_VAL;
  };
  const RobotSession session(rig, study, robot);
  ASSERT_EQ(session.log.trials.size(), 12);
  EXPECT_EQ(session.log.trials[2].end.key, "W");
  EXPECT_GT(session.log.trials[2].end.response_time_s.value(), 0.1);
  EXPECT_EQ(session.log.trials[3].end.outcome, Outcome::kTimeout);
  EXPECT_EQ(session.log.trials[6].end.timing, "focus_lost");
  EXPECT_EQ(session.log.trials[7].end.key, "W");
  EXPECT_EQ(session.log.trials[9].end.timing, "focus_lost");
  EXPECT_EQ(session.log.trials[9].end.key, "");
  EXPECT_EQ(session.log.trials[10].end.key, "W");
  EXPECT_THAT(ReadFile(study.Root() / "sourcedata/sub-01/journal.jsonl"),
              HasSubstr(R"("what":"focus_lost")"));
}

TEST(Sessions, SerialTriggersAResponseBoxGammaAndDegrees) {
  const int line = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  ASSERT_EQ(unlockpt(line), 0);
  const std::string port = TomlString(ptsname(line));
  // Keeps the line up once the program has closed it.
  const int far_end = open(ptsname(line), O_RDWR | O_NOCTTY | O_CLOEXEC);
  // As another program may have left it.
  termios settings{};
  ASSERT_EQ(tcgetattr(far_end, &settings), 0);
  settings.c_cflag |= CRTSCTS | CSTOPB;
  ASSERT_EQ(tcsetattr(far_end, TCSANOW, &settings), 0);
  Rig rig(RigKind::kX11);
  // 2 x 50 cm x tan(4.19 degrees) is 7.32 cm, or 300 of 1024 pixels on a screen of 25 cm.
  const TestStudy study({{"images.per_condition", "1"},
                         {"serial.trigger_port", port},
                         {"serial.response_port", port},
                         {"display.screen_width_cm", "25"},
                         {"display.distance_cm", "50"},
                         {"display.width_deg", "8.38"},
                         {"display.luminance_table", "'luminance.tsv'"}});
  WriteFile(study.Root() / "luminance.tsv",
            "level\tluminance\n0\t0\n51\t1\n102\t4\n153\t9\n204\t16\n255\t25\n");
  const RobotSession session(rig, study, {.size = {400, 400}, .press = [&](const std::string&) {
                                            EXPECT_EQ(write(line, "2", 1), 1);
                                          }});
  std::string expected;
  for (const TrialRecord& trial : session.log.trials) {
    EXPECT_EQ(trial.end.key, "J");
    expected += {static_cast<char>(trial.start.truth == "face" ? 1 : 2), 4, 16};
  }
  std::string sent(100, '\0');
  sent.resize(std::max<ssize_t>(0, read(line, sent.data(), sent.size())));
  EXPECT_EQ(sent, expected);
  EXPECT_EQ(sent.size(), 36);
  tcgetattr(far_end, &settings);
  EXPECT_EQ(settings.c_cflag & (CRTSCTS | CSTOPB), 0);
  close(far_end);
  close(line);

  // Under a square law, half the luminance is at 255 x sqrt(128 / 255).
  const cv::Mat mask = std::ranges::find_if(session.seen, [](const SeenTrial& seen) {
                         return !seen.mask.empty();
                       })->mask;
  EXPECT_NEAR(mask.at<std::uint8_t>(0, 0), 180.7, 1);
  std::vector<cv::Point> drawn;
  cv::findNonZero(mask != mask.at<std::uint8_t>(0, 0), drawn);
  const auto [left, right] = std::ranges::minmax(drawn, {}, &cv::Point::x);
  EXPECT_EQ(right.x - left.x + 1, 300);
}

// An answer counts as given once the next trial has begun on screen.
TEST(Sessions, FiftyKillsLoseNoAnsweredTrialAndRepeatNoImage) {
  Rig rig(RigKind::kX11);
  const TestStudy study({{"images.per_condition", "10"},
                         {"images.training", "6"},
                         {"images.practice", "0"},
                         {"timing.image_ms", "10"},
                         {"timing.soa_ms", "20"},
                         {"timing.mask_ms", "10"}});
  Random random(Seed{5});
  std::size_t confirmed = 0;
  std::string messages;
  for (int kills = 0, starts = 0; kills < 50; ++starts) {
    ASSERT_LT(starts, 100) << messages;
    // Two participants, since one would run out of trials.
    const std::string id = kills < 25 ? "01" : "02";
    const std::filesystem::path journal = FilesOf(study.Open().folder, id, false).JournalFile();
    const SessionLog before = ReadJournal(journal);
    std::vector<std::string> arguments = {"session", study.Root(), "--participant", id,
                                          "--simulated"};
    if (exists(journal)) arguments.emplace_back("--resume");
    const auto program = rig.Start(arguments);
    double kill_s = HUGE_VAL;
    Robot robot{.size = {150, 128}, .delay_s = 0.005};
    robot.on_phase = [&](int, Phase, SeenTrial&) {
      if (kill_s == HUGE_VAL) kill_s = RigClock() + 0.3 * random.Uniform();
    };
    robot.on_look = [&] {
      if (RigClock() > kill_s) program->Signal(SIGKILL);
    };
    const std::vector<SeenTrial> seen = Watch(rig, *program, robot);
    kills += program->Wait() == 128 + SIGKILL ? 1 : 0;
    messages = program->Errors();
    const SessionLog after = ReadJournal(journal);
    std::set<std::string> shown;
    for (const TrialRecord& trial : after.trials) {
      EXPECT_TRUE(shown.insert(trial.start.stimulus).second);
    }
    ASSERT_GE(after.trials.size(), before.trials.size() + seen.size());
    for (std::size_t i = 0; i + 1 < seen.size(); ++i, ++confirmed) {
      if (!seen[i].key.empty()) {
        EXPECT_EQ(after.trials[before.trials.size() + i].end.key, seen[i].key);
      }
    }
    for (std::size_t i = 0; i < before.trials.size(); ++i) {
      EXPECT_EQ(after.trials[i].end.key, before.trials[i].end.key);
    }
  }
  RecordProperty("confirmed_answers", static_cast<int>(confirmed));
  EXPECT_GE(confirmed, 8);
}

}  // namespace
}  // namespace firstsweep
