#include "stimuli/condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "study/error.h"
#include "study/table.h"

namespace firstsweep {
namespace {

constexpr std::string_view kOnlyCondition = "all";

}  // namespace

std::string FormatLevel(double value) { return fmt::format("{}", value == 0 ? 0.0 : value); }

std::string Condition::Name() const {
  if (levels.empty()) return std::string(kOnlyCondition);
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

Condition Condition::With(std::string_view factor, double level) const {
  Condition changed = *this;
  const auto found = std::ranges::find(changed.levels, factor, &FactorLevel::factor);
  if (found == changed.levels.end()) {
    changed.levels.push_back({std::string(factor), FormatLevel(level)});
  } else {
    found->level = FormatLevel(level);
  }
  return changed;
}

Condition ParseCondition(std::string_view name) {
  Condition condition;
  if (name == kOnlyCondition) return condition;
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find(',', start), name.size());
    const std::string_view part = name.substr(start, end - start);
    const std::size_t equals = part.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(
          fmt::format("'{}' is no condition; one looks like noise=0.4,soa=0.03", name));
    }
    condition.levels.push_back(
        {std::string(part.substr(0, equals)), std::string(part.substr(equals + 1))});
    start = end + 1;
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
