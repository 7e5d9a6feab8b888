#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiment/session_options.h"
#include "tests/rig/rig.h"

namespace firstsweep {

// A change of the photodiode patch's grey. It happened after `after_s`, and by `time_s`.
struct SeenChange {
  Phase phase = Phase::kResponse;
  double after_s = 0;
  double time_s = 0;
};

// From one fixation to the next.
struct SeenTrial {
  std::vector<SeenChange> changes;
  // The middle of the screen, if the watcher was in time for it.
  cv::Mat image;
  cv::Mat mask;
  std::string key;
  double key_time_s = 0;
  bool stalled = false;

  [[nodiscard]] std::optional<SeenChange> Find(Phase phase) const;
};

struct Robot {
  // The stimuli's size on screen.
  cv::Size size;
  // The key to answer with, or empty for none. It gets the trial's number in this watch, from 0.
  std::function<std::string(int, const SeenTrial&)> answer = [](int, const SeenTrial&) {
    return "F";
  };
  double delay_s = 0.02;
  // Called as each phase is seen, to do mischief.
  std::function<void(int, Phase, SeenTrial&)> on_phase;
  // Tapped now and then while nothing happens.
  std::vector<std::string> idle_keys = {"Space"};
  // Takes the place of the keyboard for answers.
  std::function<void(const std::string&)> press;
  // Called on every look at the screen.
  std::function<void()> on_look;
};

// Looks at the frame buffer every 0.1 ms and plays the participant, until `program` ends. It shares
// nothing with the program but the screen, the keys and the machine's clock.
std::vector<SeenTrial> Watch(Rig& rig, Process& program, const Robot& robot);

}  // namespace firstsweep
