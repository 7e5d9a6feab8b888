#include "model/learning/genetic.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "analysis/statistics/roc.h"
#include "study/error.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

struct Individual {
  Chromosome genes;
  // Summed over the folds.
  double accuracy = 0;
  double auc = 0;
  std::size_t size = 0;
  // For each fold. Inherited from a parent, then its own: it shortens the SVM's fit.
  std::vector<std::vector<int>> near_margin;
};

using Population = std::vector<Individual>;

class FitnessJudge {
 public:
  FitnessJudge(std::span<const FitnessFold> folds, double svm_cost)
      : folds_(folds), svm_cost_(svm_cost) {}

  // Fills in each fitness and puts the fittest first.
  void Rank(Population& population) {
    ParallelFor(population.size(), [&](std::size_t i) {
      const auto found = judged_.find(population[i].genes);
      population[i] = found == judged_.end() ? Judged(population[i]) : found->second;
    });
    for (const Individual& individual : population) judged_.emplace(individual.genes, individual);
    std::ranges::stable_sort(population, {}, [](const Individual& individual) {
      // Accuracies tie often, and size alone would then shed features that still help.
      return std::tuple(-individual.accuracy, -individual.auc, individual.size);
    });
  }

 private:
  [[nodiscard]] Individual Judged(const Individual& individual) const {
    const std::vector<int> columns = SelectedColumns(individual.genes);
    Individual judged{individual.genes, 0, 0, columns.size(), individual.near_margin};
    judged.near_margin.resize(folds_.size());
    for (std::size_t i = 0; i < folds_.size(); ++i) {
      SvmFit svm = FitLinearSvm(folds_[i].fit.Columns(columns), svm_cost_, judged.near_margin[i]);
      const Roc roc =
          MeasureRoc(svm.classifier.Scores(folds_[i].evaluation.Columns(columns))).value();
      judged.accuracy += roc.equal_error_accuracy;
      judged.auc += roc.auc;
      judged.near_margin[i] = std::move(svm.near_margin);
    }
    // Equal values must tie, whatever rounding has left in them.
    for (double* value : {&judged.accuracy, &judged.auc}) *value = std::round(*value * 1e9) / 1e9;
    return judged;
  }

  std::span<const FitnessFold> folds_;
  double svm_cost_;
  std::unordered_map<Chromosome, Individual> judged_;
};

Individual RandomIndividual(int length, int cap, Random& random) {
  std::vector<char> bits(length);
  std::fill_n(bits.begin(), std::min(cap, (length + 1) / 2), 1);
  random.Shuffle(bits);
  Individual individual;
  individual.genes.assign(bits.begin(), bits.end());
  return individual;
}

// Linear ranking: of n individuals, the fittest has n tickets and the least fit has one.
const Individual& DrawByRank(const Population& ranked, Random& random) {
  std::size_t tickets = ranked.size();
  std::size_t drawn = random.Below(tickets * (tickets + 1) / 2);
  while (drawn >= tickets) drawn -= tickets--;
  return ranked[ranked.size() - tickets];
}

Individual Breed(const Population& ranked, double mutation, int cap, Random& random) {
  Individual child = DrawByRank(ranked, random);
  const Individual& mate = DrawByRank(ranked, random);
  for (std::size_t gene = 0; gene < child.genes.size(); ++gene) {
    if ((random.Bits() & 1U) != 0) child.genes[gene] = mate.genes[gene];
    if (random.Uniform() < mutation) child.genes[gene].flip();
  }
  std::vector<int> columns = SelectedColumns(child.genes);
  if (columns.empty()) child.genes[random.Below(child.genes.size())] = true;
  if (std::ssize(columns) > cap) {
    random.Shuffle(columns);
    for (const int column : std::span(columns).subspan(cap)) child.genes[column] = false;
  }
  return child;
}

std::vector<Chromosome> GenesOf(const Population& population) {
  std::vector<Chromosome> genes;
  for (const Individual& individual : population) genes.push_back(individual.genes);
  return genes;
}

}  // namespace

void GeneticOptions::Check() const {
  RequireOption(population >= 2 && population <= 10'000, "population",
                "must be between 2 and 10000");
  RequireOption(elites >= 1 && elites < population, "elites",
                "must be at least 1 and less than the population");
  RequireOption(!mutation || (*mutation >= 0 && *mutation <= 1), "mutation",
                "must be between 0 and 1");
  RequireOption(generations >= 1 && generations <= 10'000, "generations",
                "must be between 1 and 10000");
  RequireOption(patience >= 1, "patience", "must be at least 1");
}

std::vector<int> SelectedColumns(const Chromosome& chromosome) {
  std::vector<int> columns;
  for (std::size_t gene = 0; gene < chromosome.size(); ++gene) {
    if (chromosome[gene]) columns.push_back(static_cast<int>(gene));
  }
  return columns;
}

Evolution Evolve(std::span<const FitnessFold> folds, const GeneticOptions& options,
                 std::optional<int> features, double svm_cost, Seed seed) {
  const int length = folds[0].fit.rows.cols;
  const int cap = options.budget == GeneticBudget::kCapped ? features.value_or(length) : length;
  const double mutation = options.mutation.value_or(1.0 / length);
  Random random(seed);
  FitnessJudge judge(folds, svm_cost);

  Population population(options.population);
  for (Individual& individual : population) individual = RandomIndividual(length, cap, random);
  judge.Rank(population);

  Evolution evolution;
  evolution.first_population = GenesOf(population);
  for (int age = 0, idle = 0; age < options.generations && idle < options.patience; ++age) {
    Population next(population.begin(), population.begin() + options.elites);
    while (next.size() < population.size()) {
      next.push_back(Breed(population, mutation, cap, random));
    }
    judge.Rank(next);
    idle = next.front().accuracy > population.front().accuracy ? 0 : idle + 1;
    population = std::move(next);
  }
  evolution.last_population = GenesOf(population);

  return evolution;
}

}  // namespace firstsweep
