#include "analysis/report/figure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <system_error>

#include "study/files.h"
#include "study/parallel.h"
#include "study/process.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {
namespace {

// Okabe and Ito's.
constexpr std::array<std::string_view, 7> kPalette = {"000000", "0072B2", "D55E00", "009E73",
                                                      "CC79A7", "E69F00", "56B4E9"};
constexpr std::array<int, 5> kFilledSymbols = {7, 5, 9, 13, 11};
constexpr double kLegendRowPx = 20;

constexpr std::size_t kMostLetters = 80;
constexpr std::size_t kMostLettersInTic = 24;
// gnuplot formats a tic label that holds a % in a buffer of 50 bytes, and cuts it anywhere.
constexpr std::size_t kMostBytesInFormattedTic = 48;

// One line, with a mark where it is cut. fmt counts letters, not bytes.
std::string Drawable(std::string text, std::size_t most_letters) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (fmt::format("{:.{}}", text, most_letters) != text) {
    text = fmt::format("{:.{}}…", text, most_letters - 1);
  }
  // gnuplot copies these two into the SVG, where they break the XML. The space has no width.
  return ReplaceAll(ReplaceAll(text, "&#x", "&\u200B#x"), "]]>", "]]\u200B>");
}

// Single quotes cannot hold a quote at their start, nor two in a row. Within double quotes, octal
// keeps backquotes and macros inert; after a 0, gnuplot reads three more digits.
std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool special = std::string_view(R"("'`@\)").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("\\{:04o}", int{letter}) : std::string(1, letter);
  }
  return '"' + escaped + '"';
}

std::string Quoted(const std::string& text) { return Escaped(Drawable(text, kMostLetters)); }

std::string QuotedTic(const std::string& text) {
  std::size_t letters = kMostLettersInTic;
  std::string label = Drawable(text, letters);
  while (label.find('%') != std::string::npos && label.size() > kMostBytesInFormattedTic) {
    label = Drawable(text, --letters);
  }
  return Escaped(ReplaceAll(label, "%", "%%"));
}

std::string LookOf(const Series& series) {
  const std::string_view colour = kPalette[series.look % kPalette.size()];
  const int symbol = kFilledSymbols[series.look % kFilledSymbols.size()];
  switch (series.style) {
    case Style::kDashed:
      return fmt::format("linespoints lc rgb '#{}' lw 1.2 dt 2 pt {} ps 0.55", colour, symbol - 1);
    case Style::kSymbols:
      return fmt::format("points lc rgb '#{}' pt {} ps 0.55", colour, symbol);
    case Style::kObservers:
      return fmt::format("points lc rgb '#70{}' pt {} ps 0.35", colour, symbol - 1);
    case Style::kLine:
      return fmt::format("lines lc rgb '#{}' lw 2", colour);
    case Style::kThinLine:
      return fmt::format("lines lc rgb '#60{}' lw 0.7", colour);
    case Style::kColumns:
      return fmt::format("boxes lc rgb '#{}' fs solid 0.6 noborder", colour);
    default:
      return fmt::format("linespoints lc rgb '#{}' lw 2 pt {} ps 0.55", colour, symbol);
  }
}

// gnuplot refuses an empty range, and would put outer points on the frame.
Interval RangeOf(std::span<const Panel> panels, bool is_x) {
  const Panel& first = panels[0];
  if (const auto& given = is_x ? first.x_range : first.y_range) return *given;
  if (is_x && !first.categories.empty()) return {-0.6, first.categories.size() - 0.4};
  std::set<double> values;
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) {
      if (!is_x && series.style == Style::kColumns) values.insert(0);
      for (const FigurePoint& point : series.points) {
        values.insert(is_x ? point.x : point.y);
        if (!is_x && point.interval) values.insert({point.interval->low, point.interval->high});
      }
    }
  }
  const double low = values.empty() ? 1 : *values.begin();
  const double high = values.empty() ? 1 : *values.rbegin();
  if (is_x && first.log_x) return {low / 1.4, high * 1.4};
  const double margin = high - low > 1e-9 * std::abs(high) ? 0.06 * (high - low) : 0.5;
  return {low - margin, high + margin};
}

// gnuplot's own run into each other in a narrow panel, and mark only powers of ten on a log axis.
std::string NumberTics(Interval range, bool log) {
  const double least_step = (range.high - range.low) / 6;
  std::vector<std::string> marks;
  const int first_power = std::floor(std::log10(log ? range.low : least_step));
  for (int power = first_power; power <= first_power + 9; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double value = digit * std::pow(10.0, power);
      if (!log && value >= least_step) return fmt::format("norotate {:g}", value);
      if (digit == 1 || range.high < 150 * range.low) marks.push_back(fmt::format("{:g}", value));
    }
  }
  return fmt::format("norotate ({})", fmt::join(marks, ", "));
}

std::string PanelScript(const Panel& panel, Interval y_range) {
  const Interval x_range = RangeOf({&panel, 1}, true);
  std::vector<std::string> tics;
  std::size_t letters = 0;
  for (const std::string& category : panel.categories) {
    tics.push_back(fmt::format("{} {}", QuotedTic(category), tics.size()));
    letters += category.size();
  }
  std::string script = fmt::format(
      "set title {} offset 0,-0.6\nset xlabel {} offset 0,0.4\nset ylabel {} offset 1,0\n{}set "
      "logscale x\n"
      "set xrange [{}:{}]\nset yrange [{}:{}]\nset xtics {}\n",
      Quoted(panel.title), Quoted(panel.x_label), Quoted(panel.y_label), panel.log_x ? "" : "un",
      x_range.low, x_range.high, y_range.low, y_range.high,
      tics.empty() ? NumberTics(x_range, panel.log_x)
                   : fmt::format("{} ({})", letters > 36 ? "rotate by 35 right" : "norotate",
                                 fmt::join(tics, ", ")));
  std::string plots = "plot NaN";
  std::string data;
  for (const Series& series : panel.series) {
    std::string points;
    std::string bars;
    for (const FigurePoint& point : series.points) {
      points += fmt::format("{} {}\n", point.x, point.y);
      if (point.interval) {
        bars += fmt::format("{} {} {} {}\n", point.x, point.y, point.interval->low,
                            point.interval->high);
      }
    }
    if (!bars.empty()) {
      plots += fmt::format(", '-' with yerrorbars lc rgb '#{}' pt -1",
                           kPalette[series.look % kPalette.size()]);
      data += bars + "e\n";
    }
    if (points.empty()) continue;
    plots += ", '-' with " + LookOf(series);
    data += points + "e\n";
  }
  return script + plots + "\n" + data;
}

std::string FigureScript(const Figure& figure) {
  std::vector<std::string> legend;
  std::set<std::string> listed;
  std::size_t longest = 8;
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      const bool minor = series.style == Style::kObservers || series.style == Style::kThinLine;
      if (minor || series.label.empty() || !listed.insert(series.label).second) continue;
      legend.push_back(
          fmt::format("keyentry with {} title {}", LookOf(series), Quoted(series.label)));
      longest = std::max(longest, std::min(kMostLetters, series.label.size()));
    }
  }
  const std::size_t count = figure.panels.size();
  const std::size_t columns = count == 4 ? 2 : std::min<std::size_t>(count, 3);
  const std::size_t rows = (count + columns - 1) / columns;
  const double width = columns == 1 ? 560 : (columns == 2 ? 800 : 930);
  const double panel_height = columns == 1 ? 380 : 300;
  const double entries_in_row = std::max(1.0, std::floor(width / (7.5 * longest + 70)));
  const double legend_height = kLegendRowPx * std::ceil(legend.size() / entries_in_row) + 10;
  const double height = rows * panel_height + legend_height;

  std::string body =
      "set multiplot\nunset key\nset border 3\nset tics nomirror out scale 0.5\nset bars 0.5\n";
  // gnuplot blanks a disc at the middle of each error bar, over other data. A size of 0 means 1.
  body += "set pointintervalbox 0.001\n";
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = i / columns;
    body += fmt::format("set size {},{}\nset origin {},{}\n", 1.0 / columns, panel_height / height,
                        1.0 * (i % columns) / columns, 1 - (row + 1) * panel_height / height);
    body += PanelScript(
        figure.panels[i],
        RangeOf(figure.one_y_scale ? std::span(figure.panels) : std::span(&figure.panels[i], 1),
                false));
  }
  if (!legend.empty()) {
    body += fmt::format(
        "unset border\nunset tics\nunset title\nunset xlabel\nunset ylabel\nunset logscale\nset "
        "size 1,1\n"
        "set origin 0,0\nset key at screen 0.5,{} center top horizontal Left reverse samplen 2 "
        "maxcols {}\n"
        "plot [0:1][0:1] NaN notitle, {}\n",
        legend_height / height, entries_in_row, fmt::join(legend, ", "));
  }
  body += "unset multiplot\nunset output\n";
  return fmt::format(
      "set encoding utf8\nset terminal svg size {1},{2} fixed noenhanced font 'DejaVu Sans,12' "
      "background 'white'\n"
      "set output '{0}.svg'\n{5}reset\nset terminal pdfcairo size {3},{4} noenhanced font 'DejaVu "
      "Sans,9' linewidth 0.7\n"
      "set output '{0}.pdf'\nset pointsize 0.6\n{5}",
      figure.name, width, height, width / 130, height / 130, body);
}

Table FigureData(const Figure& figure) {
  Table table({"panel", "series", "shows", "x", "category", "y", "low", "high"});
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      const bool single = series.style == Style::kObservers || series.style == Style::kThinLine;
      for (const FigurePoint& point : series.points) {
        table.AddRow({panel.title, series.label, single ? "single" : "summary", point.x,
                      panel.categories.empty() ? "" : panel.categories.at(std::lround(point.x)),
                      point.y, Low(point.interval), High(point.interval)});
      }
    }
  }
  return table;
}

}  // namespace

void DrawFigures(const std::filesystem::path& folder, std::span<const Figure> figures) {
  ParallelFor(figures.size(), [&](std::size_t i) {
    const Figure& figure = figures[i];
    WriteFile(folder / (figure.name + ".tsv"), FormatTsv(FigureData(figure)), Durability::kLazy);
    const std::string script = figure.name + ".gp";
    WriteFile(folder / script, FigureScript(figure), Durability::kLazy);
    std::optional<Process> gnuplot;
    try {
      gnuplot.emplace(std::vector<std::string>{"gnuplot", "--default-settings", script}, folder);
    } catch (const std::system_error& error) {
      throw std::runtime_error(
          fmt::format("figures need gnuplot ({}). Install the package gnuplot-nox.", error.what()));
    }
    // gnuplot does not notice a full disk.
    if (gnuplot->Wait() != 0 ||
        !Trim(ReadFile(folder / (figure.name + ".svg"))).ends_with("</svg>") ||
        !Trim(ReadFile(folder / (figure.name + ".pdf"))).ends_with("%%EOF")) {
      throw std::runtime_error(
          fmt::format("gnuplot could not draw {}. Check the free disk space. {}", figure.name,
                      gnuplot->Errors()));
    }
    std::filesystem::remove(folder / script);
  });
}

}  // namespace firstsweep
