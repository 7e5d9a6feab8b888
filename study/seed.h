#pragma once

#include <cstdint>
#include <random>
#include <string_view>
#include <utility>

namespace firstsweep {

// Names one random stream. Derive a stream for each purpose and item, so that results depend on
// neither thread count nor the order of the work: `seed.Derive("mask").Derive(trial)`.
struct Seed {
  std::uint64_t value = 1;

  [[nodiscard]] Seed Derive(std::string_view purpose) const;
  [[nodiscard]] Seed Derive(std::uint64_t item) const;

  friend bool operator==(Seed, Seed) = default;
};

// Gives the same numbers with every standard library, which `std::*_distribution` does not.
class Random {
 public:
  explicit Random(Seed seed) : engine_(seed.value) {}

  [[nodiscard]] std::uint64_t Bits() { return engine_(); }
  // In [0, 1).
  [[nodiscard]] double Uniform();
  // In 0..count-1. `count` is positive.
  [[nodiscard]] std::size_t Below(std::size_t count);
  // Mean 0, SD 1.
  [[nodiscard]] double Normal();

  template <typename Items>
  void Shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[Below(left)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace firstsweep
