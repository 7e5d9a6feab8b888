#include "study/condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "study/table.h"
#include "study/text.h"

namespace firstsweep {

std::string Condition::Name() const {
  if (levels.empty()) return std::string(kOnlyCondition);
  if (levels.size() == 1 && levels[0].factor == kUnnamedFactor) return levels[0].level;
  std::string name;
  for (const auto& [factor, level] : levels) {
    name += fmt::format("{}{}={}", name.empty() ? "" : ",", factor, level);
  }
  return name;
}

std::optional<std::string> Condition::Level(std::string_view factor) const {
  const auto found = std::ranges::find(levels, factor, &FactorLevel::factor);
  if (found == levels.end()) return std::nullopt;
  return found->level;
}

std::optional<double> Condition::Number(std::string_view factor) const {
  const std::optional<std::string> level = Level(factor);
  return level ? ParseNumber(*level) : std::nullopt;
}

Condition Condition::Without(std::string_view factor) const {
  Condition rest = *this;
  std::erase_if(rest.levels, [&](const FactorLevel& part) { return part.factor == factor; });
  return rest;
}

bool Condition::operator<(const Condition& other) const {
  const auto key = [](const FactorLevel& part) {
    const std::optional<double> number = ParseNumber(part.level);
    return std::tuple(std::string_view(part.factor), !number, number.value_or(0),
                      std::string_view(part.level));
  };
  return std::ranges::lexicographical_compare(levels, other.levels, {}, key, key);
}

Condition ParseCondition(std::string_view name) {
  const auto shortest = [](std::string_view text) {
    const std::string level = Trim(text);
    const std::optional<double> number = ParseNumber(level);
    return number ? FormatNumber(*number) : level;
  };
  Condition condition;
  if (name == kOnlyCondition) return condition;
  for (const std::string& part : SplitAt(name, ',')) {
    const std::size_t equals = part.find('=');
    if (equals == std::string::npos || equals == 0) {
      return {{{std::string(kUnnamedFactor), shortest(name)}}};
    }
    condition.levels.push_back({Trim(part.substr(0, equals)), shortest(part.substr(equals + 1))});
  }
  return condition;
}

std::vector<Condition> CrossFactors(std::span<const Factor> factors) {
  std::vector<Condition> conditions(1);
  for (const Factor& factor : factors) {
    std::vector<Condition> crossed;
    for (const Condition& condition : conditions) {
      for (const std::string& level : factor.levels) {
        crossed.emplace_back(condition).levels.push_back({factor.name, level});
      }
    }
    conditions = std::move(crossed);
  }
  return conditions;
}

}  // namespace firstsweep
