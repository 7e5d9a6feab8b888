#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "experiment/presenter/input_queue.h"

namespace firstsweep {

// Stamps XInput2's raw key events into `input`, on a connection and a thread of its own.
class X11Keyboard {
 public:
  X11Keyboard(const char* display_name, std::uint32_t window, InputQueue& input);
  ~X11Keyboard();
  X11Keyboard(const X11Keyboard&) = delete;
  X11Keyboard& operator=(const X11Keyboard&) = delete;

  // False if the server has no XInput2.
  [[nodiscard]] bool Listening() const { return listener_.joinable(); }
  // Whether another program, such as a screen locker, has taken the keyboard from `window`. SDL
  // does not count that as a loss of focus, and raw events go on.
  [[nodiscard]] bool Grabbed() const { return grabbed_; }

 private:
  void ReadEvents(double time_s);

  struct Connection;
  std::unique_ptr<Connection> connection_;
  InputQueue& input_;
  std::atomic<bool> grabbed_ = false;
  std::jthread listener_;
};

}  // namespace firstsweep
