#pragma once

#include "model/example.h"
#include "model/hmax/c2.h"
#include "study/names.h"
#include "study/progress.h"
#include "study/seed.h"

namespace firstsweep {

// Two readings of "k features".
enum class ArtBudget {
  kRanked,     // Ours: the pool grows freely, and the k that resonated most are kept.
  kVigilance,  // The paper's: vigilance is set so that the whole pool comes out at k.
};

inline constexpr Names<ArtBudget, 2> kArtBudgetNames = {
    {{ArtBudget::kRanked, "ranked"}, {ArtBudget::kVigilance, "vigilance"}}};

struct ArtOptions {
  // Match that a prototype needs to resonate, in (0, 1]. Higher makes more prototypes.
  double vigilance = 0.8;
  // How many prototypes of each size must resonate with an image.
  int best_matches = 3;
  ArtBudget budget = ArtBudget::kRanked;

  void Check() const;
};

// Learns S2 prototypes in one pass (Rajaei et al. 2012). Stored prototypes never change.
class ArtPool {
 public:
  ArtPool(ArtOptions options, HmaxOptions hmax, Seed seed, const PrototypeSet& learned = {});

  // The order of the images matters.
  void Learn(const Example& target);

  // In the order of their making. Their counts are in Ranked().
  [[nodiscard]] const PrototypeSet& Prototypes() const { return layer_.Prototypes(); }
  // Each size's by falling count, the sizes in turn from the largest.
  [[nodiscard]] PrototypeSet Ranked() const;

 private:
  ArtOptions options_;
  HmaxOptions hmax_;
  Seed seed_;
  C2Layer layer_;
  std::vector<int> counts_;
};

// The ranked pool. `features` matters only to the budget kVigilance; cut the list for the other.
[[nodiscard]] PrototypeSet LearnByResonance(const Examples& targets, const ArtOptions& options,
                                            std::optional<int> features, const HmaxOptions& hmax,
                                            Seed seed, const Progress& progress = {});

}  // namespace firstsweep
