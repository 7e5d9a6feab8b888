// The program under a cap on memory, and in folders that it may not write to.
#include <fmt/format.h>
#include <unistd.h>

#include <numeric>

#include "study/files.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

std::string Repeated(std::string_view text, std::size_t times) {
  return fmt::format("{}", fmt::join(std::vector(times, text), ""));
}

std::map<std::filesystem::path, std::filesystem::file_time_type> FilesIn(
    const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::filesystem::file_time_type> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    files[entry.path()] = entry.last_write_time();
  }
  return files;
}

// A sanitizer needs more memory than the cap, hence Slow.
TEST(Slow, InputPastEachLimitIsRefusedUnderACapOnMemory) {
  const TestStudy study;
  const TempFolder& folder = study.Beside();
  const auto expect_refusal = [](std::vector<std::string> command, const std::string& words) {
    command.insert(command.begin(), {"prlimit", "--data=250000000", ProgramPath()});
    command.insert(command.end(), {"--threads", "2"});
    const ProcessResult result = RunProcess(command);
    EXPECT_EQ(result.status, 2) << result.err;
    EXPECT_THAT(result.err, testing::HasSubstr(words));
  };

  WriteFile(folder / "huge.pgm", "P5\n30000 30000\n255\nabc");
  expect_refusal({"distort", folder / "huge.pgm", "--out", folder / "out"}, "120 million");

  WriteFile(folder / "long.csv", "subject,truth,response\n");
  resize_file(folder / "long.csv", std::uintmax_t{1} << 31);
  WriteFile(folder / "wide.csv", Repeated(Repeated("a,", 30'000) + "a\n", 2));
  expect_refusal({"analyze", folder / "long.csv", "--out", folder / "out"}, "limit");
  expect_refusal({"analyze", folder / "wide.csv", "--out", folder / "out"}, "20000");

  const std::string protocol = ReadFile(study.Root() / "protocol.toml");
  std::vector<int> levels(200);
  std::iota(levels.begin(), levels.end(), 1);
  const std::string list = fmt::format("[{}]", fmt::join(levels, ","));
  for (const auto& [text, words] :
       Edits{{protocol + Repeated("# padding\n", 200'000), "limit"},
             {"a = " + Repeated("[", 100'000), "256"},
             {Repeated("a.", 100'000) + "a = 1", "1000 dots"},
             {Edited(protocol, {{"factors.a", list}, {"factors.b", list}}), "10000"},
             {Edited(protocol, {{"images.per_condition", "900000"}}), "limit is 1000000"},
             {Edited(protocol, {{"images.width_px", "100000"}}), "4096"}}) {
    WriteFile(study.Root() / "protocol.toml", text);
    expect_refusal({"stimuli", study.Root(), "--force"}, words);
  }
  EXPECT_FALSE(exists(folder / "out"));
}

TEST(Commands, AReadOnlyFolderIsNamedAndLeftAsItWas) {
  const TestStudy study(Edits{{"models.hmax.runs", "1"}, {"models.art.runs", "1"}});
  ASSERT_EQ(RunFirstsweep({"simulate", study.Root()}).status, 0);
  const std::string root = study.Root();
  const std::string faces = GeneratedFolder() / "faces";
  create_directory(study.Beside() / "locked");
  ASSERT_EQ(RunProcess({"chmod", "-R", "a-w", root, study.Beside() / "locked"}).status, 0);
  const auto before = FilesIn(root);
  for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
           {"stimuli", root, "--force"},
           {"simulate", root, "--force"},
           {"model", root},
           {"analyze", root},
           {"export", root, "--out", study.Beside() / "locked/copy"},
           {"distort", faces, "--out", root + "/new"},
           {"learn", "--method", "random", "--targets", faces, "--out", root + "/new"}}) {
    command.insert(command.begin(), ProgramPath());
    // Root may write anywhere, until it gives up that right.
    if (geteuid() == 0) {
      command.insert(command.begin(), {"setpriv", "--bounding-set=-dac_override"});
    }
    const ProcessResult result = RunProcess(command);
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, testing::AllOf(testing::HasSubstr(study.Beside().Path().string()),
                                           testing::HasSubstr("that you may write to"),
                                           testing::Not(testing::HasSubstr(".partial"))))
        << fmt::format("{}", fmt::join(command, " "));
  }
  EXPECT_EQ(FilesIn(root), before);
  ASSERT_EQ(RunProcess({"chmod", "-R", "u+w", root}).status, 0);
}

}  // namespace
}  // namespace firstsweep
