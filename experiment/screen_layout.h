#pragma once

#include <opencv2/core/types.hpp>

#include "experiment/session_options.h"

namespace firstsweep {

// Where things go, in device pixels from the top left.
struct ScreenLayout {
  // For image and mask. Its size is the stimulus's own unless the protocol sets another.
  cv::Rect stimulus;
  int fixation_px = 0;
  int text_px = 0;
  // Empty without a photodiode.
  cv::Rect photodiode;
};

// `screen_width_px` is the whole screen's, which `screen_width_cm` measures; `window` may be less.
// Throws an InputError if the stimulus does not fit, or lies under the photodiode patch.
[[nodiscard]] ScreenLayout LayOutScreen(const SessionOptions& options, cv::Size stimulus,
                                        cv::Size window, int screen_width_px);

}  // namespace firstsweep
