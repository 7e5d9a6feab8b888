#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "study/progress.h"

namespace firstsweep {

// One photograph of a set.
struct SourceImage {
  // Where to read it.
  std::string file;
  // Its path below the folder that was listed, or as a table gives it.
  std::string name;
  // Its class.
  std::string label;
  // Images of one group, such as the person shown, stay on one side of a split. May be empty.
  std::string group;
  // Of the file's bytes; empty until HashImages.
  std::string sha256;
};

// The images in a folder and its subfolders, sorted by name, or the one file that is named.
// Hidden and stray files are passed over, as are the masks and checks beside a manifest. A missing
// path or a folder without images is an InputError.
[[nodiscard]] std::vector<SourceImage> ListImages(const std::filesystem::path& file_or_folder,
                                                  const std::string& label = "");

// Each in turn, labelled by its folder's name.
[[nodiscard]] std::vector<SourceImage> ListAllImages(
    std::span<const std::filesystem::path> files_or_folders);

// For each image, a relative path without an extension that no other has. It is the image's own
// name where that will do.
[[nodiscard]] std::vector<std::string> OutputNames(std::span<const SourceImage> images);

// A table with the columns `file`, `label` (one of `labels`) and optionally `group`, sorted by
// name. Relative paths start at the table's folder.
[[nodiscard]] std::vector<SourceImage> ReadImageTable(const std::filesystem::path& table_file,
                                                      const std::vector<std::string>& labels);

// Sets groups from a table with the columns `file` and `group`. A row names an image by the end of
// its path; one that fits no image, or several, is an InputError.
void ReadGroups(const std::filesystem::path& table_file, std::span<SourceImage> images);

void HashImages(std::span<SourceImage> images, const Progress& progress = {});

// For each hashed image, whether an earlier one is the same file. One file in two classes is an
// InputError.
[[nodiscard]] std::vector<bool> FindRepeatedFiles(std::span<const SourceImage> images);

// Runs `body(0..count-1)` in parallel to the end, then throws one InputError that lists all that
// it threw, so that users learn of every bad file in one go.
void ForEachImage(std::size_t count, const Progress& progress, const std::string& task,
                  const std::function<void(std::size_t)>& body);

// The same, `batch` at a time. Until there is a fault, `drain(i)` follows each batch for each of
// its images in order, so that results can be written without holding them all.
void ForEachImage(std::size_t count, const Progress& progress, const std::string& task,
                  const std::function<void(std::size_t)>& body, std::size_t batch,
                  const std::function<void(std::size_t)>& drain);

// Gives `take(i, make(i))` in order, while `make` runs as ForEachImage's body.
template <typename Make, typename Take>
void StreamImages(std::size_t count, const Progress& progress, const std::string& task,
                  const Make& make, const Take& take, std::size_t batch = 512) {
  std::vector<std::invoke_result_t<Make, std::size_t>> results(batch);
  ForEachImage(
      count, progress, task, [&](std::size_t i) { results[i % batch] = make(i); }, batch,
      [&](std::size_t i) { take(i, results[i % batch]); });
}

}  // namespace firstsweep
