#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "study/error.h"

namespace firstsweep {

// How one value of an enum is spelt in protocols, flags and tables.
template <typename Enum>
struct Named {
  Enum value;
  std::string_view name;
};

template <typename Enum, std::size_t kCount>
using Names = std::array<Named<Enum>, kCount>;

template <typename Enum, std::size_t kCount>
[[nodiscard]] std::vector<std::string> AllNames(const Names<Enum, kCount>& names) {
  std::vector<std::string> all;
  all.reserve(kCount);
  for (const auto& entry : names) all.emplace_back(entry.name);
  return all;
}

template <typename Enum, std::size_t kCount>
[[nodiscard]] std::string_view NameOf(const Names<Enum, kCount>& names, Enum value) {
  return std::ranges::find(names, value, &Named<Enum>::value)->name;
}

// Throws an OptionError for `key`, with the nearest spelling, when `text` is none of the names.
template <typename Enum, std::size_t kCount>
[[nodiscard]] Enum ParseName(const Names<Enum, kCount>& names, std::string_view text,
                             std::string_view key) {
  const auto found = std::ranges::find(names, text, &Named<Enum>::name);
  if (found == names.end()) {
    throw OptionError(
        key, "cannot be '" + std::string(text) + "'. " + SuggestAmong(text, AllNames(names)));
  }
  return found->value;
}

}  // namespace firstsweep
