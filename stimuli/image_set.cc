#include "stimuli/image_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "stimuli/manifest.h"
#include "study/error.h"
#include "study/hash.h"
#include "study/parallel.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMaxListedFiles = 200;

// Formats that cannot be decoded count too, so that they are reported and not passed over.
bool HasImageExtension(const std::filesystem::path& file) {
  static const std::set<std::string> kExtensions = {
      ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif",  ".tiff", ".bmp",  ".webp",
      ".pgm", ".ppm",  ".pbm", ".pnm",  ".gif", ".heic", ".heif", ".avif", ".jp2"};
  return kExtensions.contains(LowerCase(file.extension().string()));
}

bool IsPassedOver(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name == "__MACOSX" || name == "@eaDir" ||
         ((name == "masks" || name == "checks") && exists(path.parent_path() / kManifestFile));
}

// Windows separates folders with backslashes.
std::filesystem::path ListedPath(const Table& table, std::size_t row) {
  return std::filesystem::path(ReplaceAll(table.Text(row, "file"), "\\", "/")).lexically_normal();
}

}  // namespace

std::vector<SourceImage> ListImages(const std::filesystem::path& file_or_folder,
                                    const std::string& label) {
  namespace fs = std::filesystem;
  if (!fs::exists(file_or_folder)) {
    throw InputError(fmt::format("{}: does not exist. Check the path.", file_or_folder.string()));
  }
  if (!fs::is_directory(file_or_folder)) {
    return {{.file = file_or_folder, .name = file_or_folder.filename(), .label = label}};
  }
  std::vector<SourceImage> images;
  for (fs::recursive_directory_iterator entry(file_or_folder,
                                              fs::directory_options::follow_directory_symlink);
       entry != fs::recursive_directory_iterator(); ++entry) {
    if (IsPassedOver(entry->path())) {
      entry.disable_recursion_pending();
    } else if (HasImageExtension(entry->path()) && !entry->is_directory()) {
      images.push_back({.file = entry->path(),
                        .name = entry->path().lexically_relative(file_or_folder),
                        .label = label});
    }
  }
  if (images.empty()) {
    throw InputError(fmt::format("{}: holds no images. Name a folder of JPEG, PNG or TIFF files.",
                                 file_or_folder.string()));
  }
  std::ranges::sort(images, {}, &SourceImage::name);
  return images;
}

std::vector<SourceImage> ListAllImages(std::span<const std::filesystem::path> files_or_folders) {
  std::vector<SourceImage> images;
  for (const std::filesystem::path& path : files_or_folders) {
    const std::filesystem::path whole = weakly_canonical(absolute(path));
    std::ranges::move(
        ListImages(path, (is_directory(path) ? whole : whole.parent_path()).filename()),
        std::back_inserter(images));
  }
  return images;
}

std::vector<std::string> OutputNames(std::span<const SourceImage> images) {
  std::vector<std::string> names(images.size());
  const auto name_all = [&](bool with_label) {
    std::map<std::string_view, int> uses;
    for (std::size_t i = 0; i < images.size(); ++i) {
      names[i] = (std::filesystem::path(with_label ? images[i].label : "") / images[i].name)
                     .replace_extension();
      ++uses[names[i]];
    }
    return uses.size() == names.size();
  };
  const bool one_folder = std::ranges::all_of(
      images, [&](const SourceImage& image) { return image.label == images[0].label; });
  if (name_all(false) || (!one_folder && name_all(true))) return names;
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> given;
  for (std::string& name : names) {
    const std::string stem = name;
    for (int copy = 2; given.contains(name) || (name != stem && wanted.contains(name)); ++copy) {
      name = fmt::format("{}_{}", stem, copy);
    }
    given.insert(name);
  }
  return names;
}

std::vector<SourceImage> ReadImageTable(const std::filesystem::path& table_file,
                                        const std::vector<std::string>& labels) {
  const Table table = ReadTable(table_file);
  std::vector<SourceImage> images;
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    const std::filesystem::path path = ListedPath(table, row);
    const std::string_view label = table.Text(row, "label");
    const auto known = std::ranges::find_if(
        labels, [&](const std::string& other) { return EqualsIgnoringCase(label, other); });
    if (known == labels.end()) {
      throw InputError(fmt::format("{}: the label '{}' is not one of the protocol's. {}",
                                   table.Where(row), label, SuggestAmong(label, labels)));
    }
    images.push_back(
        {.file = table_file.parent_path() / path,
         .name = path.is_absolute() ? path.parent_path().filename() / path.filename() : path,
         .label = *known,
         .group = table.TextOrEmpty(row, table.FindColumn("group"))});
    if (!std::filesystem::is_regular_file(images.back().file)) {
      throw InputError(
          fmt::format("{}: there is no file {}. Paths start at the table's folder; mend this one.",
                      table.Where(row), images.back().file));
    }
  }
  std::ranges::stable_sort(images, {}, &SourceImage::name);
  return images;
}

void ReadGroups(const std::filesystem::path& table_file, std::span<SourceImage> images) {
  std::multimap<std::string, SourceImage*> by_file_name;
  for (SourceImage& image : images) {
    by_file_name.emplace(std::filesystem::path(image.file).filename(), &image);
  }
  const Table table = ReadTable(table_file);
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    const std::filesystem::path path = ListedPath(table, row);
    std::vector<SourceImage*> fitting;
    for (auto [next, end] = by_file_name.equal_range(path.filename()); next != end; ++next) {
      const std::string whole = "/" / std::filesystem::absolute(next->second->file);
      if (whole.ends_with(("/" / path).string())) fitting.push_back(next->second);
    }
    if (fitting.size() != 1) {
      throw InputError(
          fmt::format("{}: '{}' fits {} of the images. Write it with its folder, as Faces/1.jpg.",
                      table.Where(row), path.string(), fitting.size()));
    }
    fitting[0]->group = table.TextOrEmpty(row, table.Column("group"));
  }
}

std::vector<bool> FindRepeatedFiles(std::span<const SourceImage> images) {
  std::map<std::string_view, const SourceImage*> first_with;
  std::vector<bool> repeated;
  for (const SourceImage& image : images) {
    const SourceImage& first = *first_with.try_emplace(image.sha256, &image).first->second;
    repeated.push_back(&first != &image);
    if (first.label == image.label) continue;
    throw InputError(fmt::format("{}: is the same file as {}, in the other class. Remove one.",
                                 image.file, first.file));
  }
  return repeated;
}

void HashImages(std::span<SourceImage> images, const Progress& progress) {
  ForEachImage(images.size(), progress, "Hashing photographs",
               [&](std::size_t i) { images[i].sha256 = Sha256OfFile(images[i].file); });
}

void ForEachImage(std::size_t count, const Progress& progress, const std::string& task,
                  const std::function<void(std::size_t)>& body) {
  ForEachImage(count, progress, task, body, count, [](std::size_t /*i*/) {});
}

void ForEachImage(std::size_t count, const Progress& progress, const std::string& task,
                  const std::function<void(std::size_t)>& body, std::size_t batch,
                  const std::function<void(std::size_t)>& drain) {
  ProgressCounter counter(progress, task, count);
  std::set<std::string> faults;
  std::mutex mutex;
  for (std::size_t first = 0; first < count; first += batch) {
    const std::size_t end = std::min(count, first + batch);
    ParallelFor(end - first, [&](std::size_t i) {
      try {
        body(first + i);
      } catch (const InputError& error) {
        const std::scoped_lock lock(mutex);
        faults.emplace(error.what());
      }
      counter.Advance();
    });
    for (std::size_t i = first; faults.empty() && i < end; ++i) drain(i);
  }
  if (faults.empty()) return;
  if (faults.size() == 1) throw InputError(*faults.begin());
  const auto end = std::next(faults.begin(), std::min(faults.size(), kMaxListedFiles));
  throw InputError(fmt::format("{} images cannot be used:\n  {}{}", faults.size(),
                               fmt::join(faults.begin(), end, "\n  "),
                               end == faults.end() ? "" : "\n  and more"));
}

}  // namespace firstsweep
