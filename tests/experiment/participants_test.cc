#include "experiment/participants.h"

#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

TEST(Participants, AgesAbove89AreListedAs89) {
  const TempFolder root;
  const StudyFolder folder(root.Path(), "task");
  AddParticipant(folder, {"01"}, {88});
  AddParticipant(folder, {"02"}, {89});
  AddParticipant(folder, {"03"}, {90});
  AddParticipant(folder, {"04"}, {});
  EXPECT_THAT(ColumnOf(ReadTable(folder.Participants()), "age"),
              testing::ElementsAre("88", "89", "89", "n/a"));
}

}  // namespace
}  // namespace firstsweep
