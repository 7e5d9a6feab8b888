#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "study/names.h"

namespace firstsweep {

// docs/stimuli.md defines each by a formula.
enum class DistortionKind : std::uint8_t {
  kSaltAndPepper,
  kGaussianNoise,
  kUniformNoise,
  kPinkNoise,
  kContrast,
  kLowPass,
  kHighPass,
  kPhaseScramble,
  kOcclusion,
  kInversion,
  kNegative,
  kRotation,
};

inline constexpr Names<DistortionKind, 12> kDistortionNames = {{
    {DistortionKind::kSaltAndPepper, "salt_and_pepper"},
    {DistortionKind::kGaussianNoise, "gaussian_noise"},
    {DistortionKind::kUniformNoise, "uniform_noise"},
    {DistortionKind::kPinkNoise, "pink_noise"},
    {DistortionKind::kContrast, "contrast"},
    {DistortionKind::kLowPass, "low_pass"},
    {DistortionKind::kHighPass, "high_pass"},
    {DistortionKind::kPhaseScramble, "phase_scramble"},
    {DistortionKind::kOcclusion, "occlusion"},
    {DistortionKind::kInversion, "inversion"},
    {DistortionKind::kNegative, "negative"},
    {DistortionKind::kRotation, "rotation"},
}};

// What a distortion's amount means, and the values that it can take.
struct AmountRange {
  std::string_view meaning;
  double lowest = 0;
  double highest = 1;
  // Only 0 (off) and 1 (on).
  bool is_switch = false;
};

[[nodiscard]] AmountRange RangeOf(DistortionKind kind);

struct Distortion {
  DistortionKind kind = DistortionKind::kSaltAndPepper;
  double amount = 0;

  void Check() const;
  friend bool operator==(const Distortion&, const Distortion&) = default;
};

// What is done to a clean picture, in order.
using Recipe = std::vector<Distortion>;

// "contrast(0.5) salt_and_pepper(0.4)", or "clean". ParseRecipe gives back the very same numbers.
[[nodiscard]] std::string FormatRecipe(const Recipe& recipe);
[[nodiscard]] Recipe ParseRecipe(std::string_view text);

enum class MaskKind : std::uint8_t {
  kNone,
  kWhiteNoise,
  kPinkNoise,
  kPhaseScrambled,
  kBlockShuffled,
};

inline constexpr Names<MaskKind, 5> kMaskNames = {{
    {MaskKind::kNone, "none"},
    {MaskKind::kWhiteNoise, "white_noise"},
    {MaskKind::kPinkNoise, "pink_noise"},
    {MaskKind::kPhaseScrambled, "phase_scrambled"},
    {MaskKind::kBlockShuffled, "block_shuffled"},
}};

[[nodiscard]] constexpr int DefaultBlockPx(MaskKind kind) {
  return kind == MaskKind::kBlockShuffled ? 16 : 1;
}

struct MaskRecipe {
  MaskKind kind = MaskKind::kWhiteNoise;
  // The side of a square of white noise, or of a shuffled block.
  int block_px = 1;

  // Whether the mask is made of a picture's pixels.
  [[nodiscard]] bool NeedsPicture() const {
    return kind == MaskKind::kPhaseScrambled || kind == MaskKind::kBlockShuffled;
  }
  void Check() const;
  friend bool operator==(const MaskRecipe&, const MaskRecipe&) = default;
};

// "block_shuffled(16)".
[[nodiscard]] std::string FormatMaskRecipe(const MaskRecipe& recipe);
[[nodiscard]] MaskRecipe ParseMaskRecipe(std::string_view text);

}  // namespace firstsweep
