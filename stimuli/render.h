#pragma once

#include <opencv2/core/mat.hpp>

#include "stimuli/recipe.h"
#include "study/seed.h"

namespace firstsweep {

struct Rendered {
  // CV_8UC1.
  cv::Mat image;
  // The share of pixels that lay beyond black or white before rounding.
  double clipped = 0;
};

// Makes every stimulus. Pure: the same picture (CV_8UC1), recipe and seed give the same pixels.
[[nodiscard]] Rendered Render(const cv::Mat& base, const Recipe& recipe, Seed seed);

// A mask of the size of `picture`, whose pixels only the scrambled and shuffled kinds use.
// The kind is not kNone.
[[nodiscard]] Rendered RenderMask(const cv::Mat& picture, const MaskRecipe& recipe, Seed seed);

// Rounds and clips floating-point grey levels on the scale of 0 to 255.
[[nodiscard]] Rendered Quantize(const cv::Mat& levels);

}  // namespace firstsweep
