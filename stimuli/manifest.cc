#include "stimuli/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "stimuli/image_io.h"
#include "stimuli/image_set.h"
#include "study/files.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/table.h"

namespace firstsweep {
namespace {

constexpr std::string_view kRestoreAdvice = "Run `firstsweep stimuli` to restore it.";

ManifestEntry ReadManifestRow(const Table& table, std::size_t row) {
  const auto text = [&](std::string_view column) {
    const std::string_view cell = table.Text(row, column);
    return std::string(cell == kMissing ? "" : cell);
  };
  ManifestEntry entry{.stimulus = text("stimulus"),
                      .sha256 = text("sha256"),
                      .role = ParseName(kRoleNames, text("role"), table.Where(row) + ": role"),
                      .truth = text("truth"),
                      .condition = ParseCondition(text("condition")),
                      .mask_file = text("mask_file"),
                      .image = text("image"),
                      .image_sha256 = text("image_sha256"),
                      .group = text("group"),
                      .base = text("base"),
                      .recipe = text("recipe"),
                      .clipped = table.Number(row, table.Column("clipped")).value_or(0)};
  if (const auto set = table.Number(row, table.Column("set"))) {
    entry.set = static_cast<int>(std::clamp(*set, 0.0, 1e6));
  }
  const std::string seed = text("seed");
  if (!seed.starts_with("0x") ||
      std::from_chars(&seed[2], &seed[seed.size()], entry.seed.value, 16).ec != std::errc()) {
    throw InputError(
        fmt::format("{}: the seed is damaged. Copy the file from your backup.", table.Where(row)));
  }
  return entry;
}

}  // namespace

std::vector<ManifestEntry> Manifest::WithRole(Role role) const {
  std::vector<ManifestEntry> chosen;
  std::ranges::copy_if(entries, std::back_inserter(chosen),
                       [&](const ManifestEntry& entry) { return entry.role == role; });
  return chosen;
}

int Manifest::SetCount() const {
  int count = 1;
  for (const ManifestEntry& entry : entries) count = std::max(count, entry.set.value_or(0) + 1);
  return count;
}

std::vector<ManifestEntry> Manifest::TestSet(int slot) const {
  std::vector<ManifestEntry> chosen = WithRole(Role::kTest);
  std::erase_if(chosen,
                [set = slot % SetCount()](const ManifestEntry& entry) { return entry.set != set; });
  return chosen;
}

const ManifestEntry& Manifest::Find(std::string_view stimulus) const {
  const auto found = std::ranges::lower_bound(entries, stimulus, {}, &ManifestEntry::stimulus);
  if (found == entries.end() || found->stimulus != stimulus) {
    throw InputError(fmt::format("{}: does not list '{}'. Take a name from its column 'stimulus'.",
                                 (folder / kManifestFile).string(), stimulus));
  }
  return *found;
}

void Manifest::Put(const ManifestEntry& entry) {
  const auto place =
      std::ranges::lower_bound(entries, entry.stimulus, {}, &ManifestEntry::stimulus);
  if (place != entries.end() && place->stimulus == entry.stimulus) {
    *place = entry;
  } else {
    entries.insert(place, entry);
  }
}

cv::Mat Manifest::Load(const ManifestEntry& entry) const {
  const std::filesystem::path file = PathInside(folder, entry.stimulus);
  const std::string bytes = std::filesystem::exists(file) ? ReadFile(file) : "";
  if (Sha256(bytes) != entry.sha256) {
    throw InputError(fmt::format("{}: is missing, or its hash differs from the manifest's. {}",
                                 file.string(), kRestoreAdvice));
  }
  return DecodeGreyImage(bytes, file.string());
}

void SavePicture(const std::filesystem::path& folder, ManifestEntry& entry, const Rendered& picture,
                 Durability durability) {
  const std::string bytes = EncodePng(picture.image);
  WriteFile(PathInside(folder, entry.stimulus), bytes, durability);
  entry.sha256 = Sha256(bytes);
  entry.clipped = picture.clipped;
}

Manifest ReadManifest(const std::filesystem::path& folder) {
  const Table table = ReadTable(folder / kManifestFile);
  Manifest manifest{folder};
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    RequireKnownFormat(table.RequiredNumber(row, table.Column("format")), table.Source());
    manifest.entries.push_back(ReadManifestRow(table, row));
  }
  std::ranges::sort(manifest.entries, {}, &ManifestEntry::stimulus);
  return manifest;
}

ManifestWriter::ManifestWriter(const std::filesystem::path& folder)
    : table_(folder / kManifestFile,
             {"stimulus", "sha256", "role", "truth", "condition", "set", "mask_file", "image",
              "image_sha256", "group", "base", "recipe", "seed", "clipped", "format"}) {}

void ManifestWriter::Add(const ManifestEntry& entry) {
  // The seed is in hexadecimal, since a spreadsheet would round so long a number.
  table_.AddRow({entry.stimulus, entry.sha256, NameOf(kRoleNames, entry.role), entry.truth,
                 entry.condition.Name(), entry.set, entry.mask_file, entry.image,
                 entry.image_sha256, entry.group, entry.base, entry.recipe,
                 fmt::format("{:#x}", entry.seed.value), entry.clipped, kFormatVersion});
  ++counts_[static_cast<int>(entry.role)];
  most_clipped_ = std::max(most_clipped_, entry.clipped);
}

void WriteManifest(const Manifest& manifest) {
  ManifestWriter writer(manifest.folder);
  for (const ManifestEntry& entry : manifest.entries) writer.Add(entry);
  writer.Commit();
}

std::vector<ManifestEntry> FindChangedFiles(const Manifest& manifest, const Progress& progress) {
  std::vector<char> changed(manifest.entries.size());
  ForEachImage(changed.size(), progress, "Checking stimuli", [&](std::size_t i) {
    const std::filesystem::path file = PathInside(manifest.folder, manifest.entries[i].stimulus);
    changed[i] = !std::filesystem::exists(file) || Sha256OfFile(file) != manifest.entries[i].sha256;
  });
  std::vector<ManifestEntry> entries;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    if (changed[i] != 0) entries.push_back(manifest.entries[i]);
  }
  return entries;
}

void RequireUnchangedFiles(const Manifest& manifest, const Progress& progress) {
  const std::vector<ManifestEntry> changed = FindChangedFiles(manifest, progress);
  if (changed.empty()) return;
  throw InputError(fmt::format(
      "{}: is missing, or its hash differs from the manifest's ({} of {} files are so). {}",
      (manifest.folder / changed[0].stimulus).string(), changed.size(), manifest.entries.size(),
      kRestoreAdvice));
}

}  // namespace firstsweep
