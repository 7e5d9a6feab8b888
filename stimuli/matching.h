#pragma once

#include <cstdint>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <span>

#include "stimuli/render.h"
#include "study/names.h"
#include "study/progress.h"
#include "study/seed.h"
#include "study/table.h"

namespace firstsweep {

// What can be made equal across a set, after the SHINE toolbox (Willenbockel et al. 2010).
enum class MatchKind : std::uint8_t { kLuminance, kHistogram, kSpatialFrequency, kSpectrum };

inline constexpr Names<MatchKind, 4> kMatchNames = {{
    {MatchKind::kLuminance, "luminance"},
    {MatchKind::kHistogram, "histogram"},
    {MatchKind::kSpatialFrequency, "spatial_frequency"},
    {MatchKind::kSpectrum, "spectrum"},
}};

// Pictures that are kept on disk, so that memory does not grow with their number.
struct PictureSet {
  std::size_t count = 0;
  std::function<cv::Mat(std::size_t)> load;
  std::function<void(std::size_t, const Rendered&)> save;
};

// Brings each picture to the set's average, in each of `kinds` in turn, `rounds` times over. The
// two spectral kinds need pictures of one size. Returns how far apart they were before and after.
Table MatchPictures(const PictureSet& pictures, std::span<const MatchKind> kinds, int rounds,
                    Seed seed, const Progress& progress);

}  // namespace firstsweep
