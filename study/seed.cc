#include "study/seed.h"

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace firstsweep {

// The output function of SplitMix64 (Steele, Lea and Flood 2014), applied to the parent and again
// to its sum with the item, so that neighbouring seeds share no children.
Seed Seed::Derive(std::uint64_t item) const {
  const auto mix = [](std::uint64_t bits) {
    bits += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  };
  return {mix(mix(value) + item)};
}

Seed Seed::Derive(std::string_view purpose) const {
  Seed derived = Derive(~std::uint64_t{purpose.size()});
  for (const unsigned char letter : purpose) derived = derived.Derive(std::uint64_t{letter});
  return derived;
}

double Random::Uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

std::size_t Random::Below(std::size_t count) {
  return boost::random::uniform_int_distribution<std::uint64_t>(0, count - 1)(engine_);
}

double Random::Normal() { return boost::random::normal_distribution<double>()(engine_); }

}  // namespace firstsweep
