#pragma once

#include <cstddef>
#include <vector>

#include "analysis/statistics/descriptive.h"
#include "analysis/statistics/psychometric.h"

namespace firstsweep {

struct ThresholdEstimate {
  // The posterior's mean and its central 95%.
  double threshold = 0;
  Interval interval;
  // Whether the answers are ten times as likely under these curves as under guessing. If not, the
  // threshold means nothing.
  bool beats_guessing = false;
};

// Bayesian adaptive testing (Watson 2017) in a task with two answers. It holds no random state:
// the same answers give the same levels, so a session resumes by replaying them.
class QuestPlus {
 public:
  // `levels` can be shown; there are at least two. At first all logistic curves are equally likely
  // whose threshold lies among them and that rise, or else fall, with the level.
  QuestPlus(const std::vector<double>& levels, bool rising);

  // The index into `levels` whose answer leaves the least expected entropy.
  [[nodiscard]] std::size_t NextLevel() const;
  void Update(std::size_t level_index, bool correct);
  [[nodiscard]] ThresholdEstimate Estimate() const;

 private:
  // In order of their thresholds.
  std::vector<PsychometricCurve> candidates_;
  std::vector<double> posterior_;
  // The log of the Bayes factor against guessing.
  double evidence_ = 0;
  // [level][candidate]: the chance of a correct answer, and the entropy of that answer.
  std::vector<std::vector<double>> chances_;
  std::vector<std::vector<double>> entropies_;
};

}  // namespace firstsweep
