#include "stimuli/clean_pictures.h"

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/stimulus_plan.h"

namespace firstsweep {

CleanPictures MakeCleanPictures(const std::filesystem::path& folder, const CleanSet& set,
                                const ImageOptions& options, Seed seed, const Progress& progress) {
  CleanPictures made{std::vector<PictureMeasures>(set.count), std::vector<double>(set.count)};
  std::vector<cv::Size> source_sizes(set.count);
  const auto save = [&](std::size_t i, const Rendered& picture) {
    WriteFile(PathInside(folder, set.entry(i).stimulus), EncodePng(picture.image),
              Durability::kLazy);
    made.clipped[i] = std::max(made.clipped[i], picture.clipped);
    made.measures[i] = MeasurePicture(picture.image, source_sizes[i]);
  };
  ForEachImage(set.count, progress, "Cropping photographs", [&](std::size_t i) {
    const cv::Mat photograph = LoadGreyImage(set.photograph(i));
    const Fit fit = ParseFit(set.entry(i).recipe);
    source_sizes[i] = photograph.size();
    save(i, {FitImage(photograph, fit.size, fit.source_height_px)});
  });
  if (!options.match.empty()) {
    const auto load = [&](std::size_t i) { return LoadGreyImage(folder / set.entry(i).stimulus); };
    made.matching = MatchPictures({set.count, load, save}, options.match, options.match_rounds,
                                  seed.Derive("match"), progress);
  }
  return made;
}

}  // namespace firstsweep
