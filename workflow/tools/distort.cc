#include "workflow/tools/distort.h"

#include <fmt/format.h>

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "stimuli/study_stimuli.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/output_folder.h"
#include "workflow/set_checks.h"

namespace firstsweep {

std::string DistortImages(const DistortRequest& request, const Invocation& invocation) {
  const Progress& progress = invocation.progress;
  const std::vector<SourceImage> images = ListAllImages(request.images);
  const std::vector<std::string> names = OutputNames(images);
  for (std::size_t i = 0; i < images.size(); ++i) {
    std::error_code absent;
    if (!std::filesystem::equivalent(images[i].file, request.out / (names[i] + ".png"), absent))
      continue;
    throw InputError(fmt::format(
        "{}: would be replaced by its own distorted copy. Name another --out.", images[i].file));
  }
  OutputFolder output(request.out, invocation.force);
  Manifest manifest{output.Path(), std::vector<ManifestEntry>(images.size())};
  std::vector<ManifestEntry> masks(request.mask.kind == MaskKind::kNone ? 0 : images.size());
  MeasuredSet set{.measures = std::vector<PictureMeasures>(images.size())};
  std::vector<cv::Size> source_sizes(images.size());

  const auto finish = [&](std::size_t i, const cv::Mat& clean) {
    ManifestEntry& entry = manifest.entries[i];
    Rendered picture = RenderEntry(entry, clean);
    picture.clipped = std::max(picture.clipped, entry.clipped);
    manifest.Save(entry, picture);
    set.measures[i] = MeasurePicture(picture.image, source_sizes[i]);
    if (masks.empty()) return;
    entry.mask_file = "masks/" + entry.stimulus;
    masks[i] = {.stimulus = entry.mask_file,
                .role = Role::kMask,
                .recipe = FormatMaskRecipe(request.mask),
                .seed = entry.seed.Derive("mask")};
    manifest.Save(masks[i], RenderEntry(masks[i], clean));
  };
  const auto load = [&](std::size_t i) { return manifest.Load(manifest.entries[i]); };
  const auto save = [&](std::size_t i, const Rendered& picture) {
    manifest.Save(manifest.entries[i], picture);
  };
  ForEachImage(images.size(), progress, "Reading images", [&](std::size_t i) {
    const std::string bytes = ReadFile(images[i].file);
    cv::Mat clean = DecodeGreyImage(bytes, images[i].file);
    source_sizes[i] = clean.size();
    if (!request.size.empty()) clean = FitImage(clean, request.size, request.size.height);
    manifest.entries[i] = {.stimulus = names[i] + ".png",
                           .truth = images[i].label,
                           .image = images[i].name,
                           .image_sha256 = Sha256(bytes),
                           .recipe = FormatRecipe(request.recipe),
                           .seed = request.seed.Derive(names[i])};
    request.match.empty() ? finish(i, clean) : save(i, {clean});
  });
  if (!request.match.empty()) {
    set.matching = MatchPictures({images.size(), load, save}, request.match, request.match_rounds,
                                 request.seed.Derive("match"), progress);
    ForEachImage(images.size(), progress, "Distorting", [&](std::size_t i) { finish(i, load(i)); });
  }

  set.sheet = {{"before"}, {"after: " + FormatRecipe(request.recipe)}};
  const std::size_t shown = std::min<std::size_t>(8, images.size());
  for (std::size_t i = 0; i < shown; ++i) {
    set.sheet[0].pictures.push_back(LoadGreyImage(images[i * images.size() / shown].file));
    set.sheet[1].pictures.push_back(load(i * images.size() / shown));
  }
  for (const ManifestEntry& entry : manifest.entries) {
    set.names.push_back(entry.stimulus);
    set.labels.push_back(entry.truth);
  }
  const std::string checks = WriteSetChecks(output.Path() / "checks", set);
  manifest.entries.insert(manifest.entries.end(), masks.begin(), masks.end());
  WriteManifest(manifest);
  WriteProvenance(output.Path() / kProvenanceFile, {invocation.command_line, request.seed});
  output.Commit();
  return fmt::format(
      "Wrote {} to {}. At most {:.1f}% of a picture's pixels were clipped.\n{}",
      Counted(images.size(), "image"), request.out.string(),
      100 * std::ranges::max_element(manifest.entries, {}, &ManifestEntry::clipped)->clipped,
      checks);
}

}  // namespace firstsweep
