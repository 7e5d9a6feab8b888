#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/trials/trial_mapping.h"
#include "workflow/protocol.h"

namespace firstsweep {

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

}  // namespace firstsweep
