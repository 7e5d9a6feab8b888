#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace firstsweep {

// Injects keys into an X server with XTEST.
class Keyboard {
 public:
  explicit Keyboard(const std::string& display);
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  // By place, as one of KeyCodes().
  void Set(std::string_view key, bool down);
  void Tap(std::string_view key);
  void StealFocus();
  void ReturnFocus();
  // As a screen locker does, which leaves the focus where it is.
  void SetGrab(bool grabbed);

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace firstsweep
