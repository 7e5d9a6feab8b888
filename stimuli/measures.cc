#include "stimuli/measures.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "study/parallel.h"
#include "study/seed.h"

namespace firstsweep {
namespace {

constexpr double kTwinCorrelation = 0.95;
// Random hyperplanes (Charikar 2002) spare comparing all pairs. At the limit two pictures agree on
// a plane with chance 0.9, so they share one of these keys with chance 0.997.
constexpr int kTwinKeys = 24;
constexpr int kPlanesPerKey = 14;
constexpr std::size_t kMostTwinsCompared = 50;

constexpr int kThumbnailPixels = std::tuple_size_v<decltype(PictureMeasures::thumbnail)>;

// What it takes to compare a thumbnail with others.
struct Signature {
  double sum = 0;
  // About its mean.
  double norm = 0;
  std::array<std::uint16_t, kTwinKeys> keys{};
};

int ThumbnailProduct(const PictureMeasures& a, const PictureMeasures& b) {
  return std::inner_product(a.thumbnail.begin(), a.thumbnail.end(), b.thumbnail.begin(), 0);
}

Signature SignatureOf(const PictureMeasures& picture, const cv::Mat1f& planes) {
  Signature signature{1.0 * std::accumulate(picture.thumbnail.begin(), picture.thumbnail.end(), 0)};
  signature.norm = std::sqrt(ThumbnailProduct(picture, picture) -
                             signature.sum * signature.sum / kThumbnailPixels);
  std::array<float, kTwinKeys * kPlanesPerKey> sides{};
  for (int pixel = 0; pixel < kThumbnailPixels; ++pixel) {
    const float centred = picture.thumbnail[pixel] - signature.sum / kThumbnailPixels;
    const float* normals = planes[pixel];
    for (std::size_t i = 0; i < sides.size(); ++i) sides[i] += centred * normals[i];
  }
  for (std::size_t i = 0; i < sides.size(); ++i) {
    std::uint16_t& key = signature.keys[i / kPlanesPerKey];
    key = 2 * key + (sides[i] > 0 ? 1 : 0);
  }
  return signature;
}

}  // namespace

PictureMeasures MeasurePicture(const cv::Mat& grey, cv::Size source_size) {
  cv::Scalar mean;
  cv::Scalar sd;
  cv::meanStdDev(grey, mean, sd);
  PictureMeasures measures{
      .luminance = mean[0], .contrast = sd[0], .size_px = 1.0 * source_size.area()};
  cv::Mat edges;
  cv::Laplacian(grey, edges, CV_16S);
  cv::meanStdDev(edges, mean, sd);
  measures.sharpness = measures.contrast > 0 ? sd[0] / measures.contrast : 0;
  const cv::Mat thumbnail(16, 16, CV_8U, measures.thumbnail.data());
  cv::resize(grey, thumbnail, thumbnail.size(), 0, 0, cv::INTER_AREA);
  return measures;
}

std::vector<NearTwin> FindNearTwins(std::span<const PictureMeasures> pictures) {
  cv::Mat1f planes(kThumbnailPixels, kTwinKeys * kPlanesPerKey);
  Random random(Seed{1});
  for (float& value : planes) value = random.Normal();
  std::vector<Signature> signatures(pictures.size());
  ParallelFor(pictures.size(),
              [&](std::size_t i) { signatures[i] = SignatureOf(pictures[i], planes); });

  std::vector<NearTwin> twins(pictures.size());
  const auto compare = [&](std::size_t i, std::size_t j) {
    const Signature& a = signatures[i];
    const Signature& b = signatures[j];
    if (a.norm == 0 || b.norm == 0) return;
    const double correlation =
        (ThumbnailProduct(pictures[i], pictures[j]) - a.sum * b.sum / kThumbnailPixels) /
        (a.norm * b.norm);
    if (correlation > twins[i].correlation) twins[i] = {i, j, correlation};
    if (correlation > twins[j].correlation) twins[j] = {j, i, correlation};
  };
  std::vector<std::pair<std::uint16_t, std::size_t>> by_key(pictures.size());
  for (int round = 0; round < kTwinKeys; ++round) {
    for (std::size_t i = 0; i < by_key.size(); ++i) by_key[i] = {signatures[i].keys[round], i};
    std::ranges::sort(by_key);
    for (std::size_t i = 1; i < by_key.size(); ++i) {
      for (std::size_t back = 1;
           back <= std::min(i, kMostTwinsCompared) && by_key[i - back].first == by_key[i].first;
           ++back) {
        compare(by_key[i].second, by_key[i - back].second);
      }
    }
  }
  std::erase_if(twins, [](const NearTwin& twin) { return twin.correlation <= kTwinCorrelation; });
  return twins;
}

}  // namespace firstsweep
