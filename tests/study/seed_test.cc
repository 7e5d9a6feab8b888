#include "study/seed.h"

#include <map>
#include <set>

#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

TEST(Seed, NeighbouringSeedsShareNoStreams) {
  std::set<std::uint64_t> streams;
  for (std::uint64_t parent = 0; parent < 100; ++parent) {
    for (std::uint64_t item = 0; item < 100; ++item) {
      streams.insert(Seed{parent}.Derive(item).value);
      streams.insert(Seed{parent}.Derive(std::to_string(item)).value);
    }
  }
  EXPECT_EQ(streams.size(), 20000);
}

// The C++ standard, [rand.predef], fixes the 10,000th value of this engine.
TEST(Random, IsTheStandardsMersenneTwister) {
  Random random(Seed{5489});
  for (int draw = 1; draw < 10000; ++draw) (void)random.Bits();
  EXPECT_EQ(random.Bits(), 9981545732273789042U);
}

TEST(Random, DrawsHaveTheStatedMoments) {
  constexpr int kDraws = 100000;
  Random random(Seed{1});
  double uniform = 0;
  double normal = 0;
  double squares = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    uniform += random.Uniform() / kDraws;
    const double z = random.Normal();
    normal += z / kDraws;
    squares += z * z / kDraws;
  }
  // Four standard errors each.
  EXPECT_NEAR(uniform, 0.5, 0.0037);
  EXPECT_NEAR(normal, 0, 0.013);
  EXPECT_NEAR(squares, 1, 0.018);
}

TEST(Random, ShuffleGivesEveryOrderEquallyOften) {
  Random random(Seed{2});
  std::map<std::string, int> counts;
  for (int round = 0; round < 6000; ++round) {
    std::string order = "abc";
    random.Shuffle(order);
    ++counts[order];
  }
  ASSERT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 116) << order;
}

}  // namespace
}  // namespace firstsweep
