#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "model/example.h"
#include "model/model_options.h"
#include "study/progress.h"

namespace firstsweep {

// The part of a model that is not trained. Several threads may use it at once.
class Extractor {
 public:
  // A network's relative path starts at `folder`.
  explicit Extractor(const ModelSpec& model, const std::filesystem::path& folder = {});

  // From an 8-bit grey picture of any size. Errors start with `name`.
  [[nodiscard]] std::shared_ptr<const Encoding> Encode(const cv::Mat& grey,
                                                       std::string_view name) const;

  // Hashes, reads and encodes the files. All that cannot be used are listed in one InputError.
  [[nodiscard]] Examples Load(const std::vector<SourceImage>& images, std::string_view target_label,
                              const Progress& progress) const;

 private:
  ModelSpec model_;
  C1Layer c1_;
  std::shared_ptr<const Network> network_;
};

// Equal for models that can share their encodings.
[[nodiscard]] std::string ExtractorKey(const ModelSpec& model);

}  // namespace firstsweep
