#pragma once

#include <deque>
#include <functional>

#include "experiment/apparatus.h"

namespace firstsweep {

// A screen and a robot in simulated time, for sessions with no window.
class ScriptedScreen : public Apparatus {
 public:
  double refresh_hz = 100;
  double nominal_hz = 100;
  // If not, a swap takes as long as drawing does.
  bool paced = true;
  // Pressed 0.4 s after the image; empty for no answer.
  std::function<std::string_view(int trial)> answer = [](int trial) {
    return trial % 3 == 0 ? "J" : "F";
  };
  // Called before each frame. It may move `now_s`, add to `events` or throw.
  std::function<void(int trial, Phase)> on_frame;
  // Pressed whenever a text waits for a key.
  std::vector<std::string_view> text_keys = {"Space"};
  double now_s = 1000;
  std::deque<InputEvent> events;
  std::vector<std::string> texts;

  [[nodiscard]] ScreenInfo Screen() const override {
    return {.name = "scripted",
            .nominal_hz = nominal_hz,
            .mode_rates_hz = {60, 100},
            .onset_source = "script"};
  }
  [[nodiscard]] double Now() const override { return now_s; }
  void Load(const cv::Mat& /*image*/, const cv::Mat& /*mask*/) override { ++trial_; }
  void Settle() override {}
  void ShowText(std::string_view text) override { texts.emplace_back(text); }
  [[nodiscard]] std::string KeyLabel(std::string_view key) const override {
    return std::string(key);
  }
  void SendTrigger(std::uint8_t /*code*/) override {}

  void Show(Phase phase, std::uint8_t /*trigger*/, Flip& flip) override {
    if (on_frame) on_frame(trial_, phase);
    const auto refresh = static_cast<std::int64_t>(now_s * refresh_hz + 1e-6) + 1;
    now_s = paced ? static_cast<double>(refresh) / refresh_hz : now_s + 1 / refresh_hz;
    flip = {now_s, refresh};
    if (phase == Phase::kImage && last_ != phase) {
      answer_s_ = answer(trial_).empty() ? 0 : now_s + 0.4;
    }
    last_ = phase;
  }

  [[nodiscard]] std::optional<InputEvent> NextEvent(double until_s) override {
    if (!events.empty()) {
      const InputEvent event = events.front();
      events.pop_front();
      return event;
    }
    if (answer_s_ > 0 && answer_s_ <= until_s) {
      return InputEvent{{}, answer(trial_), now_s = std::exchange(answer_s_, 0)};
    }
    if (until_s == HUGE_VAL) {
      return InputEvent{{}, text_keys[pressed_++ % text_keys.size()], now_s += 1};
    }
    now_s = std::max(now_s, until_s);
    return std::nullopt;
  }

 private:
  int trial_ = -1;
  Phase last_ = Phase::kResponse;
  double answer_s_ = 0;
  std::size_t pressed_ = 0;
};

}  // namespace firstsweep
