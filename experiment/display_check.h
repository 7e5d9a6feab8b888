#pragma once

#include <string>
#include <vector>

#include "experiment/apparatus.h"

namespace firstsweep {

struct DisplayCheck {
  ScreenInfo screen;
  // Measured; 0 if the display gave no times.
  double refresh_hz = 0;
  // Between successive frames, for a histogram.
  std::vector<double> intervals_ms;
  // The SD of the intervals that lasted one refresh, and the number that did not.
  double jitter_ms = 0;
  int irregular_frames = 0;
  // Why no data can be collected here, and what to try. Empty when the display paces its frames.
  std::string problem;
  // Worth telling, though no obstacle: a wrong nominal rate, onsets that are estimates.
  std::vector<std::string> notes;

  [[nodiscard]] bool Paced() const { return problem.empty(); }
};

// Shows `frames` empty frames and a few more. Some are handed over late on purpose, which changes
// the rate only if swaps do not wait for the screen. Throws if the window is closed meanwhile.
[[nodiscard]] DisplayCheck CheckDisplay(Apparatus& apparatus, int frames = 120);

// For a terminal: the screen, rate, jitter, the shortest durations on offer, and notes.
[[nodiscard]] std::string Describe(const DisplayCheck& check);
[[nodiscard]] std::string ToJson(const DisplayCheck& check);

}  // namespace firstsweep
