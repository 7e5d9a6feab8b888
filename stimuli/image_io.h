#pragma once

#include <cstdint>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

// These functions can run on any threads. They use GraphicsMagick, whose limits they set for the
// process, and they limit OpenMP to one thread on the thread that calls them.
namespace firstsweep {

inline constexpr std::int64_t kMaxImagePixels = 120'000'000;
// What shows through transparency, and what fills occluders and empty corners.
inline constexpr int kMidGrey = 128;

// An upright 8-bit grey picture (CV_8UC1) from JPEG, PNG, TIFF, BMP, WebP or PNM, whatever the
// file's name. A truncated, damaged or oversized file is an InputError that names it, as is one
// with signed or floating-point samples. Colour profiles and gamma are not applied.
[[nodiscard]] cv::Mat LoadGreyImage(const std::filesystem::path& file);
[[nodiscard]] cv::Mat DecodeGreyImage(std::string_view bytes, std::string_view name);

// Of an 8-bit picture, grey or BGR.
[[nodiscard]] std::string EncodePng(const cv::Mat& picture);

}  // namespace firstsweep
