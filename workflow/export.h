#pragma once

#include <filesystem>
#include <string>

#include "workflow/protocol.h"

namespace firstsweep {

struct ExportRequest {
  std::filesystem::path out;
  bool with_photographs = false;
  bool with_demographics = false;
};

// A copy to publish, and still a study. It is built from a list of what is safe, so nothing that
// users have put into the study goes with it. Journals, pilots, dates and paths never do.
std::string ExportStudy(const Study& study, const ExportRequest& request,
                        const Invocation& invocation);

}  // namespace firstsweep
