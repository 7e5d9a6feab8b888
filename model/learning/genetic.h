#pragma once

#include <optional>
#include <vector>

#include "model/classifier.h"
#include "study/names.h"
#include "study/seed.h"

namespace firstsweep {

// Ghodrati et al. do not say how they came to a given number k of features.
enum class GeneticBudget {
  kCapped,  // The pool stays large, and no chromosome holds more than k of it.
  kHalf,    // The pool has 2k patches, of which a free search keeps about half.
};

inline constexpr Names<GeneticBudget, 2> kGeneticBudgetNames = {
    {{GeneticBudget::kCapped, "capped"}, {GeneticBudget::kHalf, "half"}}};

struct GeneticOptions {
  GeneticBudget budget = GeneticBudget::kCapped;
  int population = 20;
  // The best chromosomes, which pass to the next generation as they are.
  int elites = 2;
  // The chance that a bit flips; one over the pool's size if unset.
  std::optional<double> mutation;
  int generations = 100;
  // Stop after this many generations with no gain in fitness.
  int patience = 25;

  void Check() const;
};

// A bit for each column of the pool.
using Chromosome = std::vector<bool>;

struct Evolution {
  // Both have the fittest chromosome first.
  std::vector<Chromosome> first_population;
  std::vector<Chromosome> last_population;
};

[[nodiscard]] std::vector<int> SelectedColumns(const Chromosome& chromosome);

// An SVM is fitted to one set, and judged on the other.
struct FitnessFold {
  LabelledFeatures fit;
  LabelledFeatures evaluation;
};

// Selects columns by rank selection and uniform crossover (Ghodrati et al. 2012). Fitness is the
// mean equilibrium accuracy over `folds`. Ties go to the higher AUC, and then to the smaller
// subset. `features` matters only to the budget kCapped.
[[nodiscard]] Evolution Evolve(std::span<const FitnessFold> folds, const GeneticOptions& options,
                               std::optional<int> features, double svm_cost, Seed seed);

}  // namespace firstsweep
