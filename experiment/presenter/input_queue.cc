#include "experiment/presenter/input_queue.h"

#include <poll.h>
#include <sched.h>

#include <algorithm>
#include <chrono>

namespace firstsweep {

double MonotonicNow() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void InputQueue::Push(const InputEvent& event) {
  const std::scoped_lock lock(mutex_);
  if (pushed_ - popped_ < ring_.size()) ring_[pushed_++ % ring_.size()] = event;
  arrived_.notify_one();
}

void InputQueue::KeyChanged(int code, bool down, double time_s) {
  const auto key = std::ranges::find(KeyCodes(), code, &KeyCode::code);
  if (key == KeyCodes().end()) return;
  if (down && !held_[code] && focused_) Push({InputEvent::Kind::kPress, key->name, time_s});
  held_[code] = down;
}

void InputQueue::SetFocus(bool focused) {
  if (focused_.exchange(focused) && !focused) {
    Push({InputEvent::Kind::kFocusLost, "", MonotonicNow()});
  }
}

std::optional<InputEvent> InputQueue::Pop(double until_s) {
  std::unique_lock lock(mutex_);
  const std::chrono::duration<double> wait(until_s - MonotonicNow());
  if (wait.count() > 0) arrived_.wait_for(lock, wait, [&] { return pushed_ > popped_; });
  if (pushed_ == popped_) return std::nullopt;
  return ring_[popped_++ % ring_.size()];
}

std::jthread WatchForInput(int descriptor, std::function<bool(double)> read) {
  return std::jthread([descriptor, read = std::move(read)](const std::stop_token& stop) {
    // Above the drawing thread, where that is allowed, so that a stamp waits for nothing.
    const sched_param priority{.sched_priority = 55};
    sched_setscheduler(0, SCHED_FIFO, &priority);
    pollfd input{descriptor, POLLIN, 0};
    while (!stop.stop_requested() && (poll(&input, 1, 50) <= 0 || read(MonotonicNow()))) {
    }
  });
}

}  // namespace firstsweep
