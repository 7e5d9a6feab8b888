#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>

#include "study/seed.h"

namespace firstsweep {

// Complex, with the zero frequency at the top left.
[[nodiscard]] cv::Mat2f Spectrum(const cv::Mat& picture);
[[nodiscard]] cv::Mat1f FromSpectrum(const cv::Mat2f& spectrum);

// The spatial frequency of each place in a spectrum, in cycles per image height.
[[nodiscard]] cv::Mat1f Frequencies(cv::Size size);

// Multiplies each component by `gain(frequency)`. The mean stays as it is.
[[nodiscard]] cv::Mat1f FilterByFrequency(const cv::Mat1f& picture,
                                          const std::function<float(float)>& gain);

// Independent normal values of mean 0 and SD 1.
[[nodiscard]] cv::Mat1f NormalNoise(cv::Size size, Random& random);
// Amplitude falls as 1/f; exactly mean 0 and SD 1.
[[nodiscard]] cv::Mat1f PinkNoise(cv::Size size, Random& random);
// Shifts each phase by (1 - coherence) times a random angle in -pi..pi.
[[nodiscard]] cv::Mat1f ScramblePhase(const cv::Mat1f& picture, double coherence, Random& random);

}  // namespace firstsweep
