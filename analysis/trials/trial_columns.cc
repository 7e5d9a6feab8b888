#include "analysis/trials/trial_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/error.h"
#include "study/text.h"

namespace firstsweep {

std::string ValueKey(std::string_view text) {
  const std::optional<double> number = ParseNumber(text);
  return number ? FormatNumber(*number) : LowerCase(std::string(text));
}

TrialColumns::TrialColumns(const Table& table, const TrialMapping& mapping)
    : model_vs_human(table.FindColumn("object_response") && table.FindColumn("category")) {
  const auto mapped = mapping.ColumnMap();
  const auto find = [&](const std::string& ours,
                        std::string_view in_model_vs_human = "") -> Column {
    if (const auto found = mapped.find(ours); found != mapped.end()) {
      return found->second.empty() ? Column() : table.Column(found->second[0]);
    }
    const Column own = table.FindColumn(ours);
    return own || !model_vs_human || in_model_vs_human.empty()
               ? own
               : table.FindColumn(in_model_vs_human);
  };
  observer = find("observer", "subj");
  group = find("group");
  stimulus = find("stimulus", "imagename");
  if (!stimulus && !mapped.contains("stimulus")) stimulus = table.FindColumn("stim_file");
  image = find("image");
  hash = find("stim_sha256");
  truth = find("truth", "category");
  knows_truth = truth || (mapping.truth_of && (stimulus || image));
  response = knows_truth && (!mapped.contains("correct") || mapped.contains("response"))
                 ? find("response", "object_response")
                 : Column();
  correct = response || mapping.go_no_go ? Column() : find("correct");
  response_time = find("response_time", "rt");
  score = find("score");
  confidence = find("confidence");
  phase = find("phase");
  outcome = find("outcome");
  timing = find("timing");
  // Other programs have a `target` too, which changes from trial to trial.
  target = mapped.contains("target") || (hash && outcome) ? find("target") : Column();
  if (mapped.contains("condition")) {
    for (const std::string& name : mapped.at("condition")) condition.push_back(table.Column(name));
  } else if (const Column column = find("condition", "difficulty")) {
    condition = {*column};
  }
  constexpr std::array<const char*, 3> kDurationColumns = {"duration", "soa", "mask_duration"};
  for (std::size_t i = 0; i < planned.size(); ++i) {
    planned[i] = table.FindColumn(std::string("planned_") + kDurationColumns[i]);
    if (planned[i]) measured[i] = table.FindColumn(kDurationColumns[i]);
  }
  if (!(response || correct || (knows_truth && mapping.go_no_go && response_time))) {
    throw InputError(
        fmt::format("{}: needs the columns truth and response, or a column correct. Say which they "
                    "are, as in --column truth=category --column response=answer. It has: {:.400}.",
                    table.Source(), fmt::format("{}", fmt::join(table.Columns(), ", "))));
  }
}

RowFilter::RowFilter(const Table& table, const std::vector<std::string>& where) {
  for (const std::string& text : where) {
    const std::size_t equals = text.find('=');
    const bool negated = equals != std::string::npos && equals > 0 && text[equals - 1] == '!';
    Filter& filter = filters_.emplace_back(
        Filter{table.Column(Trim(text.substr(0, negated ? equals - 1 : equals))), {}, negated});
    if (equals == std::string::npos) continue;
    for (const std::string& value : SplitAt(text.substr(equals + 1), ',')) {
      filter.values.push_back(ValueKey(Trim(value)));
    }
  }
}

bool RowFilter::Keeps(const Table& table, std::size_t row) const {
  return std::ranges::all_of(filters_, [&](const Filter& filter) {
    if (filter.values.empty()) return !table.IsMissing(row, filter.column);
    return filter.negated ==
           (std::ranges::count(filter.values, ValueKey(table.Text(row, filter.column))) == 0);
  });
}

}  // namespace firstsweep
