#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace firstsweep {

// Says where another lab's table keeps what. An empty mapping reads our own tables and those of
// model-vs-human. Flags and a TOML file fill it alike.
struct TrialMapping {
  // "OURS=THEIRS". Several for `condition` are crossed. Nothing after "=" switches a column off.
  std::vector<std::string> columns;
  // A row must pass them all: "COLUMN" (not empty), "COLUMN=A,B" or "COLUMN!=A,B".
  std::vector<std::string> where;
  // "VALUE=CLASS", for values of `truth`, `response` and `correct`.
  std::vector<std::string> labels;
  // "s" or "ms".
  std::string time_unit;
  // The class that counts as "yes".
  std::string target;
  // Any response or response time means the target, and none means the other class.
  bool go_no_go = false;
  // These replace the table's own.
  std::string group;
  std::string observer;
  // For tables with no column of truth: a stimulus's class, or nothing if it is unknown.
  std::function<std::string(const std::string& stimulus)> truth_of;

  void Check() const;
  // Their columns for each of ours that is mapped.
  [[nodiscard]] std::map<std::string, std::vector<std::string>> ColumnMap() const;
};

// Adds what `file` says to what flags have set. The flags win.
[[nodiscard]] TrialMapping WithMappingFile(TrialMapping flags, const std::filesystem::path& file);

// TOML that reads back as the same mapping.
[[nodiscard]] std::string FormatTrialMapping(const TrialMapping& mapping);

}  // namespace firstsweep
