#pragma once

#include <string>

#include "study/table.h"
#include "workflow/protocol.h"

namespace firstsweep {

// The trial table of observers that answer without a session: models and simulated ones.
class ObserverRows {
 public:
  // The table appears in `folder` with Commit.
  ObserverRows(const StimulusOptions& options, const std::filesystem::path& folder);

  void Add(const std::string& observer, const std::string& group, const ManifestEntry& stimulus,
           bool yes, std::optional<double> score,
           std::optional<double> response_time_s = std::nullopt);
  void Commit() { table_.Commit(Durability::kLazy); }

 private:
  const StimulusOptions& options_;
  TableWriter table_;
};

inline constexpr std::string_view kTrialsFile = "trials.tsv";

}  // namespace firstsweep
