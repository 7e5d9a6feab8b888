#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace firstsweep {

// A fault that the user can mend. The message names the file, the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An impossible value in an options struct. `Settings::Check` adds the line that set `key`.
class OptionError : public InputError {
 public:
  OptionError(std::string_view key, std::string_view problem);

  [[nodiscard]] std::string_view Key() const { return {what(), key_size_}; }

 private:
  std::size_t key_size_;
};

// For `Check()` methods. `problem` continues the key's name: "must be between 0 and 1".
void RequireOption(bool holds, std::string_view key, std::string_view problem);
void RequireWithin(double value, double lowest, double highest, std::string_view key);

// The candidate with the fewest edits from `word`, ignoring letter case.
[[nodiscard]] std::optional<std::string> NearestSpelling(std::string_view word,
                                                         std::span<const std::string> candidates);

// Whether `word` is within two edits of `meant`.
[[nodiscard]] bool IsMisspelling(std::string_view word, std::string_view meant);

// "Did you mean 'x'? The choices are x, y, z."
[[nodiscard]] std::string SuggestAmong(std::string_view word,
                                       std::span<const std::string> candidates);

}  // namespace firstsweep
