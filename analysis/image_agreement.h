#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.h"

namespace firstsweep {

// How two groups' answers to each stimulus go together. The answer is the share of "target", or of
// correct answers where there is no target class.
struct ImageCorrelation {
  GroupPair groups;
  NameId condition = 0;
  // "all", "within classes" (each class's mean taken off), a class, or "margin against time": the
  // rank correlation of b's score, signed towards the truth, with a's correct response times.
  std::string scope;
  std::size_t stimuli = 0;
  std::optional<double> r;
  // The split-half reliability of group a, by Spearman and Brown. No model can be expected to
  // correlate above its square root.
  std::optional<double> reliability;
};

struct Disagreement {
  GroupPair groups;
  NameId stimulus = 0;
  NameId condition = 0;
  NameId truth = kNoName;
  // The shares of correct answers.
  double a = 0;
  double b = 0;
};

struct ImageAgreement {
  std::vector<ImageCorrelation> correlations;
  // For each family, its largest few.
  std::vector<Disagreement> disagreements;
};

[[nodiscard]] ImageAgreement MeasureImageAgreement(const Observations& observations,
                                                   const std::vector<Family>& families, Seed seed);

[[nodiscard]] Table CorrelationTable(const TrialTable& names, const ImageAgreement& agreement);
[[nodiscard]] Table DisagreementTable(const TrialTable& names, const ImageAgreement& agreement);

}  // namespace firstsweep
