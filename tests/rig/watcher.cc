#include "tests/rig/watcher.h"

#include <sched.h>

#include <csignal>
#include <opencv2/core.hpp>

namespace firstsweep {
namespace {

constexpr double kIdleS = 0.15;
constexpr double kGiveUpS = 40;
// The copy into the frame buffer takes a moment to reach the middle.
constexpr double kGrabDelayS = 0.003;

std::optional<Phase> PhaseOnScreen(const cv::Mat& screen) {
  const int grey = *static_cast<const volatile unsigned char*>(screen.ptr(4, 4));
  for (const auto& [phase, name] : kPhases) {
    if (PhotodiodeOptions().greys[phase] == grey) return phase;
  }
  return std::nullopt;
}

}  // namespace

std::optional<SeenChange> SeenTrial::Find(Phase phase) const {
  const auto found = std::ranges::find(changes, phase, &SeenChange::phase);
  return found == changes.end() ? std::nullopt : std::optional(*found);
}

std::vector<SeenTrial> Watch(Rig& rig, Process& program, const Robot& robot) {
  const sched_param high{.sched_priority = 60};
  sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &high);
  const cv::Rect middle(cv::Point(rig.Screen().size() - robot.size) / 2, robot.size);
  std::vector<SeenTrial> trials;
  SeenChange last{Phase::kResponse, 0, RigClock()};
  double looked_s = RigClock();
  double acted_s = looked_s;
  bool answered = true;
  for (; !program.Poll(); SleepFor(50e-6)) {
    const double before_s = std::exchange(looked_s, RigClock());
    const Phase phase = PhaseOnScreen(rig.Screen()).value_or(last.phase);
    const double now_s = RigClock();
    if (robot.on_look) robot.on_look();
    if (now_s - last.time_s > kGiveUpS) program.Signal(SIGKILL);
    if (phase != last.phase) {
      last = {phase, before_s, acted_s = now_s};
      if (phase == Phase::kFixation) trials.emplace_back();
      if (trials.empty()) continue;
      trials.back().changes.push_back(last);
      if (phase == Phase::kImage || phase == Phase::kMask) answered = false;
      if (robot.on_phase) robot.on_phase(trials.size() - 1, phase, trials.back());
    }
    if (!trials.empty() && (phase == Phase::kImage || phase == Phase::kMask) &&
        now_s - last.time_s > kGrabDelayS) {
      cv::Mat& picture = phase == Phase::kImage ? trials.back().image : trials.back().mask;
      if (picture.empty()) {
        cv::extractChannel(rig.Screen()(middle), picture, 1);
        if (PhaseOnScreen(rig.Screen()) != phase || RigClock() - last.time_s > 2 * kGrabDelayS) {
          picture.release();
        }
      }
    }
    if (phase != Phase::kResponse) continue;
    if (!answered && now_s - last.time_s > robot.delay_s) {
      answered = true;
      SeenTrial& trial = trials.back();
      trial.key = robot.answer(trials.size() - 1, trial);
      trial.key_time_s = acted_s = RigClock();
      if (!trial.key.empty()) robot.press ? robot.press(trial.key) : rig.Keys().Tap(trial.key);
    } else if (answered && now_s - acted_s > kIdleS) {
      for (const std::string& key : robot.idle_keys) rig.Keys().Tap(key);
      acted_s = now_s;
    }
  }
  const sched_param normal{};
  sched_setscheduler(0, SCHED_OTHER, &normal);
  return trials;
}

}  // namespace firstsweep
