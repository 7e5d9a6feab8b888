#include "stimuli/measures.h"

#include <map>
#include <opencv2/imgproc.hpp>

#include "study/seed.h"

namespace firstsweep {
namespace {

constexpr double kTwinCorrelation = 0.95;
// Random hyperplanes (Charikar 2002) spare comparing all pairs. At the limit two pictures agree on
// a plane with chance 0.9, so they share one of these keys with chance 0.997.
constexpr int kTwinKeys = 24;
constexpr int kPlanesPerKey = 14;
constexpr std::size_t kMostTwinsCompared = 50;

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
  cv::Mat1f shapes(static_cast<int>(pictures.size()), 256);
  for (int i = 0; i < shapes.rows; ++i) {
    std::ranges::copy(pictures[i].thumbnail, shapes[i]);
    cv::normalize(shapes.row(i) - cv::mean(shapes.row(i))[0], shapes.row(i));
  }
  std::vector<NearTwin> twins(pictures.size());
  Random random(Seed{1});
  for (int round = 0; round < kTwinKeys; ++round) {
    cv::Mat1f planes(kPlanesPerKey, shapes.cols);
    for (float& value : planes) value = random.Normal();
    const cv::Mat1f sides = cv::Mat(shapes * planes.t());
    std::map<int, std::vector<std::size_t>> buckets;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      int key = 0;
      for (int plane = 0; plane < sides.cols; ++plane)
        key = 2 * key + (sides(i, plane) > 0 ? 1 : 0);
      std::vector<std::size_t>& bucket = buckets[key];
      for (const std::size_t j :
           std::span(bucket).last(std::min(bucket.size(), kMostTwinsCompared))) {
        const double correlation = shapes.row(i).dot(shapes.row(j));
        if (correlation > twins[i].correlation) twins[i] = {i, j, correlation};
        if (correlation > twins[j].correlation) twins[j] = {j, i, correlation};
      }
      bucket.push_back(i);
    }
  }
  std::erase_if(twins, [](const NearTwin& twin) { return twin.correlation <= kTwinCorrelation; });
  return twins;
}

}  // namespace firstsweep
