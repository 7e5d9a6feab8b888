#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/trials/trial_mapping.h"
#include "analysis/trials/trials.h"
#include "workflow/protocol.h"

namespace firstsweep {

// All of a study's trials. Models that are stale, and trials of other stimuli than the study's, are
// InputErrors.
[[nodiscard]] TrialTable ReadStudyTrials(const Study& study, bool with_pilots,
                                         const Progress& progress);

struct StudyAnalysisRequest {
  bool include_pilots = false;
  bool pool_timings = false;
  bool with_pictures = true;
  // Empty for derivatives/report/.
  std::filesystem::path out;
};

// Each writes a report, and returns a summary that ends with its path.
std::string AnalyzeStudy(const Study& study, const StudyAnalysisRequest& request,
                         const Invocation& invocation);
std::string AnalyzeFiles(const std::vector<std::filesystem::path>& files_or_folders,
                         const TrialMapping& mapping, const AnalysisOptions& options,
                         const std::filesystem::path& out, const Invocation& invocation);

// Keeps outside observers in sourcedata/imported/NAME/: the files as they came, the mapping, and
// the trials in our columns. Their group is NAME unless the mapping or the files give one.
std::string ImportTrials(const Study& study,
                         const std::vector<std::filesystem::path>& files_or_folders,
                         TrialMapping mapping, std::string name, const Invocation& invocation);

}  // namespace firstsweep
