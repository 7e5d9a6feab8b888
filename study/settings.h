#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "study/error.h"
#include "study/names.h"

namespace firstsweep {

// A view of one table in a TOML file. All views of a file share the record of which keys were
// asked for, which is how unknown keys are found. Errors name the file and the line.
class Settings {
 public:
  [[nodiscard]] static Settings Load(const std::filesystem::path& file);
  [[nodiscard]] static Settings Parse(std::string_view toml, std::string_view source = "settings");

  // `[key]`; an empty view when it is absent.
  [[nodiscard]] Settings Section(std::string_view key) const;
  // Each `[[key]]`.
  [[nodiscard]] std::vector<Settings> Sections(std::string_view key) const;
  // In the file's order, for tables whose keys the user chooses.
  [[nodiscard]] std::vector<std::string> Keys() const;

  [[nodiscard]] bool Has(std::string_view key) const;
  // Whether the value is text, or a list that starts with text.
  [[nodiscard]] bool IsText(std::string_view key) const;

  // Each leaves `value` alone when the key is absent. A lone value serves as a list of one.
  void Read(std::string_view key, bool& value) const;
  void Read(std::string_view key, int& value) const;
  void Read(std::string_view key, std::uint64_t& value) const;
  void Read(std::string_view key, double& value) const;
  void Read(std::string_view key, std::string& value) const;
  void Read(std::string_view key, std::vector<int>& value) const;
  void Read(std::string_view key, std::vector<double>& value) const;
  void Read(std::string_view key, std::vector<std::string>& value) const;

  template <typename Value>
  void Read(std::string_view key, std::optional<Value>& value) const {
    if (Has(key)) Read(key, value.emplace());
  }

  template <typename Enum, std::size_t kCount>
  void Read(std::string_view key, Enum& value, const Names<Enum, kCount>& names) const {
    if (!Has(key)) return;
    try {
      value = ParseName(names, Require<std::string>(key), key);
    } catch (const OptionError& error) {
      Rethrow(error);
    }
  }

  template <typename Value>
  [[nodiscard]] Value Require(std::string_view key) const {
    if (!Has(key)) FailMissing(key);
    Value value{};
    Read(key, value);
    return value;
  }

  // Runs `options.Check()` and gives its OptionError a line. The key may be dotted: "mask.kind".
  template <typename Options>
  void Check(const Options& options) const {
    try {
      options.Check();
    } catch (const OptionError& error) {
      Rethrow(error);
    }
  }

  // Throws "FILE, line N: KEY PROBLEM".
  [[noreturn]] void Fail(std::string_view key, std::string_view problem) const;

  // Throws for the first key below this table that no reader asked for, with the nearest spelling.
  void RejectUnknownKeys() const;

  // The file's text with this table's `key` set to `value`, which is TOML. Comments stay. The table
  // is a section of the top level, which is added if need be.
  [[nodiscard]] std::string TextWith(std::string_view key, std::string_view value) const;

  // This table's values with sorted keys and no comments: equal text means equal settings.
  [[nodiscard]] std::string Canonical() const;
  // The same for one of its keys; empty if that is absent.
  [[nodiscard]] std::string Canonical(std::string_view key) const;
  // The file's text, less its comments.
  [[nodiscard]] std::string WithoutComments() const;

 private:
  struct View;
  explicit Settings(std::shared_ptr<const View> view) : view_(std::move(view)) {}
  [[noreturn]] void Rethrow(const OptionError& error) const;
  [[noreturn]] void FailMissing(std::string_view key) const;

  std::shared_ptr<const View> view_;
};

// `text` as a TOML value, with its quotes.
[[nodiscard]] std::string TomlString(const std::string& text);

}  // namespace firstsweep
