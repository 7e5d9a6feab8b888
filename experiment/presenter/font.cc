#include "experiment/presenter/font.h"

#include <fmt/format.h>
#include <stb_truetype.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <opencv2/core.hpp>

#include "study/files.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr double kLineSpacing = 1.25;

// Composed, since an accent that is stored apart would be drawn apart.
std::u32string Letters(std::string_view utf8) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString text = icu::Normalizer2::getNFCInstance(status)->normalize(
      icu::UnicodeString::fromUTF8(utf8), status);
  std::u32string letters;
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    letters.push_back(text.char32At(i) < ' ' ? U' ' : text.char32At(i));
  }
  return letters;
}

}  // namespace

struct Font::Face {
  std::string bytes = ReadFile(File());
  stbtt_fontinfo info{};

  // Calls `draw(letter, x)` along the line, and returns its width.
  template <typename Draw>
  float Walk(const std::u32string& line, float scale, const Draw& draw) const {
    float x = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      draw(line[i], x);
      int advance = 0;
      stbtt_GetCodepointHMetrics(&info, line[i], &advance, nullptr);
      x += scale * (advance + stbtt_GetCodepointKernAdvance(&info, line[i], line[i + 1]));
    }
    return x;
  }

  [[nodiscard]] float Width(const std::u32string& line, float scale) const {
    return Walk(line, scale, [](char32_t, float) {});
  }

  [[nodiscard]] std::vector<std::u32string> Wrap(std::string_view utf8, float scale,
                                                 int width_px) const {
    std::vector<std::u32string> lines;
    for (const std::string& paragraph : SplitAt(utf8, '\n')) {
      std::u32string line;
      for (const std::string& word : SplitAt(paragraph, ' ')) {
        if (!line.empty() && Width(line + U' ' + Letters(word), scale) > width_px) {
          lines.push_back(std::exchange(line, {}));
        }
        line += (line.empty() ? U"" : U" ") + Letters(word);
      }
      lines.push_back(line);
    }
    return lines;
  }
};

Font::Font() : face_(std::make_unique<Face>()) {
  stbtt_InitFont(&face_->info, reinterpret_cast<const unsigned char*>(face_->bytes.data()), 0);
}

Font::~Font() = default;

std::filesystem::path Font::File() { return FIRSTSWEEP_FONT; }

void Font::RequireGlyphs(const TextOptions& texts) const {
  for (const std::string& text : texts.All()) {
    for (const char32_t letter : Letters(text)) {
      const UCharDirection direction = u_charDirection(letter);
      if (stbtt_FindGlyphIndex(&face_->info, letter) != 0 && direction != U_RIGHT_TO_LEFT &&
          direction != U_RIGHT_TO_LEFT_ARABIC) {
        continue;
      }
      std::string shown;
      throw InputError(
          fmt::format("protocol.toml: [text] holds '{}' (U+{:04X}), for which the presenter has no "
                      "glyph. Use Latin, Greek or Cyrillic letters.",
                      icu::UnicodeString(static_cast<UChar32>(letter)).toUTF8String(shown),
                      static_cast<std::uint32_t>(letter)));
    }
  }
}

cv::Mat1b Font::Render(std::string_view utf8, int line_px, cv::Size room) const {
  const float scale = stbtt_ScaleForPixelHeight(&face_->info, line_px);
  const std::vector<std::u32string> lines = face_->Wrap(utf8, scale, room.width - line_px);
  float widest = 0;
  for (const std::u32string& line : lines) widest = std::max(widest, face_->Width(line, scale));
  const cv::Size size(cvCeil(widest) + line_px,
                      cvCeil((lines.size() + 0.2) * kLineSpacing * line_px));
  if (line_px > 6 && (size.width > room.width + 1 || size.height > room.height)) {
    return Render(utf8, line_px * 9 / 10, room);
  }

  cv::Mat1b ink(size, 0);
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const float left = (ink.cols - face_->Width(lines[row], scale)) / 2;
    face_->Walk(lines[row], scale, [&](char32_t letter, float x) {
      cv::Rect box;
      const std::unique_ptr<unsigned char, void (*)(void*)> pixels(
          stbtt_GetCodepointBitmapSubpixel(&face_->info, scale, scale,
                                           left + x - std::floor(left + x), 0, letter, &box.width,
                                           &box.height, &box.x, &box.y),
          std::free);
      box += cv::Point(cvFloor(left + x), cvRound((row * kLineSpacing + 1) * line_px));
      const cv::Rect inside = box & cv::Rect({}, size);
      if (!inside.empty()) {
        ink(inside) += cv::Mat1b(box.height, box.width, pixels.get())(inside - box.tl());
      }
    });
  }
  return ink;
}

}  // namespace firstsweep
