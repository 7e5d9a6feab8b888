#include "experiment/sitting.h"

#include <cmath>
#include <utility>

#include "experiment/frame_plan.h"
#include "experiment/timing_verdict.h"
#include "experiment/trial_runner.h"

namespace firstsweep {
namespace {

constexpr double kClosingScreenS = 1.5;
// Some compositors report a frame only once the next has come.
constexpr int kResponseFrames = 2;

// Each step returns whether the sitting goes on.
class Sitting {
 public:
  Sitting(const SittingPlan& plan, const TrialSource& source, Apparatus& apparatus,
          Journal& journal)
      : plan_(plan),
        options_(plan.options),
        source_(source),
        apparatus_(apparatus),
        journal_(journal),
        record_(journal.Log().sittings.back()) {
    const std::vector<std::string>& keys = options_.task.keys;
    const bool left = record_.enrolment.yes_hand == Hand::kLeft;
    yes_key_ = left ? keys.front() : keys.back();
    if (options_.task.kind == TaskKind::kYesNo) no_key_ = left ? keys.back() : keys.front();
  }

  void Run() {
    if (!AwaitSpace(options_.text.instructions)) return;
    const int done_before = Done();
    const int block = options_.task.block_trials;
    int announced = done_before;
    bool practising = false;
    while (!plan_.trials || Done() - done_before < *plan_.trials) {
      const std::optional<LoadedTrial> trial = source_.Next(journal_.Log());
      if (!trial) break;
      const bool practice = trial->entry.role == Role::kPractice;
      if (std::exchange(practising, practice) && !practice &&
          !AwaitSpace(options_.text.practice_end)) {
        return;
      }
      if (block > 0 && Done() % block == 0 && std::exchange(announced, Done()) != Done()) {
        Rest("break", options_.text.block_break);
        if (!AwaitSpace(options_.text.block_break)) return;
      }
      if (!Handle(Present(*trial))) return;
    }
    Rest("end", options_.text.end);
    Linger(kClosingScreenS);
  }

 private:
  [[nodiscard]] int Done() const { return journal_.Log().Count(/*practice=*/false); }

  void ShowText(const std::string& text) {
    apparatus_.ShowText(FillText(
        text,
        {apparatus_.KeyLabel(yes_key_), apparatus_.KeyLabel(no_key_), apparatus_.KeyLabel(kQuitKey),
         options_.task.confidence_levels, Done(), source_.TestCount()}));
  }

  void Rest(std::string_view why, const std::string& text) {
    journal_.Note(why, apparatus_.Now());
    ShowText(text);
    plan_.on_rest();
  }

  // Until `until_s`, an interruption, or a press that `accept` takes. Earlier presses do not count.
  Interruption Await(double until_s, const std::function<bool(std::string_view)>& accept) {
    const double since_s = apparatus_.Now();
    while (const std::optional<InputEvent> event = apparatus_.NextEvent(until_s)) {
      if (InterruptionOf(*event) != Interruption::kNone) return InterruptionOf(*event);
      if (event->time_s >= since_s && accept(event->key)) break;
    }
    return Interruption::kNone;
  }

  Interruption Linger(double seconds) {
    return Await(apparatus_.Now() + seconds, [](std::string_view /*key*/) { return false; });
  }

  bool AwaitSpace(const std::string& text) {
    while (true) {
      ShowText(text);
      const Interruption interruption =
          Await(HUGE_VAL, [](std::string_view key) { return key == kContinueKey; });
      if (interruption == Interruption::kNone) return true;
      if (interruption == Interruption::kFocusLost) {
        journal_.Note("focus_lost", apparatus_.Now());
      } else if (!Handle(interruption)) {
        return false;
      }
    }
  }

  bool Handle(Interruption interruption) {
    if (interruption == Interruption::kNone) return true;
    bool quit = false;
    if (interruption != Interruption::kClose) {
      Rest(interruption == Interruption::kPause ? "pause" : "focus_lost", options_.text.pause);
    }
    while (interruption != Interruption::kNone && interruption != Interruption::kClose) {
      interruption = Await(HUGE_VAL, [&](std::string_view key) {
        quit = key == kQuitKey;
        return quit || key == kContinueKey;
      });
    }
    quit = quit || interruption == Interruption::kClose;
    journal_.Note(quit ? "quit" : "continue", apparatus_.Now());
    return !quit;
  }

  [[nodiscard]] TrialPlan PlanOf(const LoadedTrial& trial) const {
    const TimingOptions& timing = options_.timing;
    const SerialOptions& serial = options_.serial;
    const auto frames = [&](double duration_ms) {
      return FramesFor(duration_ms, record_.refresh_hz);
    };
    Random random(
        plan_.seed.Derive("fixation").Derive(record_.enrolment.id).Derive(trial.entry.stimulus));
    const int fixation =
        frames(std::lerp(timing.fixation_ms.front(), timing.fixation_ms.back(), random.Uniform()));
    const int blank = BlankFrames(timing, SoaMs(timing, trial.entry.condition), record_.refresh_hz);
    const int image = frames(timing.image_ms);
    const bool masked = !trial.mask.empty();
    const bool is_target = trial.entry.truth == plan_.images.target_label;
    return {
        .frames = {{fixation, image, masked ? blank : 0, masked ? frames(timing.mask_ms) : 0,
                    kResponseFrames}},
        .triggers = {{serial.fixation_code, is_target ? serial.target_code : serial.distractor_code,
                      0, serial.mask_code, 0}},
        .deadline_s = timing.deadline_ms / 1000,
        .yes_key = yes_key_,
        .no_key = no_key_,
        .yes_code = serial.yes_code,
        .no_code = serial.no_code};
  }

  [[nodiscard]] TrialEnd Conclude(const TrialRun& run) const {
    TrialRecord trial = journal_.Log().trials.back();
    TrialEnd& end = trial.end;
    end.flips = run.flips;
    end.timing =
        record_.onset_source == "timer" ? "unpaced" : JudgeTiming(trial, record_.refresh_hz);
    if (run.interruption == Interruption::kFocusLost) end.timing = "focus_lost";
    if (run.answer) {
      end.outcome = Outcome::kAnswered;
      end.key = run.answer->key;
      end.response =
          end.key == yes_key_ ? plan_.images.target_label : plan_.images.distractor_label;
      if (const auto onset_s = trial.FirstFlip(Phase::kImage).onset_s) {
        end.response_time_s = run.answer->time_s - *onset_s;
      }
    } else if (run.interruption < Interruption::kFocusLost) {
      end.outcome = no_key_.empty() ? Outcome::kNoGo : Outcome::kTimeout;
      if (no_key_.empty()) end.response = plan_.images.distractor_label;
    }
    return end;
  }

  Interruption AskConfidence() {
    ShowText(options_.text.confidence);
    return Await(HUGE_VAL, [&](std::string_view key) {
      const int rating = key.back() - '0';
      if (rating < 1 || rating > options_.task.confidence_levels) return false;
      journal_.RateTrial(rating);
      return true;
    });
  }

  Interruption Present(const LoadedTrial& loaded) {
    const ManifestEntry& entry = loaded.entry;
    const TrialPlan plan = PlanOf(loaded);
    apparatus_.Load(loaded.image, loaded.mask);
    journal_.BeginTrial({entry.role == Role::kPractice, entry.stimulus, entry.sha256,
                         entry.mask_file, entry.image, entry.truth, entry.condition.Name(),
                         plan.frames, apparatus_.Now()});
    const TrialRun run = RunTrial(apparatus_, plan);
    if (run.shown) {
      journal_.EndTrial(Conclude(run));
    } else {
      journal_.CancelTrial();
    }
    if (run.interruption != Interruption::kNone) return run.interruption;

    const TrialRecord& trial = journal_.Log().trials.back();
    const TextOptions& text = options_.text;
    Interruption next = Interruption::kNone;
    if (options_.task.confidence_levels > 0 && trial.Answered()) next = AskConfidence();
    if (next == Interruption::kNone && trial.start.practice && options_.timing.feedback_ms > 0) {
      ShowText(trial.Correct() ? text.correct : (trial.Answered() ? text.wrong : text.too_slow));
      next = Linger(options_.timing.feedback_ms / 1000);
    }
    if (next == Interruption::kNone && options_.timing.intertrial_ms > 0) {
      ShowText("");
      next = Linger(options_.timing.intertrial_ms / 1000);
    }
    return next;
  }

  const SittingPlan& plan_;
  const SessionOptions& options_;
  const TrialSource& source_;
  Apparatus& apparatus_;
  Journal& journal_;
  SittingRecord record_;
  std::string yes_key_;
  std::string no_key_;
};

}  // namespace

void RunSitting(const SittingPlan& plan, const TrialSource& source, Apparatus& apparatus,
                Journal& journal) {
  Sitting(plan, source, apparatus, journal).Run();
}

}  // namespace firstsweep
