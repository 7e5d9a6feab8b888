#include "study/parallel.h"

#include "study/progress.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

TEST(ParallelFor, NestedLoopsVisitAndCountEachItemOnce) {
  std::vector<int> visits(400);
  std::vector<std::size_t> reported;
  const Progress progress{.on_step = [&](std::string_view, std::size_t done, std::size_t) {
    reported.push_back(done);
  }};
  ProgressCounter counter(progress, "visiting", visits.size());
  ParallelFor(20, [&](std::size_t outer) {
    ParallelFor(20, [&](std::size_t inner) {
      ++visits[outer * 20 + inner];
      counter.Advance();
    });
  });
  EXPECT_THAT(visits, testing::Each(1));
  EXPECT_EQ(reported.size(), 401);
  EXPECT_TRUE(std::ranges::is_sorted(reported));
}

TEST(ParallelFor, BadInputReachesTheCaller) {
  const auto body = [](std::size_t item) {
    if (item == 77) throw InputError("item 77");
  };
  EXPECT_THAT([&] { ParallelFor(100, body); }, ThrowsInputError("item 77"));
}

}  // namespace
}  // namespace firstsweep
