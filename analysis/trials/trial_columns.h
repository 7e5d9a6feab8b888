#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/trials/trial_mapping.h"
#include "study/table.h"

namespace firstsweep {

// Where one table keeps each part of a trial.
struct TrialColumns {
  using Column = std::optional<std::size_t>;

  TrialColumns(const Table& table, const TrialMapping& mapping);

  bool model_vs_human = false;
  // From a column, or from the mapping's `truth_of`.
  bool knows_truth = false;
  Column observer, group, stimulus, image, hash, truth, response, correct, target;
  Column response_time, score, confidence, phase, outcome, timing;
  std::vector<std::size_t> condition;
  // Of the image, the SOA and the mask.
  std::array<Column, 3> planned, measured;
};

class RowFilter {
 public:
  // As TrialMapping::where.
  RowFilter(const Table& table, const std::vector<std::string>& where);

  [[nodiscard]] bool Keeps(const Table& table, std::size_t row) const;

 private:
  struct Filter {
    std::size_t column = 0;
    std::vector<std::string> values;
    bool negated = false;
  };
  std::vector<Filter> filters_;
};

// Equal for values that differ only in letter case, or as 1 and 1.0 do.
[[nodiscard]] std::string ValueKey(std::string_view text);

}  // namespace firstsweep
