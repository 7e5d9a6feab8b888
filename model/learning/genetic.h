#pragma once

#include <optional>
#include <vector>

#include "model/classifier.h"
#include "study/seed.h"

namespace firstsweep {

struct GeneticOptions {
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
  // The winner's accuracy on the images that chose it, which flatters it.
  double fitness = 0;
  int generations = 0;
};

[[nodiscard]] std::vector<int> SelectedColumns(const Chromosome& chromosome);

// Selects columns by rank selection and uniform crossover (Ghodrati et al. 2012). Fitness is the
// equilibrium accuracy on `evaluation` of an SVM fitted to `fit`; ties go to the smaller subset.
[[nodiscard]] Evolution Evolve(const LabelledFeatures& fit, const LabelledFeatures& evaluation,
                               const GeneticOptions& options, double svm_cost, Seed seed);

}  // namespace firstsweep
