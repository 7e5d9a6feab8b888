// The threaded parts, for ThreadSanitizer. It cannot see oneTBB's own synchronisation, so here
// plain threads stand in for the pool.
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "analysis/analysis.h"
#include "experiment/presenter/input_queue.h"
#include "model/extractor.h"
#include "model/training.h"
#include "stimuli/generated.h"
#include "stimuli/image_io.h"
#include "stimuli/matching.h"
#include "study/parallel.h"

namespace firstsweep {

void ParallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) body(i);
  };
  const std::array<std::jthread, 3> threads = {std::jthread(work), std::jthread(work),
                                               std::jthread(work)};
}

namespace {

TEST(Threads, MatchingEncodingAndTraining) {
  const HmaxOptions hmax{.image_height_px = 48, .patch_sizes = {4, 8}};
  const std::vector<ModelSpec> models = {
      {.method = Method::kArt, .hmax = hmax},
      {.method = Method::kGenetic, .features = 6, .hmax = hmax, .genetic = {.generations = 2}},
      {.method = Method::kGreedy, .features = 2, .pool = 12, .hmax = hmax}};
  std::vector<cv::Mat> pictures(24);
  ParallelFor(pictures.size(), [&](std::size_t i) {
    pictures[i] = DecodeGreyImage(EncodePng(GeneratePicture(i % 2 == 0, {48, 48}, Seed{i})), "");
  });
  MatchPictures({pictures.size(), [&](std::size_t i) { return pictures[i]; },
                 [&](std::size_t i, const Rendered& made) { pictures[i] = made.image; }},
                std::vector{MatchKind::kLuminance}, 1, Seed{}, {});
  const Extractor extractor(models[0]);
  Examples examples(pictures.size());
  ForEachImage(examples.size(), {}, "", [&](std::size_t i) {
    examples[i] = {{.name = std::to_string(i), .label = std::to_string(i % 2)},
                   i % 2 == 0,
                   extractor.Encode(pictures[i], "")};
  });
  std::array<std::vector<std::vector<double>>, 2> scores;
  ParallelFor(2, [&](std::size_t run) {
    scores[run] = TrainModels(models, {examples}, Seed{1}).Score(examples);
  });
  EXPECT_EQ(scores[0], scores[1]);
}

TEST(Threads, Analysis) {
  TrialTable table{.true_classes = {0, 1}, .target = 1};
  Random random(Seed{1});
  for (const char* name : {"no", "yes"}) table.classes.Add(name);
  for (NameId observer = 0; observer < 6; ++observer) {
    table.observers.push_back(
        {std::to_string(observer), table.groups.Add(observer < 3 ? "human" : "model")});
    for (NameId i = 0; i < 120; ++i) {
      const bool correct = random.Uniform() > 0.05 + 0.2 * (i % 3);
      table.trials.push_back(
          {observer, table.stimuli.Add(std::to_string(i)), table.images.Add(std::to_string(i)),
           table.conditions.Add(std::to_string(i % 3)), i % 2, correct ? i % 2 : 1 - i % 2});
      table.trials.back().correct = correct;
    }
  }
  EXPECT_EQ(Analysis(table, {}).families.at(0).comparisons.size(), 3);
}

TEST(Threads, KeysArriveInOrderFromTheirListener) {
  InputQueue queue;
  queue.SetFocus(true);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "\x21\x24\x21", 3), 3);
  const std::jthread listener = WatchForInput(ends[0], [&](double time_s) {
    char code = 0;
    const bool read_one = read(ends[0], &code, 1) == 1;
    for (const bool down : {true, true, false}) queue.KeyChanged(code, down, time_s);
    return read_one;
  });
  for (const char* key : {"F", "J", "F"}) {
    EXPECT_EQ(queue.Pop(MonotonicNow() + 10).value().key, key);
  }
}

}  // namespace
}  // namespace firstsweep
