#include <fmt/format.h>

#include "experiment/display_check.h"
#include "experiment/frame_plan.h"
#include "experiment/gamma.h"
#include "experiment/photodiode.h"
#include "experiment/timing_verdict.h"
#include "experiment/trial_runner.h"
#include "tests/support/scripted_screen.h"
#include "tests/support/test_support.h"

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#include <malloc.h>
#endif

namespace firstsweep {
namespace {

// A trial of 2, 1 and 8 frames at 100 Hz.
TrialRecord TimedTrial(double onset_s) {
  TrialRecord trial{.start = {.stimulus = "a.png", .frames = {{50, 2, 1, 8, 1}}},
                    .end = {.timing = "ok", .flips = {{onset_s - 0.5, 0}}}};
  for (int frame = 0; frame < 12; ++frame) {
    trial.end.flips.push_back({onset_s + frame / 100.0, 50 + frame});
  }
  return trial;
}

TEST(FramePlan, NamesWhatEachScreenMakesOfThePapersSoa) {
  const WantedTiming wanted{.soas_ms = {30}};
  for (const auto& [hz, soa] :
       {std::pair(60.0, "33.3"), {75.0, "40.0"}, {120.0, "25.0"}, {144.0, "27.8"}}) {
    const FramePlan plan = PlanFrames(wanted, hz);
    EXPECT_FALSE(plan.fits);
    EXPECT_THAT(ExplainMisfit(wanted, plan, std::vector{hz, 100.0}),
                testing::AllOf(testing::HasSubstr(fmt::format("soa_ms = {}", soa)),
                               testing::HasSubstr("mode of 100 Hz")));
  }
  EXPECT_TRUE(PlanFrames(wanted, 99.9).fits);
}

TEST(DisplayCheck, TrustsNeitherTheNominalRateNorASwapThatMerelyTakesLong) {
  ScriptedScreen screen;
  screen.refresh_hz = 60;
  const DisplayCheck check = CheckDisplay(screen);
  EXPECT_TRUE(check.Paced());
  EXPECT_NEAR(check.refresh_hz, 60, 1e-6);
  EXPECT_THAT(check.notes, testing::ElementsAre(testing::HasSubstr("claims 100 Hz")));
  screen.paced = false;
  EXPECT_THAT(CheckDisplay(screen).problem, testing::HasSubstr("unpaced"));
}

TEST(DisplayCheck, EndsWhenTheWindowIsClosed) {
  ScriptedScreen screen;
  screen.events = {{InputEvent::Kind::kFocusLost}, {InputEvent::Kind::kClose}};
  EXPECT_THAT([&] { (void)CheckDisplay(screen); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("interrupted")));
}

TEST(Verdict, AOneFramePhaseThatVanishesOrDoublesIsFlagged) {
  TrialRecord trial = TimedTrial(10);
  EXPECT_EQ(JudgeTiming(trial, 100), "ok");
  // The counter still says one frame.
  trial.end.flips[3].onset_s = 10.0291;
  EXPECT_NE(JudgeTiming(trial, 100), "ok");
  trial.end.flips[3] = {};
  EXPECT_EQ(JudgeTiming(trial, 100), "no_onset");
  trial = TimedTrial(10);
  for (Flip& flip : std::span(trial.end.flips).subspan(4)) {
    flip = {*flip.onset_s + 0.01, *flip.refresh + 1};
  }
  EXPECT_EQ(JudgeTiming(trial, 100), "blank_long");
}

TEST(TrialRunner, TakesTheFirstKeyAfterTheOnsetAndHoldsNoNewMemory) {
  ScriptedScreen screen;
  std::array<std::size_t, 16> samples{};
  std::size_t frame = 0;
  screen.on_frame = [&](int /*trial*/, Phase phase) {
    // Handed over after the swap, but pressed before it.
    if (phase == Phase::kBlank) screen.events.push_back({{}, "F", screen.now_s - 0.011});
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    samples[frame] = mallinfo2().uordblks;
#endif
    ++frame;
  };
  screen.answer = [](int /*trial*/) { return "J"; };
  const TrialRun run = RunTrial(
      screen, {.frames = {{4, 2, 1, 8, 1}}, .deadline_s = 1, .yes_key = "F", .no_key = "J"});
  EXPECT_EQ(run.answer->key, "J");
  EXPECT_NEAR(run.answer->time_s - *run.flips[1].onset_s, 0.4, 1e-9);
  EXPECT_EQ(frame, samples.size());
  EXPECT_THAT(samples, testing::Each(samples[0]));
}

// A diode on a screen of gamma 2.2, sampled at 2 kHz with noise and a rise time.
std::string DiodeTrace(const SessionLog& shown, double offset_s) {
  std::map<double, int> greys = {{0, 0}};
  for (const TrialRecord& trial : shown.trials) {
    for (const auto& [phase, name] : kPhases) {
      greys[*trial.FirstFlip(phase).onset_s] = PhotodiodeOptions().greys[phase];
    }
  }
  Random random(Seed{1});
  std::string text = "time,level\n";
  double level = 0;
  for (int sample = 18'000; sample < 36'000; ++sample) {
    level += 0.7 *
             (std::pow(std::prev(greys.upper_bound(sample / 2000.0))->second / 255.0, 2.2) - level);
    text +=
        fmt::format("{:.4f},{:.4f}\n", sample / 2000.0 + offset_s, level + 0.003 * random.Normal());
  }
  return text;
}

TEST(Photodiode, FindsTheLagAndADropThatTheLogMissed) {
  SessionLog log{.sittings = {{.refresh_hz = 100}}};
  for (int trial = 0; trial < 8; ++trial) {
    log.trials.push_back(TimedTrial(10 + trial * 0.9 + trial * trial * 0.01));
  }
  const auto compare = [&](const std::string& text) {
    return CompareTrace(ReadTrace(ParseTable(text, "trace")), log, {});
  };
  const TraceReport clean = compare(DiodeTrace(log, 0.012));
  EXPECT_EQ(clean.matched, 8);
  EXPECT_NEAR(clean.lag_ms, 12, 0.6);
  EXPECT_LT(clean.jitter_ms, 0.4);
  EXPECT_THAT(clean.disagreements, testing::IsEmpty());

  SessionLog shown = log;
  *shown.trials[5].end.flips[4].onset_s += 0.01;
  const TraceReport dropped = compare(DiodeTrace(shown, -9));
  EXPECT_FALSE(dropped.same_clock);
  EXPECT_THAT(dropped.disagreements, testing::Contains(testing::HasSubstr("mask phase")));
  EXPECT_GT(Fuzz("time,level\n9.5,64\n10,255\n10.02,128\n10.03,192\n10.11,0\n", compare, 300), 0);
}

TEST(Gamma, MakesAPowerLawLinear) {
  std::string text = "level\tluminance\n";
  for (int level = 0; level <= 255; level += 17) {
    text += fmt::format("{}\t{}\n", level, 0.5 + 90 * std::pow(level / 255.0, 2.6));
  }
  const GammaTable table = LinearizeLuminance(ParseTable(text, "gamma"));
  for (int grey = 0; grey < 256; ++grey) {
    EXPECT_NEAR(table[grey], 255 * std::pow(grey / 255.0, 1 / 2.6), 0.8);
  }
  EXPECT_GT(
      Fuzz(
          text,
          [](const std::string& other) { (void)LinearizeLuminance(ParseTable(other, "gamma")); },
          300),
      0);
}

}  // namespace
}  // namespace firstsweep
