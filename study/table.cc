#include "study/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "study/error.h"
#include "study/files.h"
#include "study/text.h"

namespace firstsweep {
namespace {

int LooseLetter(unsigned char letter) { return letter == ' ' ? '_' : std::tolower(letter); }

template <typename TextAt>
void AppendTsvLine(std::string& text, std::size_t count, const TextAt& text_at) {
  for (std::size_t i = 0; i < count; ++i) {
    text += TsvField(text_at(i));
    text += i + 1 < count ? '\t' : '\n';
  }
}

}  // namespace

Cell::Cell(double number)
    : text_(std::isfinite(number) ? FormatNumber(number) : std::string(kMissing)) {}

Cell::Cell(float number)
    : text_(std::isfinite(number) ? fmt::format("{}", number) : std::string(kMissing)) {}

Table::Table(std::vector<std::string> columns, std::string source)
    : columns_(std::move(columns)), source_(std::move(source)) {}

std::optional<std::size_t> Table::FindColumn(std::string_view name) const {
  for (const bool exactly : {true, false}) {
    const auto fits = [&](const std::string& column) {
      return exactly ? column == name
                     : std::ranges::equal(column, name, {}, LooseLetter, LooseLetter);
    };
    const auto count = std::ranges::count_if(columns_, fits);
    if (count == 1) return std::ranges::find_if(columns_, fits) - columns_.begin();
    if (count > 1) {
      throw InputError(fmt::format("{}: has {} columns named '{}'. Rename or delete all but one.",
                                   source_, count, name));
    }
  }
  return std::nullopt;
}

std::size_t Table::Column(std::string_view name) const {
  if (const auto column = FindColumn(name)) return *column;
  throw InputError(
      fmt::format("{}: has no column '{}'. {}", source_, name, SuggestAmong(name, columns_)));
}

std::string_view Table::Text(std::size_t row, std::size_t column) const {
  const std::size_t cell = row * columns_.size() + column;
  const std::size_t start = cell == 0 ? 0 : cell_ends_[cell - 1];
  return std::string_view(text_).substr(start, cell_ends_[cell] - start);
}

std::string_view Table::Text(std::size_t row, std::string_view column) const {
  return Text(row, Column(column));
}

// "None" is Python's; "none" in lower case is a level like any other.
bool Table::IsMissing(std::size_t row, std::size_t column) const {
  const std::string_view text = Text(row, column);
  if (text.empty() || text == "None") return true;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{kMissing, "na", "nan", "null", "#n/a", "undefined"},
      [&](std::string_view word) { return EqualsIgnoringCase(text, word); });
}

std::string Table::TextOrEmpty(std::size_t row, std::optional<std::size_t> column) const {
  return !column || IsMissing(row, *column) ? "" : std::string(Text(row, *column));
}

std::optional<double> Table::Number(std::size_t row, std::size_t column) const {
  const std::string_view text = Text(row, column);
  if (const auto number = ParseNumber(text)) return number;
  if (IsMissing(row, column)) return std::nullopt;
  throw InputError(fmt::format(
      "{}: '{}' in column '{}' {}. Write numbers like 1234.5, with no unit or thousands separator.",
      Where(row), text.substr(0, 60), columns_[column],
      ParseNumber(ReplaceAll(text, ",", "."))
          ? "is ambiguous, since its comma may mark decimals or thousands"
          : "is not a number"));
}

double Table::RequiredNumber(std::size_t row, std::size_t column) const {
  if (const auto number = Number(row, column)) return *number;
  throw InputError(fmt::format("{}: column '{}' is empty. Fill it in, or delete the row.",
                               Where(row), columns_[column]));
}

std::string Table::Where(std::size_t row) const {
  return fmt::format("{}, line {}", source_, lines_[row]);
}

std::vector<Cell> Table::Row(std::size_t row) const {
  std::vector<Cell> cells;
  cells.reserve(columns_.size());
  for (std::size_t i = 0; i < columns_.size(); ++i) cells.emplace_back(Text(row, i));
  return cells;
}

void Table::AddRow(const std::vector<Cell>& cells) {
  std::vector<std::string_view> texts(cells.size());
  std::ranges::transform(cells, texts.begin(), &Cell::Text);
  AddRowFromLine(texts, RowCount() + 2);
}

void Table::AddRowFromLine(std::span<const std::string_view> cells, std::size_t line) {
  if (cells.size() != columns_.size()) throw std::logic_error("a row does not fit its table");
  for (const std::string_view cell : cells) {
    text_ += cell;
    cell_ends_.push_back(static_cast<std::uint32_t>(text_.size()));
  }
  lines_.push_back(static_cast<std::uint32_t>(line));
}

void Table::UseDecimalPoint(std::size_t row, std::size_t column) {
  const std::string_view cell = Text(row, column);
  const auto start = text_.begin() + (cell.data() - text_.data());
  std::replace(start, start + std::ssize(cell), ',', '.');
}

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

std::string FormatNumber(double value) { return fmt::format("{}", value == 0 ? 0.0 : value); }

std::string Rounded(std::optional<double> value, int decimals) {
  if (!value || !std::isfinite(*value)) return std::string(kMissing);
  const std::string text = fmt::format("{:.{}f}", *value, decimals);
  return text.find_first_not_of("-0.") == std::string::npos ? ReplaceAll(text, "-", "") : text;
}

bool LooksLikeFormula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \t\r");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos && !ParseNumber(text);
}

std::string TsvField(std::string_view text) {
  if (text.empty()) return std::string(kMissing);
  std::string field = LooksLikeFormula(text) ? "'" + std::string(text) : std::string(text);
  if (field.find_first_of("\t\r\n\"") == std::string::npos && field.front() != ' ' &&
      field.back() != ' ') {
    return field;
  }
  return '"' + ReplaceAll(field, "\"", "\"\"") + '"';
}

std::string FormatTsv(const Table& table) {
  std::string text;
  const std::size_t count = table.Columns().size();
  AppendTsvLine(text, count, [&](std::size_t i) { return table.Columns()[i]; });
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    AppendTsvLine(text, count, [&](std::size_t i) { return table.Text(row, i); });
  }
  return text;
}

TableWriter::TableWriter(const std::filesystem::path& file, const std::vector<std::string>& columns)
    : file_(file) {
  AddRow({columns.begin(), columns.end()});
}

void TableWriter::AddRow(const std::vector<Cell>& cells) {
  std::string line;
  AppendTsvLine(line, cells.size(),
                [&](std::size_t i) { return std::string_view(cells[i].Text()); });
  file_.Append(line);
}

void WriteTable(const std::filesystem::path& file, const Table& table) {
  WriteFile(file, FormatTsv(table));
}

}  // namespace firstsweep
