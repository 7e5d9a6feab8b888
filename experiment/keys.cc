#include "experiment/keys.h"

#include <linux/input-event-codes.h>

#include <array>

namespace firstsweep {

std::span<const KeyCode> KeyCodes() {
  // clang-format off
  static constexpr auto kKeys = std::to_array<KeyCode>({
      {"A", KEY_A}, {"B", KEY_B}, {"C", KEY_C}, {"D", KEY_D}, {"E", KEY_E}, {"F", KEY_F},
      {"G", KEY_G}, {"H", KEY_H}, {"I", KEY_I}, {"J", KEY_J}, {"K", KEY_K}, {"L", KEY_L},
      {"M", KEY_M}, {"N", KEY_N}, {"O", KEY_O}, {"P", KEY_P}, {"Q", KEY_Q}, {"R", KEY_R},
      {"S", KEY_S}, {"T", KEY_T}, {"U", KEY_U}, {"V", KEY_V}, {"W", KEY_W}, {"X", KEY_X},
      {"Y", KEY_Y}, {"Z", KEY_Z}, {"0", KEY_0}, {"1", KEY_1}, {"2", KEY_2}, {"3", KEY_3},
      {"4", KEY_4}, {"5", KEY_5}, {"6", KEY_6}, {"7", KEY_7}, {"8", KEY_8}, {"9", KEY_9},
      {"Keypad 0", KEY_KP0}, {"Keypad 1", KEY_KP1}, {"Keypad 2", KEY_KP2}, {"Keypad 3", KEY_KP3},
      {"Keypad 4", KEY_KP4}, {"Keypad 5", KEY_KP5}, {"Keypad 6", KEY_KP6}, {"Keypad 7", KEY_KP7},
      {"Keypad 8", KEY_KP8}, {"Keypad 9", KEY_KP9}, {"Space", KEY_SPACE}, {"Escape", KEY_ESC},
      {"Return", KEY_ENTER}, {"Left", KEY_LEFT}, {"Right", KEY_RIGHT}, {"Up", KEY_UP},
      {"Down", KEY_DOWN}, {"Left Ctrl", KEY_LEFTCTRL}, {"Right Ctrl", KEY_RIGHTCTRL},
      {"Left Shift", KEY_LEFTSHIFT}, {"Right Shift", KEY_RIGHTSHIFT}, {",", KEY_COMMA},
      {".", KEY_DOT}, {"/", KEY_SLASH}, {";", KEY_SEMICOLON}});
  // clang-format on
  return kKeys;
}

}  // namespace firstsweep
