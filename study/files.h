#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace firstsweep {

inline constexpr std::uintmax_t kMebibyte = std::uintmax_t{1} << 20U;

// The whole file. One that is missing, unreadable or over the limit is an InputError.
[[nodiscard]] std::string ReadFile(const std::filesystem::path& file,
                                   std::uintmax_t max_bytes = 1024 * kMebibyte);

// The same a part at a time, for files of any size.
void ReadInParts(const std::filesystem::path& file,
                 const std::function<void(std::string_view)>& take);

// The file as UTF-8. A byte-order mark selects UTF-16; other encodings are an InputError.
[[nodiscard]] std::string ReadText(const std::filesystem::path& file, std::uintmax_t max_bytes);

enum class Durability {
  kSynced,  // Survives a power cut once the call returns.
  kLazy,    // For the many files of a StagedFolder, whose Commit syncs them all at once.
};

// Makes missing parent folders. Readers see the old contents or the new, never a part.
void WriteFile(const std::filesystem::path& file, std::string_view bytes,
               Durability durability = Durability::kSynced);

// The same for a file that is written a part at a time. It appears with Commit, or never.
class FileWriter {
 public:
  explicit FileWriter(std::filesystem::path file);
  ~FileWriter();
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;

  void Append(std::string_view bytes);
  // For a library that writes the file itself.
  [[nodiscard]] const std::filesystem::path& PartialPath() const { return partial_; }
  void Commit(Durability durability = Durability::kSynced);

 private:
  std::filesystem::path file_;
  std::filesystem::path partial_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> handle_;
};

// Returns once the bytes would survive a power cut. A failed write leaves the file as it was.
void AppendToFile(const std::filesystem::path& file, std::string_view bytes);

// `root / relative`, or an InputError if that leads out of `root`, by dots or by a link.
[[nodiscard]] std::filesystem::path PathInside(const std::filesystem::path& root,
                                               const std::filesystem::path& relative);

// An InputError that offers --force, if `path` is a file or a folder with anything in it.
void RefuseToOverwrite(const std::filesystem::path& path, bool force);

// Keeps other processes out for as long as it lives. The system frees it after a crash.
class FolderLock {
 public:
  // Makes the folder if need be. Throws an InputError with `if_busy` when another process has it,
  // or waits if that text is empty.
  FolderLock(const std::filesystem::path& folder, std::string_view if_busy);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_ = -1;
};

// A hidden folder that is filled and then takes the place of `target` in one step. All that
// `target` held is deleted then, so it must be a folder that only this program writes.
class StagedFolder {
 public:
  explicit StagedFolder(const std::filesystem::path& target);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& Path() const { return staging_; }
  void Commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path staging_;
  FolderLock lock_;
};

}  // namespace firstsweep
