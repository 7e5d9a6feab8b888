#include "workflow/tools/features.h"

#include <fmt/format.h>
#include <matio.h>
#include <unicode/unistr.h>

#include <set>

#include "model/hmax/array_files.h"
#include "model/hmax/c2.h"
#include "stimuli/image_io.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/output_folder.h"

namespace firstsweep {
namespace {

constexpr std::size_t kImagesAtOnce = 512;
// MATLAB stores a matrix by columns, so the whole of it has to be held.
constexpr std::size_t kMostMatValues = 40'000'000;

// Takes a row for each image, in order.
class MatrixFile {
 public:
  MatrixFile(const std::filesystem::path& file, const std::vector<SourceImage>& images,
             const PrototypeSet& prototypes)
      : format_(LowerCase(file.extension())), images_(images), writer_(file) {
    if (format_ == ".npy") {
      writer_.Append(NpyHeader({images.size(), prototypes.size()}));
    } else if (format_ == ".tsv") {
      std::map<int, int> counts;
      writer_.Append("image");
      for (const Prototype& prototype : prototypes)
        writer_.Append(fmt::format("\tn{:02}_{}", prototype.size, counts[prototype.size]++));
      writer_.Append("\n");
    } else if (format_ == ".mat" && images.size() * prototypes.size() <= kMostMatValues) {
      by_columns_.resize(images.size() * prototypes.size());
    } else {
      throw InputError(fmt::format("{}: must end in .npy or .tsv, or in .mat for up to {} values.",
                                   file.string(), kMostMatValues));
    }
  }

  void AddRow(const std::vector<float>& values) {
    if (format_ == ".npy")
      writer_.Append({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
    if (format_ == ".tsv")
      writer_.Append(
          fmt::format("{}\t{}\n", TsvField(images_[rows_].file), fmt::join(values, "\t")));
    for (std::size_t i = 0; format_ == ".mat" && i < values.size(); ++i)
      by_columns_[i * images_.size() + rows_] = values[i];
    ++rows_;
  }

  void Commit() {
    if (format_ == ".mat") WriteMat();
    writer_.Commit();
  }

 private:
  void WriteMat() {
    using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;
    std::array<std::size_t, 2> shape = {rows_, by_columns_.size() / rows_};
    const Variable c2(Mat_VarCreate("c2", MAT_C_SINGLE, MAT_T_SINGLE, 2, shape.data(),
                                    by_columns_.data(), MAT_F_DONT_COPY_DATA),
                      Mat_VarFree);
    shape[1] = 1;
    const Variable names(
        Mat_VarCreate("images", MAT_C_CELL, MAT_T_CELL, 2, shape.data(), nullptr, 0), Mat_VarFree);
    for (std::size_t row = 0; row < rows_; ++row) {
      icu::UnicodeString name = icu::UnicodeString::fromUTF8(images_[row].file);
      shape = {1, static_cast<std::size_t>(name.length())};
      Mat_VarSetCell(names.get(), row,
                     Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UTF16, 2, shape.data(),
                                   name.getBuffer(name.length()), 0));
    }
    // matio does not notice a failed write, so the last variable is read back.
    const char* path = writer_.PartialPath().c_str();
    std::unique_ptr<mat_t, int (*)(mat_t*)> file(
        Mat_CreateVer(path, "MATLAB 5.0 MAT-file, made by firstsweep", MAT_FT_MAT5), Mat_Close);
    for (const Variable* variable : {&names, &c2})
      Mat_VarWrite(file.get(), variable->get(), MAT_COMPRESSION_NONE);
    file.reset();
    file.reset(Mat_Open(path, MAT_ACC_RDONLY));
    const Variable check(file ? Mat_VarReadInfo(file.get(), "c2") : nullptr, Mat_VarFree);
    float last = -1;
    if (!check ||
        Mat_VarReadDataLinear(file.get(), check.get(), &last, by_columns_.size() - 1, 1, 1) != 0 ||
        last != by_columns_.back()) {
      throw std::runtime_error("the .mat file could not be written. Free some disk space.");
    }
  }

  std::string format_;
  const std::vector<SourceImage>& images_;
  FileWriter writer_;
  std::vector<float> by_columns_;
  std::size_t rows_ = 0;
};

void WriteC1(const std::filesystem::path& folder, const std::string& name, const C1Pyramid& c1) {
  for (std::size_t index = 0; index < c1.size(); ++index) {
    const C1Band& band = c1[index];
    const std::size_t area = static_cast<std::size_t>(band.rows) * band.columns;
    FloatArray array{
        {static_cast<std::size_t>(band.orientations), area / band.columns, area / band.rows}};
    for (std::size_t i = 0; i < area * band.orientations; ++i)
      array.values.push_back(band.values[i % area * band.Stride() + i / area]);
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
  if (!root.Has("hmax") && !root.Has("study"))
    root.Fail("hmax", "is missing. Put the model's parameters under [hmax].");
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
  FileWriter rows(beside("_rows.tsv"));
  rows.Append("image\tsha256\n");
  std::optional<OutputFolder> c1_folder;
  std::optional<FileWriter> matches;
  if (!request.c1.empty()) c1_folder.emplace(request.c1, invocation.force);
  if (!request.matches.empty()) {
    RefuseToOverwrite(request.matches, invocation.force);
    matches.emplace(request.matches)
        .Append("image\tprototype\tsize\tdistance\tband\trow\tcolumn\tx_px\ty_px\tside_px\n");
  }

  // After a fault the rest are only read, so that all bad files are named in one go.
  std::string faults;
  ProgressCounter counter(invocation.progress, "Computing features", images.size());
  for (std::size_t first = 0; first < images.size(); first += kImagesAtOnce) {
    std::vector<ImageFeatures> batch(std::min(kImagesAtOnce, images.size() - first));
    try {
      ForEachImage(batch.size(), {}, "", [&](std::size_t i) {
        const std::string& file = images[first + i].file;
        const std::string bytes = ReadFile(file);
        const cv::Mat picture = c1_layer.Prepare(DecodeGreyImage(bytes, file), file);
        if (!faults.empty()) return;
        const C1Pyramid c1 = c1_layer.Compute(picture);
        batch[i] = {Sha256(bytes), c2_layer.Compute(c1, request.hmax.tuning_sigma)};
        if (matches)
          batch[i].match_lines = MatchLines(file, c2_layer.Locate(c1), prototypes, request.hmax);
        if (c1_folder) WriteC1(c1_folder->Path(), names[first + i], c1);
        counter.Advance();
      });
    } catch (const InputError& error) {
      faults += (faults.empty() ? "" : "\n") + std::string(error.what());
    }
    for (std::size_t i = 0; faults.empty() && i < batch.size(); ++i) {
      matrix.AddRow(batch[i].c2);
      rows.Append(fmt::format("{}\t{}\n", TsvField(images[first + i].file), batch[i].sha256));
      if (matches) matches->Append(batch[i].match_lines);
    }
  }
  if (!faults.empty()) throw InputError(faults);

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
