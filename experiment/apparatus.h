#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/keys.h"
#include "experiment/session_options.h"

namespace firstsweep {

// What the display system says about one frame. All times are seconds on `Apparatus::Now`'s clock.
struct Flip {
  // Nothing for a frame that was discarded or never reported.
  std::optional<double> onset_s;
  // The display's own count of refreshes, where it has one.
  std::optional<std::int64_t> refresh;
};

struct InputEvent {
  enum class Kind { kPress, kFocusLost, kClose };

  Kind kind = Kind::kPress;
  // One of KeyCodes(). A key that is held down or repeats gives one press.
  std::string_view key;
  // Stamped at its source.
  double time_s = 0;
};

struct ScreenInfo {
  std::string name;
  // Of the drawable area, in device pixels.
  int width_px = 0;
  int height_px = 0;
  // The stimulus as it is drawn.
  cv::Size stimulus_px;
  // What the system claims; 0 if it does not say. Never used for planning.
  double nominal_hz = 0;
  // The rates of all this screen's modes.
  std::vector<double> mode_rates_hz;
  // Where onset times come from: "oml_sync_control", "wp_presentation", "estimate", or "timer"
  // where a timer spaces the frames, which will do for pilots only.
  std::string onset_source;
  // Why this display's timing cannot be trusted whatever it measures; usually empty.
  std::string unfit;

  // Anything else worth keeping with the data: driver, renderer, key source, priority.
  std::map<std::string, std::string> facts;
};

// The screen, keys and trigger line, as a session sees them. `Now`, `Show`, `Settle`, `NextEvent`
// and `SendTrigger` run between fixation and the mask's end: they allocate nothing and use no file.
class Apparatus {
 public:
  Apparatus() = default;
  virtual ~Apparatus() = default;
  Apparatus(const Apparatus&) = delete;
  Apparatus& operator=(const Apparatus&) = delete;

  [[nodiscard]] virtual ScreenInfo Screen() const = 0;
  [[nodiscard]] virtual double Now() const = 0;

  // Makes the next trial's 8-bit grey pictures ready to draw. `mask` may be empty.
  virtual void Load(const cv::Mat& image, const cv::Mat& mask) = 0;
  // Puts one frame up, for the refresh after the previous frame's, and returns when the next can be
  // drawn. A `trigger` other than 0 goes out at the onset. `flip` may be filled in as late as the
  // next `Settle`, and stays in place until then.
  virtual void Show(Phase phase, std::uint8_t trigger, Flip& flip) = 0;
  // Returns once the display has reported on every frame, or is not going to.
  virtual void Settle() = 0;
  // Centred lines of UTF-8, which stay until something else is shown. Empty text clears the screen.
  virtual void ShowText(std::string_view text) = 0;

  // The oldest event not yet taken. Waits for one until `until_s`, which may be past or infinite.
  [[nodiscard]] virtual std::optional<InputEvent> NextEvent(double until_s) = 0;
  // What is printed on the key at this place, in the keyboard layout in use.
  [[nodiscard]] virtual std::string KeyLabel(std::string_view key) const = 0;

  // Sends the byte at once, if there is a trigger port.
  virtual void SendTrigger(std::uint8_t code) = 0;
};

}  // namespace firstsweep
