#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/session_options.h"
#include "stimuli/stimulus_options.h"
#include "study/table.h"

namespace firstsweep {

// The durations that a design needs.
struct WantedTiming {
  TimingOptions timing;
  // Every SOA in the design; none if no trial has a mask.
  std::vector<double> soas_ms;
  // Whether these are levels of the factor `soa`, rather than `timing.soa_ms`.
  bool soa_is_factor = false;
};

struct PlannedDuration {
  double wanted_ms = 0;
  int frames = 0;
  double shown_ms = 0;
};

// A design's durations in whole refreshes of one screen.
struct FramePlan {
  double refresh_hz = 0;
  PlannedDuration image;
  std::vector<PlannedDuration> soas;
  // No frames if no trial has a mask.
  PlannedDuration mask;
  // Whether every duration is within the tolerance, and different SOAs stay different.
  bool fits = false;
};

[[nodiscard]] double SoaMs(const TimingOptions& timing, const Condition& condition);
[[nodiscard]] WantedTiming TimingOf(const TimingOptions& timing, const StimulusOptions& stimuli);
[[nodiscard]] int FramesFor(double duration_ms, double refresh_hz);

// The empty frames between image and mask. Each phase is rounded by itself.
[[nodiscard]] int BlankFrames(const TimingOptions& timing, double soa_ms, double refresh_hz);

// The nearest that a screen can do. Image and mask get at least one frame.
[[nodiscard]] FramePlan PlanFrames(const WantedTiming& wanted, double refresh_hz);

// A line for each duration: wanted, frames, shown.
[[nodiscard]] Table FrameTable(const FramePlan& plan);

// For a plan that does not fit: the achievable values, the protocol lines that adopt them, and
// those of `mode_rates_hz` that would fit.
[[nodiscard]] std::string ExplainMisfit(const WantedTiming& wanted, const FramePlan& plan,
                                        std::span<const double> mode_rates_hz);

}  // namespace firstsweep
