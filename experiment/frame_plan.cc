#include "experiment/frame_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "study/table.h"
#include "study/table_views.h"

namespace firstsweep {

double SoaMs(const TimingOptions& timing, const Condition& condition) {
  const std::optional<double> soa_s = condition.Number(kSoaFactor);
  return soa_s ? std::round(*soa_s * 1e9) / 1e6 : timing.soa_ms;
}

WantedTiming TimingOf(const TimingOptions& timing, const StimulusOptions& stimuli) {
  std::set<double> soas_ms;
  for (const Condition& condition : stimuli.Conditions()) {
    if (stimuli.MaskFor(condition).kind != MaskKind::kNone) {
      soas_ms.insert(SoaMs(timing, condition));
    }
  }
  return {timing, {soas_ms.begin(), soas_ms.end()}, stimuli.FindFactor(kSoaFactor) != nullptr};
}

FramePlan PlanFrames(const WantedTiming& wanted, double refresh_hz) {
  FramePlan plan{.refresh_hz = refresh_hz, .fits = true};
  const auto nearest = [&](double wanted_ms, int frames) {
    const double shown_ms = 1000 * frames / refresh_hz;
    plan.fits = plan.fits && std::abs(shown_ms - wanted_ms) <= wanted.timing.tolerance_ms;
    return PlannedDuration{wanted_ms, frames, shown_ms};
  };
  plan.image = nearest(wanted.timing.image_ms, FramesFor(wanted.timing.image_ms, refresh_hz));
  std::set<int> different;
  for (const double soa_ms : wanted.soas_ms) {
    plan.soas.push_back(
        nearest(soa_ms, plan.image.frames + BlankFrames(wanted.timing, soa_ms, refresh_hz)));
    plan.fits = different.insert(plan.soas.back().frames).second && plan.fits;
  }
  if (!plan.soas.empty()) {
    plan.mask = nearest(wanted.timing.mask_ms, FramesFor(wanted.timing.mask_ms, refresh_hz));
  }
  return plan;
}

int FramesFor(double duration_ms, double refresh_hz) {
  return std::max(1, static_cast<int>(std::lround(duration_ms * refresh_hz / 1000)));
}

int BlankFrames(const TimingOptions& timing, double soa_ms, double refresh_hz) {
  return static_cast<int>(std::lround((soa_ms - timing.image_ms) * refresh_hz / 1000));
}

Table FrameTable(const FramePlan& plan) {
  Table table({"duration", "wanted ms", "frames", "shown ms"});
  const auto add = [&](std::string_view name, const PlannedDuration& duration) {
    table.AddRow(
        {name, Rounded(duration.wanted_ms, 1), duration.frames, Rounded(duration.shown_ms, 1)});
  };
  add("image", plan.image);
  for (const PlannedDuration& soa : plan.soas) add("SOA", soa);
  if (plan.mask.frames > 0) add("mask", plan.mask);
  return table;
}

std::string ExplainMisfit(const WantedTiming& wanted, const FramePlan& plan,
                          std::span<const double> mode_rates_hz) {
  std::string lines = fmt::format("  [timing]\n  image_ms = {:.1f}\n", plan.image.shown_ms);
  if (!plan.soas.empty()) {
    std::set<double> soas_s;
    for (const PlannedDuration& soa : plan.soas) soas_s.insert(soa.shown_ms / 1000);
    lines += fmt::format("  mask_ms = {:.1f}\n", plan.mask.shown_ms);
    lines += wanted.soa_is_factor
                 ? fmt::format("  [factors]\n  soa = [{:.4f}]\n", fmt::join(soas_s, ", "))
                 : fmt::format("  soa_ms = {:.1f}\n", plan.soas[0].shown_ms);
  }
  std::set<double> fitting;
  for (const double rate : mode_rates_hz) {
    // A mode that claims about the measured rate is the present one.
    if (rate > 0 && std::abs(rate - plan.refresh_hz) > 1 && PlanFrames(wanted, rate).fits) {
      fitting.insert(rate);
    }
  }
  return fmt::format(
      "At {:.2f} Hz this screen cannot show the protocol's durations to within {} ms.\n{}To adopt "
      "what it can show, set these in protocol.toml before the first participant:\n{}{}",
      plan.refresh_hz, wanted.timing.tolerance_ms, FormatAligned(FrameTable(plan)), lines,
      fitting.empty() ? "No other mode of this screen fits. --pilot runs on any screen."
                      : fmt::format("Or switch this screen to its mode of {} Hz, which fits.",
                                    fmt::join(fitting, " or ")));
}

}  // namespace firstsweep
