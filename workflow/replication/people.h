#pragma once

#include <filesystem>
#include <vector>

#include "workflow/replication/results.h"

namespace firstsweep {

// Holds models' answers against each image's share of "target" answers from people, as Serre, Oliva
// and Poggio 2007 published them. Writes people_performance.tsv and people_correlations.tsv into
// `folder`, and returns the second for the terminal.
Table AddPeopleComparison(Page& page, const Dataset& dataset, const std::vector<RunSeries>& own,
                          const std::filesystem::path& folder);

}  // namespace firstsweep
