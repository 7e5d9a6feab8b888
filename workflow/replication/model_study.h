#pragma once

#include <filesystem>

#include "analysis/report/page.h"
#include "workflow/protocol.h"
#include "workflow/replication/plan.h"

namespace firstsweep {

// Runs the models' side of the plan's study in `root`, and adds its figures. It is a study like any
// other, to which people can be added.
void AddStudy(Page& page, const Plan& plan, const std::filesystem::path& root,
              Invocation invocation);

}  // namespace firstsweep
