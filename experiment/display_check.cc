#include "experiment/display_check.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "analysis/statistics/descriptive.h"
#include "study/provenance.h"

namespace firstsweep {
namespace {

constexpr double kShortestPeriodMs = 1.9;
constexpr double kMostIrregularShare = 0.2;
constexpr int kWarmUpFrames = 10;

// Each frame is handed over `delay_s` after the last one's return.
std::vector<double> MeasureIntervals(Apparatus& apparatus, int frames, double delay_s) {
  std::vector<Flip> flips(kWarmUpFrames + frames + 1);
  for (Flip& flip : flips) {
    const double until_s = apparatus.Now() + delay_s;
    while (const std::optional<InputEvent> event = apparatus.NextEvent(until_s)) {
      if (event->kind == InputEvent::Kind::kClose) {
        throw std::runtime_error("the display check was interrupted.");
      }
    }
    apparatus.Show(Phase::kResponse, 0, flip);
  }
  apparatus.Settle();
  std::vector<double> intervals_ms;
  for (std::size_t i = kWarmUpFrames + 1; i < flips.size(); ++i) {
    if (!flips[i].onset_s || !flips[i - 1].onset_s) continue;
    intervals_ms.push_back(1000 * (*flips[i].onset_s - *flips[i - 1].onset_s));
  }
  return intervals_ms;
}

}  // namespace

DisplayCheck CheckDisplay(Apparatus& apparatus, int frames) {
  DisplayCheck check{.intervals_ms = MeasureIntervals(apparatus, frames, 0)};
  check.screen = apparatus.Screen();
  if (2 * std::ssize(check.intervals_ms) < frames) {
    check.problem = !check.screen.unfit.empty()
                        ? check.screen.unfit
                        : "The display reports no times for its frames. Make sure that the window "
                          "is visible, and that vsync is on.";
    return check;
  }
  const double median_ms = *Median(check.intervals_ms);
  std::vector<double> regular = check.intervals_ms;
  check.irregular_frames = std::erase_if(regular, [&](double interval) {
    return !(std::abs(interval - median_ms) <= 0.25 * median_ms);
  });
  const double period_ms = std::max(Mean(regular).value_or(median_ms), 1e-3);
  check.refresh_hz = 1000 / period_ms;
  check.jitter_ms = StandardDeviation(regular).value_or(0);

  const double delayed_ms =
      Median(MeasureIntervals(apparatus, frames / 4, 0.4 * period_ms / 1000)).value_or(0);
  if (period_ms < kShortestPeriodMs || std::abs(delayed_ms - period_ms) > 0.15 * period_ms) {
    check.problem =
        "The display is unpaced: swaps do not wait for the screen's refresh. Turn vsync on in the "
        "graphics driver, and use the machine's own screen, not a remote or virtual one.";
  } else if (check.irregular_frames > kMostIrregularShare * frames) {
    check.problem = fmt::format(
        "The display is unsteady: {} of {} frames were early or late. Close other programs, and "
        "turn variable refresh off.",
        check.irregular_frames, frames);
  }
  if (!check.screen.unfit.empty()) check.problem = check.screen.unfit;
  if (check.Paced() && check.screen.onset_source != "timer" && check.screen.nominal_hz > 0 &&
      std::abs(check.screen.nominal_hz - check.refresh_hz) > 1.5) {
    check.notes.push_back(
        fmt::format("The system claims {} Hz, which is wrong; the measured rate is used.",
                    check.screen.nominal_hz));
  }
  if (check.screen.onset_source == "estimate") {
    check.notes.emplace_back("Onsets are estimates here. Confirm them with a photodiode.");
  }
  if (const auto flips = check.screen.facts.find("page_flips");
      flips != check.screen.facts.end() && flips->second == "no") {
    check.notes.emplace_back(
        "The X server reports no page flips, so frames may tear, or come later than is logged. "
        "Turn the compositor and other monitors off, or confirm the onsets with a photodiode.");
  }
  return check;
}

std::string Describe(const DisplayCheck& check) {
  std::string text =
      fmt::format("Screen: {}, {} x {} pixels. Onsets from: {}.\n", check.screen.name,
                  check.screen.width_px, check.screen.height_px, check.screen.onset_source);
  if (check.refresh_hz > 0) {
    text += fmt::format(
        "Measured: {:.2f} Hz, period {:.3f} ms, jitter {:.3f} ms, {} of {} frames irregular.\n",
        check.refresh_hz, 1000 / check.refresh_hz, check.jitter_ms, check.irregular_frames,
        check.intervals_ms.size());
  }
  if (check.Paced()) {
    text += "Durations that it can show, in ms:";
    for (int frames = 1; frames <= 10; ++frames) {
      text += fmt::format(" {:.1f}", 1000 * frames / check.refresh_hz);
    }
    text += " ...\n";
  }
  for (const std::string& note : check.notes) text += note + "\n";
  return text;
}

std::string ToJson(const DisplayCheck& check) {
  const ScreenInfo& screen = check.screen;
  return nlohmann::json({{"format", kFormatVersion},
                         {"screen", screen.name},
                         {"size_px", {screen.width_px, screen.height_px}},
                         {"stimulus_px", {screen.stimulus_px.width, screen.stimulus_px.height}},
                         {"nominal_hz", screen.nominal_hz},
                         {"onset_source", screen.onset_source},
                         {"facts", screen.facts},
                         {"refresh_hz", check.refresh_hz},
                         {"jitter_ms", check.jitter_ms},
                         {"irregular_frames", check.irregular_frames},
                         {"problem", check.problem},
                         {"intervals_ms", check.intervals_ms}})
             .dump(1, ' ', false, nlohmann::json::error_handler_t::replace) +
         "\n";
}

}  // namespace firstsweep
