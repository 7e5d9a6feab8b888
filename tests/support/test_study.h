#pragma once

#include <string>
#include <vector>

#include "tests/support/test_support.h"
#include "workflow/protocol.h"

namespace firstsweep {

// "section.key", and its value in TOML.
using Edits = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] std::string Edited(std::string protocol, const Edits& edits);

// faces/ and clutter/, with 60 generated pictures each; made once.
[[nodiscard]] const std::filesystem::path& GeneratedFolder();

// A study with its stimuli, from a shipped protocol made small and quick.
class TestStudy {
 public:
  explicit TestStudy(const Edits& edits = {}, const std::string& protocol = "rajaei2012");

  [[nodiscard]] std::filesystem::path Root() const { return folder_ / "study"; }
  // For files of the test's own.
  [[nodiscard]] const TempFolder& Beside() const { return folder_; }
  [[nodiscard]] Study Open() const { return OpenStudy(Root()); }
  void Edit(const Edits& edits) const;

 private:
  TempFolder folder_;
};

// All values of a column.
[[nodiscard]] std::vector<std::string> ColumnOf(const Table& table, std::string_view column);
// The number in the first row that has all these values.
[[nodiscard]] double Lookup(const Table& table, const Edits& where, std::string_view column);

}  // namespace firstsweep
