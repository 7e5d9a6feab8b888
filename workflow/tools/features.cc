#include "workflow/tools/features.h"

#include <fmt/format.h>

#include <atomic>

#include "model/hmax/array_files.h"
#include "model/hmax/c2.h"
#include "stimuli/image_io.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/output_folder.h"
#include "workflow/tools/matrix_file.h"

namespace firstsweep {
namespace {

void WriteC1(const std::filesystem::path& folder, const std::string& name, const C1Pyramid& c1) {
  for (std::size_t index = 0; index < c1.size(); ++index) {
    const C1Band& band = c1[index];
    const std::size_t area = static_cast<std::size_t>(band.rows) * band.columns;
    FloatArray array{
        {static_cast<std::size_t>(band.orientations), area / band.columns, area / band.rows}};
    for (std::size_t i = 0; i < area * band.orientations; ++i) {
      array.values.push_back(band.values[i % area * band.Stride() + i / area]);
    }
    WriteNpy(folder / fmt::format("{}_c1_band{}.npy", name, index + 1), array, Durability::kLazy);
  }
}

std::string MatchLines(const std::string& image, const std::vector<Match>& matches,
                       const PrototypeSet& prototypes, const HmaxOptions& hmax) {
  std::string lines;
  const std::string name = TsvField(image);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Match& match = matches[i];
    const cv::Rect area =
        PixelsUnder(hmax, match.band, match.row, match.column, prototypes[i].size);
    lines += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", name, i, prototypes[i].size,
                         match.distance, match.band + 1, match.row, match.column, area.x, area.y,
                         area.width);
  }
  return lines;
}

struct ImageFeatures {
  std::string sha256;
  std::vector<float> c2;
  std::string match_lines;
};

}  // namespace

HmaxOptions LoadHmaxOptions(const std::filesystem::path& protocol) {
  if (protocol.empty()) return {};
  const Settings root = Settings::Load(protocol);
  if (!root.Has("hmax") && !root.Has("study")) {
    root.Fail("hmax", "is missing. Put the model's parameters under [hmax].");
  }
  const Settings section = root.Section("hmax");
  HmaxOptions options = ReadHmaxOptions(section);
  section.RejectUnknownKeys();
  return options;
}

std::string ComputeFeatures(const FeaturesRequest& request, const Invocation& invocation) {
  const auto beside = [&](const char* suffix) {
    return request.out.parent_path() / (request.out.stem().string() + suffix);
  };
  RefuseToOverwrite(request.out, invocation.force);
  const std::vector<SourceImage> images = ListAllImages(request.images);
  const std::vector<std::string> names =
      request.c1.empty() ? std::vector<std::string>() : OutputNames(images);
  const C1Layer c1_layer(request.hmax);
  const C2Layer c2_layer(ReadPrototypes(request.prototypes));
  const PrototypeSet& prototypes = c2_layer.Prototypes();
  MatrixFile matrix(request.out, images, prototypes);
  TableWriter rows(beside("_rows.tsv"), {"image", "sha256"});
  std::optional<OutputFolder> c1_folder;
  std::optional<FileWriter> matches;
  if (!request.c1.empty()) c1_folder.emplace(request.c1, invocation.force);
  if (!request.matches.empty()) {
    RefuseToOverwrite(request.matches, invocation.force);
    matches.emplace(request.matches)
        .Append("image\tprototype\tsize\tdistance\tband\trow\tcolumn\tx_px\ty_px\tside_px\n");
  }

  // After a fault the rest are only read, so that all bad files are named in one go.
  std::atomic<bool> failed = false;
  const auto compute = [&](std::size_t i) -> ImageFeatures {
    const std::string& file = images[i].file;
    try {
      const std::string bytes = ReadFile(file);
      const cv::Mat picture = c1_layer.Prepare(DecodeGreyImage(bytes, file), file);
      if (failed) return {};
      const C1Pyramid c1 = c1_layer.Compute(picture);
      if (c1_folder) WriteC1(c1_folder->Path(), names[i], c1);
      return {Sha256(bytes), c2_layer.Compute(c1, request.hmax.tuning_sigma),
              matches ? MatchLines(file, c2_layer.Locate(c1), prototypes, request.hmax) : ""};
    } catch (const InputError&) {
      failed = true;
      throw;
    }
  };
  StreamImages(images.size(), invocation.progress, "Computing features", compute,
               [&](std::size_t i, const ImageFeatures& features) {
                 matrix.AddRow(features.c2);
                 rows.AddRow({images[i].file, features.sha256});
                 if (matches) matches->Append(features.match_lines);
               });

  if (c1_folder) c1_folder->Commit();
  if (matches) matches->Commit();
  rows.Commit(Durability::kLazy);
  matrix.Commit();
  WriteProvenance(beside("_provenance.json"),
                  {invocation.command_line,
                   std::nullopt,
                   {{"prototypes", HashOfPrototypes(prototypes)}, {"c1", request.hmax.C1Key()}}});
  return fmt::format("Wrote {} of {} to {}\n", Counted(prototypes.size(), "feature"),
                     Counted(images.size(), "image"), request.out.string());
}

}  // namespace firstsweep
