#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/files.h"

namespace firstsweep {

inline constexpr std::string_view kMissing = "n/a";

// One value on its way into a table. Empty optionals and non-finite numbers become `n/a`;
// doubles keep every digit, and bools are 1 and 0.
class Cell {
 public:
  Cell(std::string text) : text_(std::move(text)) {}
  Cell(std::string_view text) : text_(text) {}
  Cell(const char* text) : text_(text) {}
  Cell(double number);
  Cell(float number);
  Cell(std::nullopt_t /*missing*/) : text_(kMissing) {}
  template <std::integral Whole>
  Cell(Whole number) : text_(std::to_string(number)) {}
  template <typename Value>
  Cell(const std::optional<Value>& value) : Cell(value ? Cell(*value) : Cell(std::nullopt)) {}

  [[nodiscard]] const std::string& Text() const { return text_; }

 private:
  std::string text_;
};

// Named columns of text. A table read from a file remembers its lines, for error messages.
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<std::string> columns, std::string source = "table");

  [[nodiscard]] const std::vector<std::string>& Columns() const { return columns_; }
  [[nodiscard]] std::size_t RowCount() const { return lines_.size(); }
  // The file that it was read from.
  [[nodiscard]] const std::string& Source() const { return source_; }

  // The exact name wins; failing that, the only one that differs in letter case, or has spaces for
  // underscores.
  [[nodiscard]] std::optional<std::size_t> FindColumn(std::string_view name) const;
  // Throws an InputError with the nearest spelling.
  [[nodiscard]] std::size_t Column(std::string_view name) const;

  // Valid until the next AddRow.
  [[nodiscard]] std::string_view Text(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::string_view Text(std::size_t row, std::string_view column) const;
  [[nodiscard]] bool IsMissing(std::size_t row, std::size_t column) const;
  // Empty for a missing value or column.
  [[nodiscard]] std::string TextOrEmpty(std::size_t row, std::optional<std::size_t> column) const;
  // Nothing for a missing value; an InputError for text that is no number.
  [[nodiscard]] std::optional<double> Number(std::size_t row, std::size_t column) const;
  // As Number, and a missing value is an InputError too.
  [[nodiscard]] double RequiredNumber(std::size_t row, std::size_t column) const;
  // "trials.tsv, line 7", to start an error message with.
  [[nodiscard]] std::string Where(std::size_t row) const;

  [[nodiscard]] std::vector<Cell> Row(std::size_t row) const;

  void AddRow(const std::vector<Cell>& cells);
  void AddRowFromLine(std::span<const std::string_view> cells, std::size_t line);
  void UseDecimalPoint(std::size_t row, std::size_t column);

 private:
  std::vector<std::string> columns_;
  std::string source_;
  std::string text_;
  std::vector<std::uint32_t> cell_ends_;
  std::vector<std::uint32_t> lines_;
};

// A finite decimal number and nothing else.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

// The shortest text that reads back as `value`.
[[nodiscard]] std::string FormatNumber(double value);
// For people to read; `n/a` if undefined.
[[nodiscard]] std::string Rounded(std::optional<double> value, int decimals);

// Reads TSV or CSV, clean or as spreadsheets and people save it.
[[nodiscard]] Table ReadTable(const std::filesystem::path& file);
[[nodiscard]] Table ParseTable(std::string_view text, const std::string& source);

// Whether a spreadsheet would run this text, once any leading apostrophes are gone.
[[nodiscard]] bool LooksLikeFormula(std::string_view text);

// UTF-8 with tabs. Text that a spreadsheet would run as a formula gets a leading apostrophe,
// which ReadTable takes off again.
[[nodiscard]] std::string FormatTsv(const Table& table);
[[nodiscard]] std::string TsvField(std::string_view text);
void WriteTable(const std::filesystem::path& file, const Table& table);

// The same, a row at a time, for tables too long to hold. The file appears with Commit, or never.
class TableWriter {
 public:
  TableWriter(const std::filesystem::path& file, const std::vector<std::string>& columns);

  void AddRow(const std::vector<Cell>& cells);
  void Commit(Durability durability = Durability::kSynced) { file_.Commit(durability); }

 private:
  FileWriter file_;
};

}  // namespace firstsweep
