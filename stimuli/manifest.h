#pragma once

#include <cstdint>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stimuli/render.h"
#include "study/condition.h"
#include "study/files.h"
#include "study/names.h"
#include "study/progress.h"
#include "study/seed.h"
#include "study/table.h"

namespace firstsweep {

inline constexpr std::string_view kManifestFile = "manifest.tsv";

enum class Role : std::uint8_t {
  kTraining,      // A clean picture for the models to learn from.
  kTestBase,      // The clean picture behind test stimuli; adaptive runs draw on these.
  kPracticeBase,  // The clean picture behind a practice stimulus.
  kTest,
  kPractice,
  kMask,
};

inline constexpr Names<Role, 6> kRoleNames = {{
    {Role::kTraining, "training"},
    {Role::kTestBase, "test_base"},
    {Role::kPracticeBase, "practice_base"},
    {Role::kTest, "test"},
    {Role::kPractice, "practice"},
    {Role::kMask, "mask"},
}};

// One file, and how to make it again. Text that does not apply is empty.
struct ManifestEntry {
  // Its path from the manifest's folder.
  std::string stimulus;
  std::string sha256;
  Role role = Role::kTest;
  // The class label.
  std::string truth;
  Condition condition;
  // Which participants see a test stimulus: see Manifest::TestSet. Nothing for other files, and
  // for test stimuli that `design.trials` leaves out.
  std::optional<int> set;
  // The `stimulus` of the mask that follows it.
  std::string mask_file;
  // The photograph: its name, the hash of its file, and its group.
  std::string image;
  std::string image_sha256;
  std::string group;
  // The clean picture that it was rendered from, under the study's stimuli/.
  std::string base;
  // For ParseRecipe or, in a mask's row, ParseMaskRecipe. A clean picture's tells its geometry.
  std::string recipe;
  Seed seed;
  // The share of clipped pixels.
  double clipped = 0;

  [[nodiscard]] bool IsClean() const {
    return role == Role::kTraining || role == Role::kTestBase || role == Role::kPracticeBase;
  }
};

struct Manifest {
  // Where the paths start.
  std::filesystem::path folder;
  // Sorted by `stimulus`.
  std::vector<ManifestEntry> entries;

  [[nodiscard]] std::vector<ManifestEntry> WithRole(Role role) const;
  // 1 unless the assignment is rotated.
  [[nodiscard]] int SetCount() const;
  // The test stimuli of the participant in counterbalancing slot 0, 1, 2...: set `slot %
  // SetCount()`.
  [[nodiscard]] std::vector<ManifestEntry> TestSet(int slot) const;
  // Adds the entry, in place of any of its name.
  void Put(const ManifestEntry& entry);
  // An InputError if there is none.
  [[nodiscard]] const ManifestEntry& Find(std::string_view stimulus) const;
  // The pixels. A file that is missing or has another hash is an InputError.
  [[nodiscard]] cv::Mat Load(const ManifestEntry& entry) const;
};

// Writes the entry's file below `folder`, and fills in its hash and clipping.
void SavePicture(const std::filesystem::path& folder, ManifestEntry& entry, const Rendered& picture,
                 Durability durability = Durability::kLazy);

// Writes `folder`/manifest.tsv an entry at a time.
class ManifestWriter {
 public:
  explicit ManifestWriter(const std::filesystem::path& folder);

  void Add(const ManifestEntry& entry);
  void Commit() { table_.Commit(); }
  // Of the entries so far.
  [[nodiscard]] std::size_t Count(Role role) const { return counts_[static_cast<int>(role)]; }
  [[nodiscard]] double MostClipped() const { return most_clipped_; }

 private:
  TableWriter table_;
  std::array<std::size_t, kRoleNames.size()> counts_{};
  double most_clipped_ = 0;
};

// Reads `folder`/manifest.tsv.
[[nodiscard]] Manifest ReadManifest(const std::filesystem::path& folder);
void WriteManifest(const Manifest& manifest);
// Both hash every file. The second throws an InputError if any is missing or has changed.
[[nodiscard]] std::vector<ManifestEntry> FindChangedFiles(const Manifest& manifest,
                                                          const Progress& progress = {});
void RequireUnchangedFiles(const Manifest& manifest, const Progress& progress = {});

}  // namespace firstsweep
