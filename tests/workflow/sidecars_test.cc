#include "workflow/sidecars.h"

#include "study/files.h"
#include "study/text.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

TEST(Sidecars, HideTheProtocolsFilesFromTheValidatorAndDescribeTheTables) {
  const TempFolder root;
  Study study{StudyFolder(root.Path(), "task"), TestStudy().Open().protocol};
  study.protocol.stimuli.design.trials = "./lists/hard.tsv";
  study.protocol.session.display.luminance_table = "monitor.txt";
  study.protocol.models = {{.network = {.file = "net.bin"}}, {.network = {.file = "/far/net.bin"}}};
  WriteSidecars(study);
  const std::string ignored = ReadFile(root / ".bidsignore");
  EXPECT_THAT(SplitAt(ignored, '\n'),
              testing::IsSupersetOf({"/lists/hard.tsv", "/monitor.txt", "/net.bin"}));
  EXPECT_THAT(ignored, testing::Not(testing::HasSubstr("far")));
  EXPECT_THAT(ReadFile(root / "participants.json"), testing::HasSubstr(R"("Units": "year")"));
  EXPECT_THAT(ReadFile(study.folder.EventsSidecar()),
              testing::HasSubstr(R"("SoftwareName": "firstsweep")"));
}

}  // namespace
}  // namespace firstsweep
