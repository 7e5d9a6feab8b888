#include "workflow/tools/matrix_file.h"

#include <fmt/format.h>
#include <matio.h>
#include <unicode/unistr.h>

#include <map>

#include "model/hmax/array_files.h"
#include "study/error.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {
namespace {

// MATLAB stores a matrix by columns, so the whole of it has to be held.
constexpr std::size_t kMostMatValues = 40'000'000;

}  // namespace

MatrixFile::MatrixFile(const std::filesystem::path& file, const std::vector<SourceImage>& images,
                       const PrototypeSet& prototypes)
    : format_(LowerCase(file.extension())), images_(images), writer_(file) {
  if (format_ == ".npy") {
    writer_.Append(NpyHeader({images.size(), prototypes.size()}));
  } else if (format_ == ".tsv") {
    std::map<int, int> counts;
    writer_.Append("image");
    for (const Prototype& prototype : prototypes) {
      writer_.Append(fmt::format("\tn{:02}_{}", prototype.size, counts[prototype.size]++));
    }
    writer_.Append("\n");
  } else if (format_ == ".mat" && images.size() * prototypes.size() <= kMostMatValues) {
    by_columns_.resize(images.size() * prototypes.size());
  } else {
    throw InputError(fmt::format("{}: must end in .npy or .tsv, or in .mat for up to {} values.",
                                 file.string(), kMostMatValues));
  }
}

void MatrixFile::AddRow(const std::vector<float>& values) {
  if (format_ == ".npy") {
    writer_.Append({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
  if (format_ == ".tsv") {
    writer_.Append(fmt::format("{}\t{}\n", TsvField(images_[rows_].file), fmt::join(values, "\t")));
  }
  for (std::size_t i = 0; format_ == ".mat" && i < values.size(); ++i) {
    by_columns_[i * images_.size() + rows_] = values[i];
  }
  ++rows_;
}

void MatrixFile::Commit() {
  if (format_ == ".mat") WriteMat();
  writer_.Commit();
}

void MatrixFile::WriteMat() {
  using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;
  std::array<std::size_t, 2> shape = {rows_, by_columns_.size() / rows_};
  const Variable c2(Mat_VarCreate("c2", MAT_C_SINGLE, MAT_T_SINGLE, 2, shape.data(),
                                  by_columns_.data(), MAT_F_DONT_COPY_DATA),
                    Mat_VarFree);
  shape[1] = 1;
  const Variable names(Mat_VarCreate("images", MAT_C_CELL, MAT_T_CELL, 2, shape.data(), nullptr, 0),
                       Mat_VarFree);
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
  for (const Variable* variable : {&names, &c2}) {
    Mat_VarWrite(file.get(), variable->get(), MAT_COMPRESSION_NONE);
  }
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

}  // namespace firstsweep
