#include "workflow/tools/distort.h"

#include <fmt/format.h>

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/image_set.h"
#include "stimuli/study_stimuli.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/output_folder.h"
#include "workflow/set_checks.h"
#include "workflow/tools/earlier_result.h"

namespace firstsweep {
namespace {

void RefuseClashes(const DistortRequest& request, const SourceImage& image,
                   const std::string& name) {
  std::error_code absent;
  if (std::filesystem::equivalent(image.file, request.out / (name + ".png"), absent)) {
    throw InputError(fmt::format(
        "{}: would be replaced by its own distorted copy. Name another --out.", image.file));
  }
  if (name.starts_with("checks/") || name.starts_with("masks/")) {
    throw InputError(fmt::format(
        "{}: its copy would lie among the masks or checks. Rename its folder.", image.file));
  }
}

class Distorter {
 public:
  Distorter(const DistortRequest& request, std::vector<SourceImage> images,
            std::vector<std::string> names, std::filesystem::path folder)
      : request_(request),
        images_(std::move(images)),
        names_(std::move(names)),
        folder_(std::move(folder)),
        source_sizes_(images_.size()),
        clipped_(images_.size()),
        set_{std::vector<PictureMeasures>(images_.size()),
             [this](std::size_t i) { return FileOf(i); },
             [this](std::size_t i) { return images_[i].label; }} {}

  // The matched pictures wait on disk, where the distorted ones will be.
  void Match(const Progress& progress) {
    const auto save = [&](std::size_t i, const Rendered& picture) {
      WriteFile(PathInside(folder_, FileOf(i)), EncodePng(picture.image), Durability::kLazy);
      clipped_[i] = std::max(clipped_[i], picture.clipped);
    };
    ForEachImage(images_.size(), progress, "Reading images",
                 [&](std::size_t i) { save(i, {Read(i)}); });
    set_.matching = MatchPictures({images_.size(), [&](std::size_t i) { return Saved(i); }, save},
                                  request_.match, request_.match_rounds,
                                  request_.seed.Derive("match"), progress);
  }

  void Distort(ManifestWriter& manifest, const Progress& progress) {
    StreamImages(
        images_.size(), progress, "Distorting",
        [&](std::size_t i) { return Finish(i, set_.matching ? Saved(i) : Read(i)); },
        [&](std::size_t /*i*/, const std::vector<ManifestEntry>& entries) {
          for (const ManifestEntry& entry : entries) manifest.Add(entry);
        });
  }

  std::string WriteChecks() {
    set_.sheet = {{"before"}, {"after: " + FormatRecipe(request_.recipe)}};
    const std::size_t shown = std::min<std::size_t>(8, images_.size());
    for (std::size_t i = 0; i < shown; ++i) {
      set_.sheet[0].pictures.push_back(LoadGreyImage(images_[i * images_.size() / shown].file));
      set_.sheet[1].pictures.push_back(Saved(i * images_.size() / shown));
    }
    return WriteSetChecks(folder_ / "checks", set_);
  }

 private:
  [[nodiscard]] std::string FileOf(std::size_t i) const { return names_[i] + ".png"; }
  [[nodiscard]] cv::Mat Saved(std::size_t i) const { return LoadGreyImage(folder_ / FileOf(i)); }

  cv::Mat Read(std::size_t i) {
    const std::string bytes = ReadFile(images_[i].file);
    const cv::Mat picture = DecodeGreyImage(bytes, images_[i].file);
    images_[i].sha256 = Sha256(bytes);
    source_sizes_[i] = picture.size();
    return request_.size.empty() ? picture : FitImage(picture, request_.size, request_.size.height);
  }

  // The stimulus, then any mask.
  std::vector<ManifestEntry> Finish(std::size_t i, const cv::Mat& clean) {
    ManifestEntry entry{.stimulus = FileOf(i),
                        .truth = images_[i].label,
                        .image = images_[i].name,
                        .image_sha256 = std::exchange(images_[i].sha256, {}),
                        .recipe = FormatRecipe(request_.recipe),
                        .seed = request_.seed.Derive(names_[i])};
    Rendered picture = RenderEntry(entry, clean);
    picture.clipped = std::max(picture.clipped, clipped_[i]);
    SavePicture(folder_, entry, picture);
    set_.measures[i] = MeasurePicture(picture.image, source_sizes_[i]);
    if (request_.mask.kind == MaskKind::kNone) return {entry};

    entry.mask_file = "masks/" + entry.stimulus;
    ManifestEntry mask{.stimulus = entry.mask_file,
                       .role = Role::kMask,
                       .recipe = FormatMaskRecipe(request_.mask),
                       .seed = entry.seed.Derive("mask")};
    SavePicture(folder_, mask, RenderEntry(mask, clean));
    return {entry, mask};
  }

  const DistortRequest& request_;
  std::vector<SourceImage> images_;
  std::vector<std::string> names_;
  std::filesystem::path folder_;
  std::vector<cv::Size> source_sizes_;
  std::vector<double> clipped_;
  MeasuredSet set_;
};

}  // namespace

std::string DistortImages(const DistortRequest& request, const Invocation& invocation) {
  const EarlierResult earlier(request.out);
  std::vector<SourceImage> images = earlier.ListInputs(request.images);
  std::vector<std::string> names = OutputNames(images);
  for (std::size_t i = 0; i < images.size(); ++i) RefuseClashes(request, images[i], names[i]);

  OutputFolder output(request.out, invocation.force);
  ManifestWriter manifest(output.Path());
  Distorter distorter(request, std::move(images), std::move(names), output.Path());
  if (!request.match.empty()) distorter.Match(invocation.progress);
  distorter.Distort(manifest, invocation.progress);
  manifest.Commit();
  const std::string checks = distorter.WriteChecks();
  WriteProvenance(output.Path() / kProvenanceFile, {invocation.command_line, request.seed});
  const std::vector<std::filesystem::path> leftovers = earlier.Leftovers(output.Path());
  output.Commit();
  for (const std::filesystem::path& file : leftovers) remove(file);
  return fmt::format("Wrote {} to {}. At most {:.1f}% of a picture's pixels were clipped.\n{}",
                     Counted(manifest.Count(Role::kTest), "image"), request.out.string(),
                     100 * manifest.MostClipped(), checks);
}

}  // namespace firstsweep
