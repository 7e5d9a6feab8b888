#include "study/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace firstsweep {
namespace {

constexpr std::size_t kMaxComparedLetters = 100;
constexpr std::size_t kMaxListedChoices = 20;

// Levenshtein's distance.
std::size_t EditDistance(std::string_view a, std::string_view b) {
  a = a.substr(0, kMaxComparedLetters);
  b = b.substr(0, kMaxComparedLetters);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

}  // namespace

OptionError::OptionError(std::string_view key, std::string_view problem)
    : InputError(fmt::format("{} {}", key, problem)), key_size_(key.size()) {}

void RequireOption(bool holds, std::string_view key, std::string_view problem) {
  if (!holds) throw OptionError(key, problem);
}

void RequireWithin(double value, double lowest, double highest, std::string_view key) {
  RequireOption(value >= lowest && value <= highest, key,
                fmt::format("must be from {} to {}, and is {}", lowest, highest, value));
}

std::optional<std::string> NearestSpelling(std::string_view word,
                                           std::span<const std::string> candidates) {
  if (candidates.empty()) return std::nullopt;
  return *std::ranges::min_element(
      candidates, {}, [&](const std::string& candidate) { return EditDistance(word, candidate); });
}

bool IsMisspelling(std::string_view word, std::string_view meant) {
  return EditDistance(word, meant) <= 2;
}

std::string SuggestAmong(std::string_view word, std::span<const std::string> candidates) {
  const auto nearest = NearestSpelling(word, candidates);
  if (!nearest) return "There is nothing to choose from.";
  const auto listed = candidates.first(std::min(candidates.size(), kMaxListedChoices));
  return fmt::format("Did you mean '{}'? The choices are {}{}.", *nearest, fmt::join(listed, ", "),
                     listed.size() < candidates.size() ? " and more" : "");
}

}  // namespace firstsweep
