#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace firstsweep {

// In seconds; overrides timing.soa_ms.
inline constexpr std::string_view kSoaFactor = "soa";
// Its levels are kinds of mask; overrides mask.kind.
inline constexpr std::string_view kMaskFactor = "mask";
// The name of the one condition where there are no factors.
inline constexpr std::string_view kOnlyCondition = "all";
// The factor of a condition that is a bare level, as in other labs' tables.
inline constexpr std::string_view kUnnamedFactor = "condition";

struct Factor {
  std::string name;
  // As they appear in tables: "0.4", "pink_noise".
  std::vector<std::string> levels;
};

struct FactorLevel {
  std::string factor;
  std::string level;

  friend bool operator==(const FactorLevel&, const FactorLevel&) = default;
};

// One level of each factor, in the protocol's order.
struct Condition {
  std::vector<FactorLevel> levels;

  // "noise=0.4,soa=0.03".
  [[nodiscard]] std::string Name() const;
  // Nothing if there is no such factor.
  [[nodiscard]] std::optional<std::string> Level(std::string_view factor) const;
  [[nodiscard]] std::optional<double> Number(std::string_view factor) const;
  [[nodiscard]] Condition Without(std::string_view factor) const;

  friend bool operator==(const Condition&, const Condition&) = default;
  // Factor by factor, numbers by value and before words.
  [[nodiscard]] bool operator<(const Condition& other) const;
};

// The inverse of Name(). Numbers take their shortest form, so that 0.40 and 0.4 are one level.
[[nodiscard]] Condition ParseCondition(std::string_view name);

// Every combination of levels; the last factor changes fastest. No factors give one condition.
[[nodiscard]] std::vector<Condition> CrossFactors(std::span<const Factor> factors);

}  // namespace firstsweep
