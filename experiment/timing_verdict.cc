#include "experiment/timing_verdict.h"

#include <fmt/format.h>

#include <cmath>

namespace firstsweep {
namespace {

// Short of a half, so that nothing that an outside observer could count as another frame is ok.
constexpr double kMostErrorInFrames = 0.35;

}  // namespace

std::string JudgeTiming(const TrialRecord& trial, double refresh_hz) {
  const ByPhase<int>& frames = trial.start.frames;
  double since_image = 0;
  for (const Phase phase : {Phase::kImage, Phase::kBlank, Phase::kMask}) {
    if (frames[phase] == 0) continue;
    Phase next = NextPhase(phase);
    while (frames[next] == 0) next = NextPhase(next);
    const std::optional<double> duration_s = trial.Measured(phase, next);
    if (!duration_s) return "no_onset";
    double error = *duration_s * refresh_hz - frames[phase];
    const auto first = trial.FirstFlip(phase).refresh;
    const auto last = trial.FirstFlip(next).refresh;
    if (first && last && *last - *first != frames[phase]) {
      error = static_cast<double>(*last - *first - frames[phase]);
    }
    since_image += error;
    const auto fault = [](std::string_view name, double by) {
      return fmt::format("{}_{}", name, by > 0 ? "long" : "short");
    };
    if (std::abs(error) > kMostErrorInFrames) return fault(NameOf(kPhases, phase), error);
    if (phase == Phase::kBlank && std::abs(since_image) > kMostErrorInFrames) {
      return fault("soa", since_image);
    }
  }
  return std::string(kTimingOk);
}

}  // namespace firstsweep
