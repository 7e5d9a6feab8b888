#pragma once

#include <filesystem>

#include "analysis/comparison.h"
#include "analysis/consistency.h"
#include "analysis/curves.h"
#include "analysis/image_agreement.h"
#include "analysis/performance.h"
#include "study/progress.h"

namespace firstsweep {

// Everything that is computed from a table of trials, which must outlive it.
struct Analysis {
  Analysis(const TrialTable& table, AnalysisOptions chosen, const Progress& progress = {});

  // performance.tsv and the other tables.
  void WriteTables(const std::filesystem::path& folder) const;
  [[nodiscard]] Table ExclusionTable() const;

  const TrialTable& names;
  AnalysisOptions options;
  Observations observations;
  std::vector<GroupPerformance> performance;
  std::vector<Family> families;
  std::vector<Consistency> consistency;
  ImageAgreement images;
  std::vector<Curve> curves;
};

}  // namespace firstsweep
