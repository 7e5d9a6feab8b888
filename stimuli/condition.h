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

struct Factor {
  std::string name;
  // As they appear in tables: "0.4", "pink_noise".
  std::vector<std::string> levels;
};

// The shortest text that reads back as `value`.
[[nodiscard]] std::string FormatLevel(double value);

struct FactorLevel {
  std::string factor;
  std::string level;

  friend bool operator==(const FactorLevel&, const FactorLevel&) = default;
};

// One level of each factor, in the protocol's order.
struct Condition {
  std::vector<FactorLevel> levels;

  // "noise=0.4,soa=0.03", or "all" where there are no factors.
  [[nodiscard]] std::string Name() const;
  // Nothing if there is no such factor.
  [[nodiscard]] std::optional<std::string> Level(std::string_view factor) const;
  [[nodiscard]] std::optional<double> Number(std::string_view factor) const;
  // A copy with `factor` at any level, listed in the protocol or not.
  [[nodiscard]] Condition With(std::string_view factor, double level) const;

  friend bool operator==(const Condition&, const Condition&) = default;
};

// The inverse of Name().
[[nodiscard]] Condition ParseCondition(std::string_view name);

// Every combination of levels; the last factor changes fastest. No factors give one condition.
[[nodiscard]] std::vector<Condition> CrossFactors(std::span<const Factor> factors);

}  // namespace firstsweep
