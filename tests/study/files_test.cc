#include "study/files.h"

#include <sys/resource.h>

#include <csignal>

#include "study/hash.h"
#include "study/provenance.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

std::ptrdiff_t EntryCount(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

TEST(ReadText, GivesUtf8ForEachByteOrderMark) {
  const TempFolder folder;
  for (const std::string_view bytes : {"a\xce\xbb"sv, "\xef\xbb\xbf\x61\xce\xbb"sv,
                                       "\xff\xfe\x61\0\xbb\x03"sv, "\xfe\xff\0\x61\x03\xbb"sv}) {
    WriteFile(folder / "text", bytes);
    EXPECT_EQ(ReadText(folder / "text", kMebibyte), "aλ");
  }
  WriteFile(folder / "text", "");
  EXPECT_EQ(ReadText(folder / "text", kMebibyte), "");
}

TEST(ReadText, RefusesOtherEncodingsWithTheLineAndTheRemedy) {
  const TempFolder folder;
  WriteFile(folder / "latin", "one\nM\xfcller\nthree\n");
  EXPECT_THAT([&] { (void)ReadText(folder / "latin", kMebibyte); },
              ThrowsInputError("latin, line 2", "CSV UTF-8"));
}

TEST(ReadFile, NamesWhatItCannotRead) {
  const TempFolder folder;
  EXPECT_THAT([&] { (void)ReadFile(folder / "absent"); }, ThrowsInputError("absent", "No such"));
  EXPECT_THAT([&] { (void)ReadFile(folder.Path()); }, ThrowsInputError("directory"));
  EXPECT_THAT([&] { (void)ReadFile("/dev/zero", kMebibyte); }, ThrowsInputError("limit of 1 MiB"));
}

TEST(WriteFile, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const TempFolder folder;
  WriteFile(folder / "result", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{.rlim_cur = 100, .rlim_max = usual.rlim_max};
  (void)std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(WriteFile(folder / "result", std::string(1000, 'x')), std::runtime_error);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(ReadFile(folder / "result"), "old");
  EXPECT_EQ(EntryCount(folder.Path()), 1);
}

TEST(PathInside, RefusesDotsRootsAndLinksThatLeave) {
  const TempFolder folder;
  const fs::path study = folder / "study";
  fs::create_directories(study / "real");
  fs::create_directory_symlink(folder.Path(), study / "out");
  fs::create_symlink(folder / "absent", study / "dangling");
  EXPECT_EQ(PathInside(study, "real/new/file"), study / "real/new/file");
  EXPECT_EQ(PathInside(study / "", "..file"), study / "..file");
  for (const fs::path& path : {fs::path("../other"), fs::path("real/../../study2"), folder / "x",
                               fs::path("out/file"), fs::path("dangling")}) {
    EXPECT_THAT([&] { (void)PathInside(study, path); }, ThrowsInputError("leads out")) << path;
  }
}

TEST(StagedFolder, ReplacesTheTargetOnlyOnCommit) {
  const TempFolder folder;
  WriteFile(folder / "out/old", "1");
  { WriteFile(StagedFolder(folder / "out").Path() / "abandoned", "2"); }
  EXPECT_TRUE(fs::exists(folder / "out/old"));

  WriteFile(folder / ".out.partial/left-by-a-crash", "3");
  StagedFolder staged(folder / "out/");
  EXPECT_THAT([&] { StagedFolder second(folder / "out"); }, ThrowsInputError("another"));
  WriteFile(staged.Path() / "new", "4");
  staged.Commit();
  EXPECT_EQ(ReadFile(folder / "out/new"), "4");
  EXPECT_EQ(EntryCount(folder / "out"), 1);
  EXPECT_EQ(EntryCount(folder.Path()), 1);
}

// The example of FIPS 180-2, appendix B.1.
TEST(Sha256, MatchesTheStandard) {
  EXPECT_EQ(Sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Provenance, ComesBackWholeAndRefusesNewerFormats) {
  const TempFolder folder;
  const fs::path file = folder / kProvenanceFile;
  EXPECT_FALSE(ReadProvenance(file));
  WriteProvenance(file, {.command = "firstsweep x", .seed = Seed{~0ULL}, .inputs = {{"a", "b"}}});
  const Provenance read = ReadProvenance(file).value();
  EXPECT_EQ(read.command, "firstsweep x");
  EXPECT_EQ(read.seed, Seed{~0ULL});
  EXPECT_EQ(read.inputs.at("a"), "b");
  WriteFile(file, R"({"format": 99})");
  EXPECT_THAT([&] { (void)ReadProvenance(file); }, ThrowsInputError("format 99", "Upgrade"));
}

}  // namespace
}  // namespace firstsweep
