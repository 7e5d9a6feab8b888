#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/model_options.h"
#include "stimuli/split.h"

namespace firstsweep {

inline constexpr const char* kTargetLabel = "target";
inline constexpr const char* kDistractorLabel = "distractor";

// [datasets.NAME]
struct Dataset {
  std::string name;
  // Folders below the data folder. The first that exists is used; a later one is a stand-in.
  std::vector<std::string> targets;
  std::vector<std::string> distractors;
  // Where to get it, and what a reader should know of it.
  std::string source;
  std::string note;
  // Tables below the data folder: files and groups, and people's answers to each image.
  std::string groups;
  std::string responses;
  // Only the development subset: every third image of each class, by name.
  bool development = false;

  // Filled in by LocateDatasets. Without images, `absence` says why.
  std::vector<SourceImage> images;
  std::string absence;
  std::string stand_in;
};

enum class SplitKind { kHalves, kThirds, kCounts };
enum class Swept { kFeatures, kPatchSize, kVigilance };
inline constexpr Names<Swept, 3> kSweptNames = {{{Swept::kFeatures, "features"},
                                                 {Swept::kPatchSize, "patch_size"},
                                                 {Swept::kVigilance, "vigilance"}}};

// [experiments.NAME]. All its models share each split.
struct Experiment {
  std::string name;
  std::string title;
  std::vector<std::string> datasets;
  int repeats = 10;
  // Halves train and test. Thirds train, judge the genetic algorithm, and test.
  SplitKind split = SplitKind::kHalves;
  // For counts. Each number of training targets gives runs of its own.
  std::vector<int> train_targets = {0};
  int train_distractors = 50;
  int selection = 0;
  int test = 50;
  // Splits the training part in two and scores on that; the test part is not used.
  bool validate = false;
  // Measures the stability of prototypes in place of accuracy.
  bool stability = false;
  bool show_roc = false;

  std::vector<std::string> models;
  // Each of these is also run at each of `values`.
  std::vector<std::string> swept_models;
  Swept swept = Swept::kFeatures;
  std::vector<double> values;

  [[nodiscard]] std::vector<PartSize> Parts(int targets) const;
};

// [[claims]]: model `a` is better than `b`, or without `b` is as good as the paper says.
struct Claim {
  std::string text;
  std::string experiment;
  std::string dataset;
  std::string a;
  std::string b;
  std::optional<double> value;
  int train_targets = 0;
  // In per cent.
  std::optional<double> paper_a;
  std::optional<double> paper_b;
};

struct Plan {
  std::string title;
  std::vector<std::string> notes;
  Seed seed;
  bool quick = false;
  // A quick run takes no more images of a class than this, or than a split needs.
  std::optional<int> most_images;
  std::vector<ModelSpec> models;
  std::vector<Dataset> datasets;
  std::vector<Experiment> experiments;
  std::vector<Claim> claims;
  // A study protocol whose model side is run too, and its data set.
  std::string study_protocol;
  std::string study_dataset;

  [[nodiscard]] const Dataset& FindDataset(const std::string& name) const;
};

// With `quick`, each `quick` table of the file overrides the table that it stands in.
[[nodiscard]] Plan ReadPlan(const Settings& root, bool quick);

// Lists and hashes the images of each data set that is there.
void LocateDatasets(Plan& plan, const std::filesystem::path& data, const Progress& progress);

}  // namespace firstsweep
