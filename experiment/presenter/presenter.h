#pragma once

#include <memory>

#include "experiment/display_check.h"
#include "experiment/gamma.h"

namespace firstsweep {

struct PresenterOptions {
  SessionOptions session;
  GammaTable gamma{};
  cv::Size stimulus;
  // From 0.
  int screen = 0;
  // In a window, and paced by a timer if the display does not pace it.
  bool pilot = false;
};

struct CheckedPresenter {
  std::unique_ptr<Apparatus> apparatus;
  DisplayCheck check;
};

// Opens the participant's window and the serial ports, and measures the display. A text that cannot
// be drawn, a stimulus that does not fit and a missing device are InputErrors.
[[nodiscard]] CheckedPresenter OpenPresenter(const PresenterOptions& options);

}  // namespace firstsweep
