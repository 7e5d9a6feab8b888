#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace firstsweep {

struct JpegLuminance {
  cv::Mat1b grey;
  // Empty if the file has none.
  std::string exif;
};

// The luminance channel that a JPEG stores, which spares the time and memory of its colours.
// Nothing for other files, for CMYK, for more than `most_pixels`, and where any pixel would be made
// up. Stray bytes between segments, which many cameras leave, do no harm.
[[nodiscard]] std::optional<JpegLuminance> ReadJpegLuminance(std::string_view bytes,
                                                             std::int64_t most_pixels);

}  // namespace firstsweep
