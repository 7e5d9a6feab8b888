#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace firstsweep {

struct JpegPicture {
  // As the header claims it.
  std::int64_t pixels = 0;
  // Empty if the file has too many pixels, or if any would be made up.
  cv::Mat grey;
  // Empty if the file has none.
  std::string exif;
};

// Reads the luminance channel alone, which spares the time and memory of the colours. Stray bytes
// between segments, which many cameras leave, do no harm.
[[nodiscard]] JpegPicture ReadJpeg(std::string_view bytes, std::int64_t most_pixels);

}  // namespace firstsweep
