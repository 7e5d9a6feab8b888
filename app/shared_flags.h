#pragma once

#include "analysis/trials/trial_mapping.h"
#include "app/command.h"
#include "workflow/replication/runs.h"
#include "workflow/tools/learn.h"

namespace firstsweep {

struct MappingFlags {
  TrialMapping mapping;
  std::filesystem::path file;

  [[nodiscard]] TrialMapping Read() const { return WithMappingFile(mapping, file); }
};

void AddMappingFlags(CLI::App& command, MappingFlags& flags);
void AddLearningFlags(CLI::App& command, LearningRequest& request);
void AddShardFlag(CLI::App& command, std::optional<Shard>& shard);

}  // namespace firstsweep
