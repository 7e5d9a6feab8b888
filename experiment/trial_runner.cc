#include "experiment/trial_runner.h"

#include <algorithm>

namespace firstsweep {

Interruption InterruptionOf(const InputEvent& event) {
  if (event.kind == InputEvent::Kind::kClose) return Interruption::kClose;
  if (event.kind == InputEvent::Kind::kFocusLost) return Interruption::kFocusLost;
  return event.key == kPauseKey ? Interruption::kPause : Interruption::kNone;
}

TrialRun RunTrial(Apparatus& apparatus, const TrialPlan& plan) {
  std::size_t frame_count = 0;
  for (const int frames : plan.frames.values) frame_count += frames;
  TrialRun run{.flips = std::vector<Flip>(frame_count)};
  const Flip& image = run.flips[plan.frames[Phase::kFixation]];

  // Presses stamped before `onset_s` are passed over.
  const auto take_events = [&](double onset_s, double until_s) {
    while (run.interruption < Interruption::kFocusLost) {
      const std::optional<InputEvent> event = apparatus.NextEvent(run.answer ? 0 : until_s);
      if (!event) return;
      run.interruption = std::max(run.interruption, InterruptionOf(*event));
      if (run.answer || event->kind != InputEvent::Kind::kPress || event->time_s < onset_s ||
          event->time_s > onset_s + plan.deadline_s ||
          (event->key != plan.yes_key && event->key != plan.no_key)) {
        continue;
      }
      run.answer = event;
      apparatus.SendTrigger(event->key == plan.yes_key ? plan.yes_code : plan.no_code);
    }
  };

  Flip* flip = run.flips.data();
  double handed_over_s = 0;
  for (const auto& [phase, name] : kPhases) {
    if (phase == Phase::kImage) {
      if (run.interruption != Interruption::kNone) break;
      run.shown = true;
      handed_over_s = apparatus.Now();
    }
    for (int frame = 0; frame < plan.frames[phase]; ++frame) {
      apparatus.Show(phase, frame == 0 ? plan.triggers[phase] : 0, *flip++);
      // Until the image's onset is known, keys wait in their queue.
      if (!run.shown || image.onset_s) take_events(image.onset_s.value_or(HUGE_VAL), 0);
    }
  }
  apparatus.Settle();
  if (!run.shown) return run;
  const double onset_s = image.onset_s.value_or(handed_over_s);
  take_events(onset_s, onset_s + plan.deadline_s);
  run.flips.erase(run.flips.begin() + 1, run.flips.begin() + plan.frames[Phase::kFixation]);
  return run;
}

}  // namespace firstsweep
