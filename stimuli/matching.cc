#include "stimuli/matching.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>

#include "stimuli/image_set.h"
#include "stimuli/spectrum.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

constexpr std::size_t kPicturesAtOnce = 64;

cv::Mat1f Amplitudes(const cv::Mat2f& spectrum) {
  std::array<cv::Mat, 2> parts;
  cv::split(spectrum, parts.data());
  cv::magnitude(parts[0], parts[1], parts[0]);
  return parts[0] / static_cast<double>(spectrum.total());
}

// Each amplitude replaced by the mean of its ring of equal frequency.
cv::Mat1f RingMeans(const cv::Mat1f& amplitudes) {
  const cv::Mat1i rings = cv::Mat(Frequencies(amplitudes.size()));
  std::vector<double> sums(amplitudes.rows + 2);
  std::vector<double> counts(sums.size());
  for (std::size_t i = 0; i < rings.total(); ++i) {
    sums[rings[0][i]] += amplitudes[0][i];
    ++counts[rings[0][i]];
  }
  cv::Mat1f means(amplitudes.size());
  for (std::size_t i = 0; i < rings.total(); ++i) {
    means[0][i] = sums[rings[0][i]] / counts[rings[0][i]];
  }
  return means;
}

// The numbers that `kind` makes equal.
cv::Mat1d Profile(const cv::Mat1b& picture, MatchKind kind) {
  if (kind == MatchKind::kLuminance) {
    cv::Scalar mean;
    cv::Scalar sd;
    cv::meanStdDev(picture, mean, sd);
    return cv::Mat1d({mean[0], sd[0]});
  }
  if (kind == MatchKind::kHistogram) {
    cv::Mat1d shares(256, 1, 0.0);
    for (const int grey : picture) shares(grey) += 1.0 / static_cast<double>(picture.total());
    return shares;
  }
  const cv::Mat1f amplitudes = Amplitudes(Spectrum(picture));
  return cv::Mat(kind == MatchKind::kSpectrum ? amplitudes : RingMeans(amplitudes));
}

struct SetProfile {
  cv::Mat1d mean;
  // The root mean square distance of the pictures' profiles from that mean.
  double spread = 0;
};

// Summed in the pictures' order, so that the number of threads changes no bit.
SetProfile ProfileOfSet(const PictureSet& pictures, MatchKind kind, const Progress& progress) {
  ProgressCounter counter(progress, "Measuring the set", pictures.count);
  SetProfile set;
  double squares = 0;
  for (std::size_t first = 0; first < pictures.count; first += kPicturesAtOnce) {
    std::vector<cv::Mat1d> profiles(std::min(kPicturesAtOnce, pictures.count - first));
    ParallelFor(profiles.size(),
                [&](std::size_t i) { profiles[i] = Profile(pictures.load(first + i), kind); });
    for (const cv::Mat1d& profile : profiles) {
      if (set.mean.empty()) set.mean = cv::Mat1d::zeros(profile.size());
      if (profile.size() != set.mean.size()) {
        throw InputError("Spectra can be matched only among images of one size. Add --size.");
      }
      set.mean += profile / static_cast<double>(pictures.count);
      squares += profile.dot(profile) / static_cast<double>(pictures.count);
    }
    counter.Advance(profiles.size());
  }
  set.spread = std::sqrt(std::max(0.0, squares - set.mean.dot(set.mean)));
  return set;
}

// Exact histogram specification; pixels of one grey are ranked at random.
cv::Mat WithHistogram(const cv::Mat1b& picture, const cv::Mat1d& shares, Random random) {
  std::array<std::vector<int>, 256> by_grey;
  for (int i = 0; i < picture.size().area(); ++i) by_grey[picture(i)].push_back(i);
  cv::Mat1f matched(picture.size());
  int grey = 0;
  double room = shares(0) * static_cast<double>(picture.total());
  for (std::vector<int>& pixels : by_grey) {
    random.Shuffle(pixels);
    for (const int pixel : pixels) {
      while (room < 0.5 && grey < 255) {
        room += shares(++grey) * static_cast<double>(picture.total());
      }
      matched(pixel) = grey;
      --room;
    }
  }
  return matched;
}

// A linear change of greys, and the SD that it leaves after clipping.
struct GreyLine {
  double gain = 1;
  double offset = 0;
  double sd = 0;
};

// Clipping takes away some of a stretch, so the line is corrected until the clipped greys have the
// target's mean and, as far as `most_gain` allows, its SD.
GreyLine FitGreyLine(const cv::Mat1d& shares, const cv::Mat1d& target, double most_gain) {
  constexpr int kCorrections = 200;
  GreyLine line;
  for (int round = 0; round < kCorrections; ++round) {
    double mean = 0;
    double squares = 0;
    for (int grey = 0; grey < shares.rows; ++grey) {
      const double shown = std::clamp(line.gain * grey + line.offset, 0.0, 255.0);
      mean += shares(grey) * shown;
      squares += shares(grey) * shown * shown;
    }
    line.sd = std::sqrt(std::max(0.0, squares - mean * mean));
    const double stretch =
        line.sd > 1e-3 ? std::min(target(1) / line.sd, most_gain / line.gain) : 1;
    line.gain *= stretch;
    line.offset = (line.offset - mean) * stretch + target(0);
  }
  return line;
}

// A small object on a plain ground may never reach the SD, and more gain would only clip it away.
// It keeps the stretch that would do without clipping.
cv::Mat WithMeanAndSd(const cv::Mat1b& picture, const cv::Mat1d& target) {
  const cv::Mat1d shares = Profile(picture, MatchKind::kHistogram);
  const double plain_gain = target(1) / std::max(Profile(picture, MatchKind::kLuminance)(1), 1e-3);
  GreyLine line = FitGreyLine(shares, target, 2 * plain_gain);
  if (line.sd < 0.99 * target(1)) line = FitGreyLine(shares, target, plain_gain);
  return cv::Mat1f(picture) * line.gain + line.offset;
}

cv::Mat Matched(const cv::Mat& picture, MatchKind kind, const cv::Mat1d& target, Seed seed) {
  if (kind == MatchKind::kHistogram) return WithHistogram(picture, target, Random(seed));
  if (kind == MatchKind::kLuminance) return WithMeanAndSd(picture, target);
  const cv::Mat1d own = Profile(picture, kind);
  cv::Mat2f spectrum = Spectrum(picture);
  for (std::size_t i = 0; i < spectrum.total(); ++i) {
    spectrum[0][i] *= target[0][i] / std::max(own[0][i], 1e-12);
  }
  return FromSpectrum(spectrum);
}

}  // namespace

Table MatchPictures(const PictureSet& pictures, std::span<const MatchKind> kinds, int rounds,
                    Seed seed, const Progress& progress) {
  std::vector<double> before;
  for (const MatchKind kind : kinds) {
    before.push_back(ProfileOfSet(pictures, kind, progress).spread);
  }
  for (std::size_t step = 0; step < rounds * kinds.size(); ++step) {
    const MatchKind kind = kinds[step % kinds.size()];
    const cv::Mat1d target = ProfileOfSet(pictures, kind, progress).mean;
    ForEachImage(pictures.count, progress, "Matching", [&](std::size_t i) {
      pictures.save(i,
                    Quantize(Matched(pictures.load(i), kind, target, seed.Derive(step).Derive(i))));
    });
  }
  Table table({"matched", "spread_before", "spread_after"});
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    table.AddRow({NameOf(kMatchNames, kinds[i]), Rounded(before[i], 5),
                  Rounded(ProfileOfSet(pictures, kinds[i], progress).spread, 5)});
  }
  return table;
}

}  // namespace firstsweep
