#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/hmax/c1.h"
#include "model/hmax/prototype.h"

namespace firstsweep {

// Where a prototype fits an image best.
struct Match {
  // The summed squared difference, plus 1e-10.
  float distance = 0;
  // Counted from 0.
  int band = 0;
  // The cell under the patch's top left corner, which may hang over the band's edge.
  int row = 0;
  int column = 0;
};

// S2 and C2: each prototype's smallest squared distance, over all cells of all bands. The results
// are within 1e-4 + 1e-5 C2 of exact arithmetic, and in the order in which prototypes were added.
// The const methods may run on several threads at once.
class C2Layer {
 public:
  explicit C2Layer(std::span<const Prototype> prototypes = {});
  ~C2Layer();
  C2Layer(C2Layer&& other) noexcept;
  C2Layer& operator=(C2Layer&& other) noexcept;

  // Costs no more than preparing these few.
  void Add(std::span<const Prototype> prototypes);
  [[nodiscard]] const PrototypeSet& Prototypes() const { return prototypes_; }

  // With `tuning_sigma`, as HmaxOptions describes it.
  [[nodiscard]] std::vector<float> Compute(const C1Pyramid& c1,
                                           std::optional<double> tuning_sigma = {}) const;
  [[nodiscard]] std::vector<Match> Locate(const C1Pyramid& c1) const;

 private:
  struct SameSize;
  [[nodiscard]] std::vector<Match> Search(const C1Pyramid& c1, bool locate) const;

  PrototypeSet prototypes_;
  std::vector<SameSize> sizes_;
};

// Keeps the kernels to AVX2, to time what most machines have. Call it before any other work.
void HoldToAvx2();

// The C2 value of a distance.
[[nodiscard]] float Tuned(float distance, const Prototype& prototype, std::optional<double> sigma);

}  // namespace firstsweep
