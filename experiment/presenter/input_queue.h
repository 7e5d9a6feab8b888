#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "experiment/apparatus.h"

namespace firstsweep {

// CLOCK_MONOTONIC, which the display servers use too. SDL's timers read another clock.
[[nodiscard]] double MonotonicNow();

// Gathers events from the threads that stamp them. It never allocates.
class InputQueue {
 public:
  void Push(const InputEvent& event);
  // By Linux's key code. Repeats, and keys that were meant for another window, are dropped.
  void KeyChanged(int code, bool down, double time_s);
  void SetFocus(bool focused);

  // Waits until `until_s` at most.
  [[nodiscard]] std::optional<InputEvent> Pop(double until_s);

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::array<InputEvent, 256> ring_;
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
  // Only the keyboard's one source touches it.
  std::bitset<256> held_;
  std::atomic<bool> focused_ = false;
};

// A thread that sleeps on `descriptor`, and calls `read` with the time whenever there is input.
// It ends when `read` returns false.
[[nodiscard]] std::jthread WatchForInput(int descriptor, std::function<bool(double time_s)> read);

}  // namespace firstsweep
