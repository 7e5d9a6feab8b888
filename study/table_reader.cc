// Finds the delimiter, the header and the decimal mark of a table, however it was saved.
#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>

#include "study/error.h"
#include "study/files.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::uintmax_t kMaxTableBytes = 1024 * kMebibyte;
constexpr std::size_t kMaxColumns = 20'000;
constexpr std::size_t kMaxCells = 100'000'000;
constexpr std::size_t kSampledRows = 60;

using Fields = std::vector<std::string>;

void RefuseOtherFormats(const std::filesystem::path& file) {
  static const std::map<std::string, std::string_view> kByExtension = {
      {".xlsx", "an Excel workbook"},
      {".xls", "an Excel workbook"},
      {".ods", "a spreadsheet"},
      {".numbers", "a spreadsheet"},
      {".json", "JSON"},
      {".mat", "a MATLAB file"},
      {".psydat", "a PsychoPy data file"},
      {".sav", "an SPSS file"},
      {".edat2", "an E-Prime data file"},
      {".edat3", "an E-Prime data file"}};
  const auto found = kByExtension.find(LowerCase(file.extension().string()));
  if (found == kByExtension.end()) return;
  throw InputError(fmt::format(
      "{}: is {}, which firstsweep does not read. Export it as CSV (UTF-8), with one header row{}.",
      file.string(), found->second,
      found->first == ".json" ? "; in jsPsych, use jsPsych.data.get().csv()" : ""));
}

// Calls `take(fields, line)` for each row that holds anything, until it returns false. Returns the
// line of a quote that is never closed.
std::optional<std::size_t> ParseRows(std::string_view text, char delimiter,
                                     const std::function<bool(Fields&, std::size_t)>& take) {
  struct Pending {
    Fields fields;
    bool ended = false;
  } row;
  const auto on_field = [](void* bytes, std::size_t size, void* pending) {
    Fields& fields = static_cast<Pending*>(pending)->fields;
    if (fields.size() <= kMaxColumns) {
      fields.emplace_back(size == 0 ? "" : static_cast<const char*>(bytes), size);
    }
  };
  const auto on_row = [](int /*terminator*/, void* pending) {
    static_cast<Pending*>(pending)->ended = true;
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, delimiter);
  csv_set_blk_size(&parser, kMebibyte);

  // A line at a time, since libcsv does not count them.
  std::size_t row_line = 1;
  for (std::size_t line = 1; !text.empty(); ++line) {
    std::size_t size =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    const bool blank = size == 0;
    size = std::min(text.size(), size + (text.substr(size).starts_with("\r\n") ? 2 : 1));
    csv_parse(&parser, text.data(), size, on_field, on_row, &row);
    text.remove_prefix(size);
    if (text.empty() && !row.ended) {
      csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
      if (csv_fini(&parser, on_field, on_row, &row) != 0) return row_line;
    }
    if (blank && row_line == line) ++row_line;
    if (!row.ended) continue;
    if (!std::ranges::all_of(row.fields, &std::string::empty) && !take(row.fields, row_line)) break;
    row.fields.clear();
    row.ended = false;
    row_line = line + 1;
  }
  return std::nullopt;
}

std::size_t FilledCount(const Fields& fields) {
  return fields.size() - std::ranges::count(fields, "");
}

struct Layout {
  char delimiter = '\t';
  // Titles and comments above the header.
  std::size_t rows_to_skip = 0;
  // How many sampled rows are as wide as the header; 0 for a single column.
  std::size_t agreeing_rows = 0;
};

Layout LayoutWith(std::string_view text, char delimiter) {
  std::vector<Fields> rows;
  ParseRows(text, delimiter, [&](const Fields& fields, std::size_t /*line*/) {
    rows.push_back(fields);
    return rows.size() < kSampledRows;
  });
  std::map<std::size_t, std::size_t> widths;
  std::size_t fullest = 0;
  for (const Fields& row : rows) {
    if (row.size() > 1) ++widths[row.size()];
    fullest = std::max(fullest, FilledCount(row));
  }
  const auto header = std::ranges::find_if(rows, [&](const Fields& row) {
    return 2 * FilledCount(row) > fullest && !row[0].starts_with('#');
  });
  // Decimal commas split the rows of a table, but not its header of names.
  if (widths.empty() || header == rows.end() || std::ranges::all_of(*header, [](const auto& name) {
        return ParseNumber(name).has_value();
      })) {
    return {delimiter};
  }
  return {delimiter, static_cast<std::size_t>(header - rows.begin()), widths[header->size()]};
}

Layout FindLayout(std::string_view text) {
  // Commas also occur inside cells, so they must fit clearly better than a rarer delimiter.
  Layout best;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const Layout layout = LayoutWith(text, delimiter);
    if (layout.agreeing_rows > 2 * best.agreeing_rows) best = layout;
  }
  return best;
}

enum class Mark { kAbsent, kMaybeThousands, kDecimal };

Mark RoleOfMark(std::string_view cell, char mark) {
  const std::size_t place = cell.find(mark);
  if (place == std::string_view::npos ||
      !ParseNumber(mark == '.' ? cell : std::string_view(ReplaceAll(cell, ",", ".")))) {
    return Mark::kAbsent;
  }
  const std::size_t first = cell.find_first_not_of("+-");
  const bool grouped =
      cell.size() - place == 4 && place > first && place - first <= 3 && cell[first] != '0';
  return grouped ? Mark::kMaybeThousands : Mark::kDecimal;
}

// "1,234" is a decimal only where other cells prove that commas are. What stays in doubt keeps its
// comma, and so is an error for whoever needs it as a number.
void ResolveDecimalCommas(Table& table) {
  const auto strongest = [&](std::size_t column, char mark) {
    Mark found = Mark::kAbsent;
    for (std::size_t row = 0; row < table.RowCount() && found != Mark::kDecimal; ++row) {
      found = std::max(found, RoleOfMark(table.Text(row, column), mark));
    }
    return found;
  };
  std::vector<Mark> commas(table.Columns().size());
  for (std::size_t column = 0; column < commas.size(); ++column) {
    commas[column] = strongest(column, ',');
  }
  if (std::ranges::count(commas, Mark::kDecimal) == 0) return;
  for (std::size_t column = 0; column < commas.size(); ++column) {
    if (commas[column] == Mark::kAbsent) continue;
    const Mark points = strongest(column, '.');
    if (points != Mark::kAbsent && std::min(points, commas[column]) != Mark::kDecimal) continue;
    for (std::size_t row = 0; row < table.RowCount(); ++row) {
      if (RoleOfMark(table.Text(row, column), ',') != Mark::kAbsent) {
        table.UseDecimalPoint(row, column);
      }
    }
  }
}

std::string_view Unguarded(std::string_view field) {
  return field.starts_with('\'') && LooksLikeFormula(field.substr(1)) ? field.substr(1) : field;
}

}  // namespace

Table ParseTable(std::string_view text, const std::string& source) {
  if (text.starts_with("*** Header Start")) {
    throw InputError(
        fmt::format("{}: is an E-Prime log, which firstsweep does not read. Export the trials from "
                    "E-DataAid as tab-separated text.",
                    source));
  }
  const Layout layout = FindLayout(text);
  std::optional<Table> table;
  Fields header;
  std::size_t skipped = 0;
  std::vector<std::string_view> cells;
  const auto open_quote = ParseRows(text, layout.delimiter, [&](Fields& fields, std::size_t line) {
    if (skipped++ < layout.rows_to_skip) return true;
    if (fields.size() > kMaxColumns || (table && table->RowCount() * header.size() > kMaxCells)) {
      throw InputError(fmt::format("{}: is over the limit of {} columns or {} cells. Split it.",
                                   source, kMaxColumns, kMaxCells));
    }
    const std::size_t width = table ? header.size() : 1;
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    cells.resize(fields.size());
    std::ranges::transform(fields, cells.begin(), Unguarded);
    if (!table) {
      header = fields;
      table.emplace(Fields(cells.begin(), cells.end()), source);
    } else if (fields.size() != width) {
      throw InputError(
          fmt::format("{}, line {}: has {} cells, and the header has {}. Complete or delete the "
                      "line, and put quotes around any text that holds the separator.",
                      source, line, fields.size(), width));
    } else if (fields != header) {  // Files that were joined repeat it.
      table->AddRowFromLine(cells, line);
    }
    return true;
  });
  if (open_quote) {
    throw InputError(fmt::format("{}, line {}: a quote opens and never closes. Close or delete it.",
                                 source, *open_quote));
  }
  if (!table) throw InputError(fmt::format("{}: is empty. A table needs a header row.", source));
  ResolveDecimalCommas(*table);
  return *std::move(table);
}

Table ReadTable(const std::filesystem::path& file) {
  RefuseOtherFormats(file);
  return ParseTable(ReadText(file, kMaxTableBytes), file.string());
}

}  // namespace firstsweep
