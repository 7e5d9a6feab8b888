#include "study/table_views.h"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>

namespace firstsweep {
namespace {

std::size_t LetterCount(std::string_view utf8) {
  return icu::UnicodeString::fromUTF8(utf8).countChar32();
}

std::string ReadableNumber(std::string_view text, bool is_p) {
  const std::optional<double> number = ParseNumber(text);
  if (!number || text.find_first_of(".e") == std::string_view::npos) return std::string(text);
  if (is_p && *number < 0.001) return fmt::format("{:.1e}", *number);
  return Rounded(number, std::abs(*number) < 0.01 && !is_p ? 4 : (std::abs(*number) < 10 ? 3 : 1));
}

}  // namespace

Table SelectColumns(const Table& table, const std::vector<std::string>& columns) {
  Table chosen(columns);
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    std::vector<Cell> cells;
    cells.reserve(columns.size());
    for (const std::string& column : columns) cells.emplace_back(table.Text(row, column));
    chosen.AddRow(cells);
  }
  return chosen;
}

Table Readable(const Table& table) {
  std::vector<std::string> columns = table.Columns();
  std::erase_if(columns, [&](const std::string& name) {
    std::size_t row = 0;
    while (row < table.RowCount() && table.IsMissing(row, table.Column(name))) ++row;
    return row == table.RowCount();
  });
  Table readable(columns);
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    std::vector<Cell> cells;
    for (const std::string& name : columns) {
      const std::string_view text = table.Text(row, name);
      const bool is_name = name == "condition" || name == "observer" || name == "stimulus";
      cells.emplace_back(is_name ? std::string(text)
                                 : ReadableNumber(text, name == "p" || name.starts_with("p_")));
    }
    readable.AddRow(cells);
  }
  return readable;
}

std::string FormatAligned(const Table& table) {
  const auto cell = [&](std::size_t row, std::size_t column) {
    return row == 0 ? std::string_view(table.Columns()[column]) : table.Text(row - 1, column);
  };
  std::vector<std::string> lines(table.RowCount() + 1);
  for (std::size_t column = 0; column < table.Columns().size(); ++column) {
    std::size_t width = 0;
    for (std::size_t row = 0; row < lines.size(); ++row) {
      width = std::max(width, LetterCount(cell(row, column)));
    }
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row] += cell(row, column);
      if (column + 1 == table.Columns().size()) continue;
      lines[row].append(width + 2 - LetterCount(cell(row, column)), ' ');
    }
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace firstsweep
