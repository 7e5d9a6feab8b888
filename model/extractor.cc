#include "model/extractor.h"

#include "stimuli/geometry.h"
#include "stimuli/image_io.h"
#include "study/files.h"
#include "study/hash.h"

namespace firstsweep {

Extractor::Extractor(const ModelSpec& model, const std::filesystem::path& folder)
    : model_(model), c1_(model.hmax) {
  if (model.method == Method::kOnnx) network_ = std::make_shared<Network>(model.network, folder);
}

std::shared_ptr<const Encoding> Extractor::Encode(const cv::Mat& grey,
                                                  std::string_view name) const {
  auto encoding = std::make_shared<Encoding>();
  if (network_) {
    encoding->features = network_->Activations(grey);
  } else if (model_.method == Method::kPixels) {
    Rescale(grey, {WidthAtHeight(grey.size(), model_.pixel_rows), model_.pixel_rows})
        .reshape(1, 1)
        .convertTo(encoding->features, CV_32F, 1.0 / 255);
  } else if (model_.method == Method::kC1) {
    for (const C1Band& band : c1_.Compute(c1_.Prepare(grey, name))) {
      encoding->features.insert(encoding->features.end(), band.values.begin(), band.values.end());
    }
  } else {
    encoding->c1 = c1_.Compute(c1_.Prepare(grey, name));
  }
  return encoding;
}

Examples Extractor::Load(const std::vector<SourceImage>& images, std::string_view target_label,
                         const Progress& progress) const {
  Examples examples(images.size());
  ForEachImage(images.size(), progress, "Reading images", [&](std::size_t i) {
    const std::string& file = images[i].file;
    const std::string bytes = ReadFile(file);
    examples[i] = {images[i], images[i].label == target_label,
                   Encode(DecodeGreyImage(bytes, file), file)};
    examples[i].image.sha256 = Sha256(bytes);
  });
  return examples;
}

std::string ExtractorKey(const ModelSpec& model) {
  return model.HasPrototypes() ? model.hmax.C1Key() : model.key;
}

}  // namespace firstsweep
