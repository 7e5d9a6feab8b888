#include "stimuli/render.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "stimuli/image_io.h"
#include "stimuli/spectrum.h"

namespace firstsweep {
namespace {

constexpr double kWhite = 255;
constexpr int kOccluderRows = 8;
constexpr double kPinkMaskSd = 48;

// Selection sampling (Knuth's algorithm S) changes exactly that many, in one pass.
void SaltAndPepper(cv::Mat1f& picture, double share, Random& random) {
  const int changed = cvRound(share * static_cast<double>(picture.total()));
  double black = changed >> 1;
  double white = changed - black;
  auto left = static_cast<double>(picture.total());
  for (float& pixel : std::span(picture[0], picture.total())) {
    if (black + white == 0) return;
    const double lot = random.Uniform() * left--;
    if (lot >= black + white) continue;
    pixel = lot < black ? 0 : kWhite;
    --(lot < black ? black : white);
  }
}

// Squares that cover the picture, row by row; those at the edges may reach beyond it.
std::vector<cv::Rect> Tiles(cv::Size size, int side) {
  std::vector<cv::Rect> tiles;
  for (int y = 0; y < size.height; y += side) {
    for (int x = 0; x < size.width; x += side) tiles.emplace_back(x, y, side, side);
  }
  return tiles;
}

// The last tile is covered in part, which makes the share exact.
void Occlude(cv::Mat1f& picture, double share, Random& random) {
  std::vector<cv::Rect> tiles = Tiles(picture.size(), std::max(1, picture.rows / kOccluderRows));
  random.Shuffle(tiles);
  int left = cvRound(share * static_cast<double>(picture.total()));
  for (const cv::Rect& tile : tiles) {
    for (float& pixel : picture(tile & cv::Rect({}, picture.size()))) {
      if (left-- == 0) return;
      pixel = kMidGrey;
    }
  }
}

cv::Mat1f Rotated(const cv::Mat1f& picture, double degrees) {
  const cv::Point2f centre((picture.cols - 1) / 2.0F, (picture.rows - 1) / 2.0F);
  cv::Mat turned;
  cv::warpAffine(picture, turned, cv::getRotationMatrix2D(centre, degrees, 1), picture.size(),
                 cv::INTER_LINEAR, cv::BORDER_CONSTANT, kMidGrey);
  return turned;
}

void Distort(cv::Mat1f& picture, const Distortion& distortion, Random& random) {
  using enum DistortionKind;
  const double amount = distortion.amount;
  const auto low_pass = [amount](float f) { return std::exp2(-f * f / (amount * amount)); };
  switch (distortion.kind) {
    case kSaltAndPepper:
      return SaltAndPepper(picture, amount, random);
    case kGaussianNoise:
      return cv::scaleAdd(NormalNoise(picture.size(), random), kWhite * amount, picture, picture);
    case kUniformNoise:
      for (float& pixel : picture) pixel += kWhite * amount * (2 * random.Uniform() - 1);
      return;
    case kPinkNoise:
      return cv::scaleAdd(PinkNoise(picture.size(), random), kWhite * amount, picture, picture);
    case kContrast:
      return picture.convertTo(picture, CV_32F, amount, (1 - amount) * cv::mean(picture)[0]);
    case kLowPass:
      return FilterByFrequency(picture, low_pass).copyTo(picture);
    case kHighPass:
      return FilterByFrequency(picture, [&](float f) { return 1 - low_pass(f); }).copyTo(picture);
    case kPhaseScramble:
      return ScramblePhase(picture, amount, random).copyTo(picture);
    case kOcclusion:
      return Occlude(picture, amount, random);
    case kInversion:
      if (amount != 0) cv::flip(picture, picture, 0);
      return;
    case kNegative:
      if (amount != 0) picture = kWhite - picture;
      return;
    case kRotation:
      return Rotated(picture, amount).copyTo(picture);
  }
}

cv::Mat WhiteNoiseMask(cv::Size size, int block_px, Random& random) {
  cv::Mat1b blocks((size.height + block_px - 1) / block_px, (size.width + block_px - 1) / block_px);
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < blocks.total(); ++i, bits >>= 8U) {
    if (i % 8 == 0) bits = random.Bits();
    blocks.data[i] = static_cast<std::uint8_t>(bits);
  }
  if (block_px == 1) return blocks;
  // cv::resize multiplies by 1 / block_px, which moves edges by a pixel at sizes such as 49.
  cv::Mat1b mask(size);
  for (int y = 0; y < size.height; ++y) {
    if (y % block_px != 0) {
      std::copy_n(mask[y - 1], size.width, mask[y]);
    } else {
      for (int x = 0; x < size.width; ++x) mask(y, x) = blocks(y / block_px, x / block_px);
    }
  }
  return mask;
}

// Blocks change places with others of their own size, so every pixel occurs exactly once.
cv::Mat ShuffledBlocks(const cv::Mat& picture, int block_px, Random& random) {
  std::map<std::pair<int, int>, std::vector<cv::Rect>> by_size;
  for (cv::Rect tile : Tiles(picture.size(), block_px)) {
    tile &= cv::Rect({}, picture.size());
    by_size[{tile.width, tile.height}].push_back(tile);
  }
  cv::Mat mask(picture.size(), CV_8U);
  for (const auto& [size, places] : by_size) {
    std::vector<cv::Rect> sources = places;
    random.Shuffle(sources);
    for (std::size_t i = 0; i < places.size(); ++i) picture(sources[i]).copyTo(mask(places[i]));
  }
  return mask;
}

}  // namespace

Rendered Render(const cv::Mat& base, const Recipe& recipe, Seed seed) {
  cv::Mat1f picture;
  base.convertTo(picture, CV_32F);
  for (std::size_t step = 0; step < recipe.size(); ++step) {
    Random random(seed.Derive(step));
    Distort(picture, recipe[step], random);
  }
  return Quantize(picture);
}

Rendered RenderMask(const cv::Mat& picture, const MaskRecipe& recipe, Seed seed) {
  Random random(seed);
  switch (recipe.kind) {
    case MaskKind::kPinkNoise:
      return Quantize(PinkNoise(picture.size(), random) * kPinkMaskSd + kMidGrey);
    case MaskKind::kPhaseScrambled:
      return Quantize(ScramblePhase(picture, 0, random));
    case MaskKind::kBlockShuffled:
      return {ShuffledBlocks(picture, recipe.block_px, random)};
    default:
      return {WhiteNoiseMask(picture.size(), recipe.block_px, random)};
  }
}

Rendered Quantize(const cv::Mat& levels) {
  Rendered rendered;
  levels.convertTo(rendered.image, CV_8U);
  rendered.clipped = cv::countNonZero((levels < -0.5) | (levels > kWhite + 0.5)) /
                     static_cast<double>(levels.total());
  return rendered;
}

}  // namespace firstsweep
