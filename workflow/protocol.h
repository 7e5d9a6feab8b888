#pragma once

#include <filesystem>
#include <string>

#include "study/seed.h"
#include "study/settings.h"
#include "study/study_folder.h"
#if __has_include("stimuli/stimulus_options.h")
#include "stimuli/stimulus_options.h"
#endif
#if __has_include("experiment/session_options.h")
#include "experiment/session_options.h"
#endif
#if __has_include("model/model_options.h")
#include "model/model_options.h"
#endif
#if __has_include("analysis/analysis_options.h")
#include "analysis/analysis_options.h"
#endif

namespace firstsweep {

// All that decides a study. Each module reads and checks its own part.
struct Protocol {
  // The file itself, for `Canonical()` and for errors with a line.
  Settings settings;
  // The BIDS task label.
  std::string name;
  std::string title;
  Seed seed;
#if __has_include("stimuli/stimulus_options.h")
  StimulusOptions stimuli;
#endif
#if __has_include("experiment/session_options.h")
  SessionOptions session;
#endif
#if __has_include("model/model_options.h")
  ModelOptions models;
#endif
#if __has_include("analysis/analysis_options.h")
  AnalysisOptions analysis;
#endif
};

// Refuses keys that no module knows.
[[nodiscard]] Protocol ReadProtocol(const Settings& settings);

struct Study {
  StudyFolder folder;
  Protocol protocol;
};

[[nodiscard]] Study OpenStudy(const std::filesystem::path& root);

}  // namespace firstsweep
