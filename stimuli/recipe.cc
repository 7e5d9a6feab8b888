#include "stimuli/recipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "study/condition.h"
#include "study/error.h"
#include "study/table.h"

namespace firstsweep {
namespace {

constexpr std::string_view kCleanRecipe = "clean";
constexpr int kMaxBlockPx = 4096;

// "name(number)".
struct RecipeTerm {
  std::string_view name;
  double number = 0;
};

RecipeTerm ParseTerm(std::string_view text) {
  const std::size_t open = text.find('(');
  if (open != std::string_view::npos && text.ends_with(')')) {
    if (const auto number = ParseNumber(text.substr(open + 1, text.size() - open - 2))) {
      return {text.substr(0, open), *number};
    }
  }
  throw InputError(fmt::format("'{}' is no step of a recipe; one looks like contrast(0.5)", text));
}

}  // namespace

AmountRange RangeOf(DistortionKind kind) {
  using enum DistortionKind;
  switch (kind) {
    case kSaltAndPepper:
      return {"the share of pixels that turn black or white"};
    case kGaussianNoise:
      return {"the SD of white noise, where black to white is 1"};
    case kUniformNoise:
      return {"the largest change of a pixel, where black to white is 1"};
    case kPinkNoise:
      return {"the SD of 1/f noise, where black to white is 1"};
    case kContrast:
      return {"the factor on contrast", 0, 10};
    case kLowPass:
      return {"the frequency that is halved, in cycles per image height", 0.1, 100'000};
    case kHighPass:
      return {"the frequency that is halved, in cycles per image height", 0, 100'000};
    case kPhaseScramble:
      return {"the phase coherence that is left"};
    case kOcclusion:
      return {"the share of the picture that grey tiles cover"};
    case kInversion:
      return {"whether the picture is turned upside down", 0, 1, true};
    case kNegative:
      return {"whether black and white change places", 0, 1, true};
    case kRotation:
      return {"the angle in degrees, anticlockwise", -360, 360};
  }
  return {};
}

void Distortion::Check() const {
  const AmountRange range = RangeOf(kind);
  if (range.is_switch ? amount == 0 || amount == 1
                      : amount >= range.lowest && amount <= range.highest) {
    return;
  }
  throw OptionError(
      "amount",
      fmt::format(
          "of {} cannot be {}: it is {}, {}", NameOf(kDistortionNames, kind), amount, range.meaning,
          range.is_switch ? "0 or 1" : fmt::format("from {} to {}", range.lowest, range.highest)));
}

std::string FormatRecipe(const Recipe& recipe) {
  if (recipe.empty()) return std::string(kCleanRecipe);
  std::string text;
  for (const auto& [kind, amount] : recipe) {
    text += fmt::format("{}{}({})", text.empty() ? "" : " ", NameOf(kDistortionNames, kind),
                        FormatNumber(amount));
  }
  return text;
}

Recipe ParseRecipe(std::string_view text) {
  Recipe recipe;
  if (text == kCleanRecipe) return recipe;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(' ', start), text.size());
    const RecipeTerm term = ParseTerm(text.substr(start, end - start));
    recipe.push_back({ParseName(kDistortionNames, term.name, "a distortion"), term.number});
    recipe.back().Check();
    start = end + 1;
  }
  return recipe;
}

void MaskRecipe::Check() const {
  RequireOption(block_px >= 1 && block_px <= kMaxBlockPx, "block_px",
                fmt::format("must be from 1 to {}", kMaxBlockPx));
}

std::string FormatMaskRecipe(const MaskRecipe& recipe) {
  return fmt::format("{}({})", NameOf(kMaskNames, recipe.kind), recipe.block_px);
}

MaskRecipe ParseMaskRecipe(std::string_view text) {
  const RecipeTerm term = ParseTerm(text);
  const MaskRecipe recipe{ParseName(kMaskNames, term.name, "a mask"),
                          static_cast<int>(std::clamp(term.number, 0.0, kMaxBlockPx + 1.0))};
  recipe.Check();
  return recipe;
}

}  // namespace firstsweep
