#include "stimuli/spectrum.h"

#include <complex>
#include <numbers>
#include <opencv2/core.hpp>
#include <span>

namespace firstsweep {

cv::Mat2f Spectrum(const cv::Mat& picture) {
  cv::Mat spectrum;
  cv::dft(cv::Mat1f(picture), spectrum, cv::DFT_COMPLEX_OUTPUT);
  return spectrum;
}

cv::Mat1f FromSpectrum(const cv::Mat2f& spectrum) {
  cv::Mat picture;
  cv::idft(spectrum, picture, cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
  return picture;
}

cv::Mat1f Frequencies(cv::Size size) {
  cv::Mat1f frequencies(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double down = std::min(y, size.height - y);
      const double across = std::min(x, size.width - x) / size.aspectRatio();
      frequencies(y, x) = std::sqrt(down * down + across * across);
    }
  }
  return frequencies;
}

cv::Mat1f FilterByFrequency(const cv::Mat1f& picture, const std::function<float(float)>& gain) {
  cv::Mat2f spectrum = Spectrum(picture);
  const cv::Mat1f frequencies = Frequencies(picture.size());
  for (int i = 1; i < picture.size().area(); ++i) spectrum[0][i] *= gain(frequencies[0][i]);
  return FromSpectrum(spectrum);
}

cv::Mat1f NormalNoise(cv::Size size, Random& random) {
  cv::Mat1f noise(size);
  for (float& value : std::span(noise[0], noise.total())) value = random.Normal();
  return noise;
}

cv::Mat1f PinkNoise(cv::Size size, Random& random) {
  const cv::Mat1f noise =
      FilterByFrequency(NormalNoise(size, random), [](float f) { return 1 / f; });
  cv::Scalar mean;
  cv::Scalar sd;
  cv::meanStdDev(noise, mean, sd);
  return cv::Mat((noise - mean[0]) / sd[0]);
}

// A component and its mirror turn opposite ways, which keeps the picture real.
cv::Mat1f ScramblePhase(const cv::Mat1f& picture, double coherence, Random& random) {
  cv::Mat2f spectrum = Spectrum(picture);
  const auto at = [&](int y, int x) { return &spectrum.at<std::complex<float>>(y, x); };
  for (int y = 0; y < spectrum.rows; ++y) {
    for (int x = 0; x < spectrum.cols; ++x) {
      auto* mirror = at((spectrum.rows - y) % spectrum.rows, (spectrum.cols - x) % spectrum.cols);
      if (mirror <= at(y, x)) continue;
      const float angle = (1 - coherence) * std::numbers::pi * (2 * random.Uniform() - 1);
      *at(y, x) *= std::polar(1.0F, angle);
      *mirror = std::conj(*at(y, x));
    }
  }
  return FromSpectrum(spectrum);
}

}  // namespace firstsweep
