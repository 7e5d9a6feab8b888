#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "analysis/trials/trials.h"
#include "study/provenance.h"
#include "workflow/protocol.h"

namespace firstsweep {

// The tables of all a study's observers. A model that is stale is an InputError.
[[nodiscard]] std::vector<std::filesystem::path> StudyTrialFiles(const Study& study,
                                                                 bool with_pilots);
[[nodiscard]] TrialTable ReadStudyTrials(const Study& study, bool with_pilots,
                                         const Progress& progress);

// Records the hash of each file, by its path from `root`.
[[nodiscard]] Provenance ProvenanceOfTrials(const std::vector<std::filesystem::path>& files,
                                            const std::filesystem::path& root, Seed seed,
                                            const Invocation& invocation);

// Where each stimulus of the study is listed, those of adaptive runs among them.
class StimulusIndex {
 public:
  explicit StimulusIndex(const Study& study);

  // An InputError if an observer saw other pixels under the name of one of these.
  void RequireSameHashes(const TrialTable& trials) const;
  // Empty for one whose file is not here, as in an exported copy.
  [[nodiscard]] std::string Png(const std::string& stimulus) const;

 private:
  std::filesystem::path root_;
  std::vector<Manifest> manifests_;
  std::map<std::string_view, std::pair<const Manifest*, const ManifestEntry*>> places_;
};

}  // namespace firstsweep
