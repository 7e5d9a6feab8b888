#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/hmax/prototype.h"
#include "stimuli/image_set.h"
#include "study/files.h"

namespace firstsweep {

// C2 as .npy, .tsv or .mat, by the file's extension. It appears with Commit, or never.
class MatrixFile {
 public:
  // `images` must outlive it.
  MatrixFile(const std::filesystem::path& file, const std::vector<SourceImage>& images,
             const PrototypeSet& prototypes);

  // For each image in turn.
  void AddRow(const std::vector<float>& values);
  void Commit();

 private:
  void WriteMat();

  std::string format_;
  const std::vector<SourceImage>& images_;
  FileWriter writer_;
  std::vector<float> by_columns_;
  std::size_t rows_ = 0;
};

}  // namespace firstsweep
