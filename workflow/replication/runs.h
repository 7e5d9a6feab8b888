#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "study/table.h"
#include "workflow/replication/plan.h"

namespace firstsweep {

// Where a prototype was cut, in the picture at the model's height.
struct PatchPlace {
  std::string image;
  // x, y and side.
  std::array<int, 3> square{};
};

inline constexpr char kHit = 'H';
inline constexpr char kMiss = 'M';
inline constexpr char kFalseAlarm = 'F';
inline constexpr char kCorrectRejection = 'C';
inline constexpr char kUntested = '-';

// One model on one split.
struct RunRecord {
  std::string experiment;
  std::string dataset;
  int train_targets = 0;
  // Counted from 1.
  int repeat = 0;
  std::string model;
  std::string method;
  // The swept value, or 0.
  double value = 0;
  int features = 0;
  int trained_on = 0;
  int tested_on = 0;
  // At the equilibrium point.
  double accuracy = 0;
  double auc = 0;
  // One of the letters above for each image of the data set, at the equilibrium point.
  std::string outcomes;
  // Pairs of false-alarm and hit rate; or, for stability, of images learned and mean distance.
  std::vector<std::array<double, 2>> curve;
  // Of a selection: the chosen prototypes of each size, and in the first repeat its populations as
  // rows of 0 and 1, sorted by size, and the places of what it chose.
  std::map<int, int> chosen_of_size;
  std::vector<std::string> first_population;
  std::vector<std::string> last_population;
  std::vector<PatchPlace> places;
  // Where people's answers are known: whether each test image was called a target.
  std::map<std::string, bool> answers;
};

// Part `index` of `count`, counted from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

// Does this shard's runs that `store` does not hold yet. Each is saved there under a key of all its
// inputs. Returns this shard's records, in an order that depends on the plan alone.
std::vector<RunRecord> RunPlan(const Plan& plan, const std::filesystem::path& store, Shard shard,
                               const Progress& progress);

// A row for each run that measured an accuracy.
[[nodiscard]] Table RunsTable(const std::vector<RunRecord>& records);

}  // namespace firstsweep
