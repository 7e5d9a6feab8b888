#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/analysis_options.h"
#include "experiment/session_options.h"
#include "model/model_options.h"
#include "stimuli/manifest.h"
#include "stimuli/stimulus_options.h"
#include "study/progress.h"
#include "study/study_folder.h"

namespace firstsweep {

// All that decides a study. Each module reads and checks its own part.
struct Protocol {
  // The file itself, for `Canonical()` and for errors with a line.
  Settings settings;
  // The BIDS task label.
  std::string name;
  std::string title;
  Seed seed;
  StimulusOptions stimuli;
  SessionOptions session;
  std::vector<ModelSpec> models;
  AnalysisOptions analysis;
};

// Refuses keys that no module knows.
[[nodiscard]] Protocol ReadProtocol(const Settings& settings);
// The key `format`, which every protocol may have.
void ReadFormat(const Settings& settings);

struct Study {
  StudyFolder folder;
  Protocol protocol;

  // By OpenStimuli.
  [[nodiscard]] Manifest Stimuli() const;
};

[[nodiscard]] bool IsStudy(const std::filesystem::path& root);
[[nodiscard]] Study OpenStudy(const std::filesystem::path& root);

// What each step of the work is given.
struct Invocation {
  // As typed, for provenance.
  std::string command_line;
  Progress progress;
  // Whether results that exist may be replaced.
  bool force = false;
};

}  // namespace firstsweep
