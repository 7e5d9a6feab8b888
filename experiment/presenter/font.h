#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string_view>

#include "experiment/session_options.h"

namespace firstsweep {

// DejaVu Sans, which has the Latin, Greek and Cyrillic scripts.
class Font {
 public:
  Font();
  ~Font();
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;

  [[nodiscard]] static std::filesystem::path File();

  // An InputError for a letter that it lacks, or that needs right-to-left layout.
  void RequireGlyphs(const TextOptions& texts) const;

  // The ink's coverage of centred lines. They are wrapped, and if need be made smaller, to fit
  // `room`.
  [[nodiscard]] cv::Mat1b Render(std::string_view utf8, int line_px, cv::Size room) const;

 private:
  struct Face;
  std::unique_ptr<Face> face_;
};

}  // namespace firstsweep
