#include "experiment/screen_layout.h"

#include <fmt/format.h>

#include <numbers>

#include "stimuli/geometry.h"

namespace firstsweep {

ScreenLayout LayOutScreen(const SessionOptions& options, cv::Size stimulus, cv::Size window,
                          int screen_width_px) {
  const DisplayOptions& display = options.display;
  const auto pixels = [&](double degrees) {
    const double cm = 2 * display.distance_cm * std::tan(degrees * std::numbers::pi / 360);
    return std::max(1, cvRound(cm / *display.screen_width_cm * screen_width_px));
  };
  const int width =
      display.width_deg ? pixels(*display.width_deg) : display.width_px.value_or(stimulus.width);
  const int height = WidthAtHeight({stimulus.height, stimulus.width}, width);
  ScreenLayout layout{
      .stimulus = {(window.width - width) / 2, (window.height - height) / 2, width, height},
      .fixation_px = display.fixation_deg ? pixels(*display.fixation_deg) : display.fixation_px,
      .text_px = display.text_px.value_or(window.height / 28)};
  if (options.photodiode.enabled) {
    const Corner corner = options.photodiode.corner;
    const int side = options.photodiode.size_px;
    const bool left = corner == Corner::kTopLeft || corner == Corner::kBottomLeft;
    const bool top = corner == Corner::kTopLeft || corner == Corner::kTopRight;
    layout.photodiode = {left ? 0 : window.width - side, top ? 0 : window.height - side, side,
                         side};
  }
  if (width > window.width || height > window.height ||
      !(layout.stimulus & layout.photodiode).empty()) {
    throw InputError(
        fmt::format("The stimulus is {} x {} pixels on screen, which does not fit in {} x {}{}. "
                    "Set a smaller width under [display], or use a larger screen.",
                    width, height, window.width, window.height,
                    options.photodiode.enabled ? " beside the photodiode patch" : ""));
  }
  return layout;
}

}  // namespace firstsweep
