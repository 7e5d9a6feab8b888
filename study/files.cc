#include "study/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unicode/ucnv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "study/error.h"

namespace firstsweep {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::error_code LastError() { return {errno, std::generic_category()}; }

// Users know a staged folder by the name that it will have.
fs::path FinalName(const fs::path& path) {
  fs::path name;
  for (const fs::path& part : path) {
    name /= part.extension() == ".partial" && part.string().starts_with('.')
                ? part.stem().string().substr(1)
                : part.string();
  }
  return name;
}

[[noreturn]] void FailToWrite(const fs::path& path, std::error_code cause) {
  const bool full = cause == std::errc::no_space_on_device || cause.value() == EDQUOT;
  throw std::runtime_error(fmt::format(
      "{}: cannot be written: {}. {} and run the command again.", FinalName(path).string(),
      cause.message(), full ? "Free some disk space" : "Choose a place that you may write to"));
}

fs::path FolderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : fs::path(".");
}

void MakeFolders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) FailToWrite(folder, error);
}

// Calls fsync or syncfs. Some network file systems cannot sync a folder, and say EINVAL.
void SyncFolder(const fs::path& folder, int (*sync)(int)) {
  const OpenFile handle(std::fopen(folder.c_str(), "re"), std::fclose);
  if (!handle || (sync(fileno(handle.get())) != 0 && errno != EINVAL)) {
    FailToWrite(folder, LastError());
  }
}

fs::path HiddenBeside(const fs::path& path, std::string_view suffix) {
  return FolderOf(path) / fmt::format(".{}.{}", path.filename().string(), suffix);
}

// Without a final slash or dots, so that the folder has a name and a parent.
fs::path NamedFolder(const fs::path& folder) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(folder));
  return whole.has_filename() ? whole : whole.parent_path();
}

}  // namespace

void ReadInParts(const fs::path& file, const std::function<void(std::string_view)>& take) {
  const OpenFile handle(std::fopen(file.c_str(), "rbe"), std::fclose);
  std::array<char, 1U << 14U> part{};
  while (const std::size_t count =
             handle ? std::fread(part.data(), 1, part.size(), handle.get()) : 0) {
    take({part.data(), count});
  }
  if (!handle || std::ferror(handle.get()) != 0) {
    throw InputError(fmt::format("{}: cannot be read: {}. Check its name and its permissions.",
                                 file.string(), LastError().message()));
  }
}

std::string ReadFile(const fs::path& file, std::uintmax_t max_bytes) {
  const auto refuse_if_large = [&](std::uintmax_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(fmt::format("{}: is over the limit of {:g} MiB. Use a smaller file.",
                                 file.string(), static_cast<double>(max_bytes) / kMebibyte));
  };
  std::string bytes;
  std::error_code no_size;
  if (const std::uintmax_t size = fs::file_size(file, no_size); !no_size) {
    refuse_if_large(size);
    bytes.reserve(size);
  }
  ReadInParts(file, [&](std::string_view part) {
    refuse_if_large(bytes.size() + part.size());
    bytes += part;
  });
  return bytes;
}

std::string ReadText(const fs::path& file, std::uintmax_t max_bytes) {
  const std::string bytes = ReadFile(file, max_bytes);
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark_size, &status);
  const icu::LocalUConverterPointer converter(
      ucnv_open(marked != nullptr ? marked : "UTF-8", &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  // Two bytes of UTF-16 can become three of UTF-8.
  std::string text(bytes.size() + (marked != nullptr ? bytes.size() / 2 : 0), '\0');
  const std::int32_t length = ucnv_toAlgorithmic(
      UCNV_UTF8, converter.getAlias(), text.data(), static_cast<std::int32_t>(text.size()),
      bytes.data() + mark_size, size - mark_size, &status);
  text.resize(static_cast<std::size_t>(length));
  if (U_FAILURE(status) != 0 || text.find('\0') != std::string::npos) {
    throw InputError(fmt::format(
        "{}, line {}: this is not UTF-8 text. Save the file with the encoding UTF-8 (in Excel, as "
        "\"CSV UTF-8\").",
        file.string(), 1 + std::count(text.begin(), std::ranges::find(text, '\0'), '\n')));
  }
  return text;
}

FileWriter::FileWriter(fs::path file) : file_(std::move(file)), handle_(nullptr, std::fclose) {
  // Random, since the shards of a job on several machines can share a process id and a folder.
  static std::atomic<std::uint64_t> writes = std::uint64_t{std::random_device()()} << 32U;
  MakeFolders(FolderOf(file_));
  partial_ = FolderOf(file_) / fmt::format(".{:x}.partial", writes++);
  handle_.reset(std::fopen(partial_.c_str(), "wbxe"));
  if (!handle_) FailToWrite(file_, LastError());
}

FileWriter::~FileWriter() {
  if (!partial_.empty()) unlink(partial_.c_str());
}

void FileWriter::Append(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, handle_.get()) != 1) {
    FailToWrite(file_, LastError());
  }
}

void FileWriter::Commit(Durability durability) {
  const bool synced = durability == Durability::kSynced;
  if (std::fflush(handle_.get()) != 0 || (synced && fsync(fileno(handle_.get())) != 0) ||
      std::fclose(handle_.release()) != 0 || std::rename(partial_.c_str(), file_.c_str()) != 0) {
    FailToWrite(file_, LastError());
  }
  partial_.clear();
  if (synced) SyncFolder(FolderOf(file_), fsync);
}

void WriteFile(const fs::path& file, std::string_view bytes, Durability durability) {
  FileWriter writer(file);
  writer.Append(bytes);
  writer.Commit(durability);
}

void AppendToFile(const fs::path& file, std::string_view bytes) {
  const bool is_new = !fs::exists(file);
  const std::uintmax_t size = is_new ? 0 : fs::file_size(file);
  OpenFile handle(std::fopen(file.c_str(), "abe"), std::fclose);
  if (!handle || std::fwrite(bytes.data(), bytes.size(), 1, handle.get()) != 1 ||
      std::fflush(handle.get()) != 0 || fdatasync(fileno(handle.get())) != 0) {
    const std::error_code cause = LastError();
    handle.reset();
    std::error_code ignored;
    if (is_new) {
      fs::remove(file, ignored);
    } else {
      fs::resize_file(file, size, ignored);
    }
    FailToWrite(file, cause);
  }
  if (is_new) SyncFolder(FolderOf(file), syncfs);
}

fs::path PathInside(const fs::path& root, const fs::path& relative) {
  fs::path path = root / relative;
  const fs::path way = NamedFolder(path).lexically_relative(NamedFolder(root));
  // weakly_canonical leaves a link to nothing unresolved, and a write would follow it.
  if (way.empty() || *way.begin() == ".." || (fs::is_symlink(path) && !fs::exists(path))) {
    throw InputError(fmt::format("{}: '{}' leads out of this folder. Keep the files inside it.",
                                 root.string(), relative.string()));
  }
  return path;
}

void RefuseToOverwrite(const fs::path& path, bool force) {
  if (force || !fs::exists(path) || (fs::is_directory(path) && fs::is_empty(path))) return;
  throw InputError(fmt::format(
      "{}: already exists. Choose another name, or add --force to overwrite it.", path.string()));
}

FolderLock::FolderLock(const fs::path& folder, std::string_view if_busy) {
  MakeFolders(folder);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) FailToWrite(folder, LastError());
  if (flock(descriptor_, LOCK_EX | (if_busy.empty() ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError(std::string(if_busy));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

StagedFolder::StagedFolder(const fs::path& target)
    : target_(NamedFolder(target)),
      staging_(HiddenBeside(target_, "partial")),
      lock_(PathInside(FolderOf(staging_), staging_.filename()),
            fmt::format("{}: another firstsweep is writing this folder. Wait for it to finish.",
                        target.string())) {
  // What an interrupted run left behind.
  for (const auto& entry : fs::directory_iterator(staging_)) fs::remove_all(entry);
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

// Two renames, since network file systems cannot exchange folders. Between them the target is
// absent, which no reader mistakes for a result.
void StagedFolder::Commit() {
  SyncFolder(staging_, syncfs);
  const fs::path old = HiddenBeside(target_, "old");
  fs::remove_all(old);
  std::error_code error;
  if (fs::exists(target_)) fs::rename(target_, old, error);
  if (!error) fs::rename(staging_, target_, error);
  if (error) FailToWrite(target_, error);
  staging_.clear();
  SyncFolder(FolderOf(target_), fsync);
  fs::remove_all(old);
}

}  // namespace firstsweep
