#pragma once

#include <span>
#include <string_view>

namespace firstsweep {

// A key is known by its place, so that the keyboard's layout changes nothing.
struct KeyCode {
  // What a US keyboard has there, as SDL names its scancodes.
  std::string_view name;
  // Linux's number for that place, which X11 and Wayland pass on.
  int code = 0;
};

[[nodiscard]] std::span<const KeyCode> KeyCodes();

inline constexpr std::string_view kContinueKey = "Space";
inline constexpr std::string_view kPauseKey = "Escape";
// Ends the session from the pause screen.
inline constexpr std::string_view kQuitKey = "Q";

}  // namespace firstsweep
