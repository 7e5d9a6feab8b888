#include "analysis/trials/trial_mapping.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/settings.h"
#include "study/text.h"

namespace firstsweep {

void TrialMapping::Check() const {
  static const std::vector<std::string> kOurs = {
      "observer", "group",   "stimulus", "image",        "condition",  "truth",
      "response", "correct", "score",    "phase",        "confidence", "stim_sha256",
      "outcome",  "timing",  "target",   "response_time"};
  for (const std::string& column : columns) {
    const std::string ours = Trim(column.substr(0, column.find('=')));
    RequireOption(
        column.find('=') != std::string::npos && std::ranges::count(kOurs, ours) > 0, "columns",
        fmt::format("cannot hold '{}': write OURS=THEIRS. {}", column, SuggestAmong(ours, kOurs)));
  }
  for (const std::string& label : labels) {
    RequireOption(label.find('=') != std::string::npos, "labels",
                  fmt::format("cannot hold '{}': write VALUE=CLASS.", label));
  }
  RequireOption(time_unit.empty() || time_unit == "s" || time_unit == "ms", "time_unit",
                "must be s or ms");
}

std::map<std::string, std::vector<std::string>> TrialMapping::ColumnMap() const {
  std::map<std::string, std::vector<std::string>> map;
  for (const std::string& column : columns) {
    const std::size_t equals = column.find('=');
    std::vector<std::string>& theirs = map[Trim(column.substr(0, equals))];
    if (equals + 1 < column.size()) theirs.push_back(Trim(column.substr(equals + 1)));
  }
  return map;
}

TrialMapping WithMappingFile(TrialMapping flags, const std::filesystem::path& file) {
  if (file.empty()) return flags;
  const Settings settings = Settings::Load(file);
  const auto add_list = [&](std::string_view key, std::vector<std::string>& list) {
    std::vector<std::string> more;
    settings.Read(key, more);
    list.insert(list.end(), more.begin(), more.end());
  };
  const auto add_value = [&]<typename Value>(std::string_view key, Value& value) {
    if (settings.Has(key) && value == Value()) settings.Read(key, value);
  };
  add_list("columns", flags.columns);
  add_list("where", flags.where);
  add_list("labels", flags.labels);
  add_value("time_unit", flags.time_unit);
  add_value("target", flags.target);
  add_value("go_no_go", flags.go_no_go);
  add_value("group", flags.group);
  add_value("observer", flags.observer);
  settings.RejectUnknownKeys();
  settings.Check(flags);
  return flags;
}

std::string FormatTrialMapping(const TrialMapping& mapping) {
  const auto list = [](std::vector<std::string> items) {
    std::ranges::transform(items, items.begin(), TomlString);
    return fmt::format("[{}]", fmt::join(items, ", "));
  };
  return fmt::format(
      "columns = {}\nwhere = {}\nlabels = {}\ntime_unit = {}\ntarget = {}\ngo_no_go = {}\ngroup = "
      "{}\n"
      "observer = {}\n",
      list(mapping.columns), list(mapping.where), list(mapping.labels),
      TomlString(mapping.time_unit), TomlString(mapping.target), mapping.go_no_go,
      TomlString(mapping.group), TomlString(mapping.observer));
}

}  // namespace firstsweep
