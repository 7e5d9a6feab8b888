#include "analysis/report/page.h"

#include <fmt/format.h>

#include <kainjow/mustache.hpp>
#include <map>

#include "study/files.h"
#include "study/table_views.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMostRowsOnPage = 150;
constexpr std::size_t kLongestUnbrokenCell = 22;

using PageData = kainjow::mustache::data;

PageData ListOf(const std::vector<std::string>& items) {
  PageData list(PageData::type::list);
  for (const std::string& item : items) list.push_back(item);
  return list;
}

}  // namespace

void Page::AddHeading(std::string text) { blocks_.push_back({"heading", std::move(text)}); }

void Page::AddParagraph(std::string text) {
  if (!text.empty()) blocks_.push_back({"paragraph", std::move(text)});
}

void Page::AddList(std::vector<std::string> items) {
  blocks_.push_back({"list", "", std::move(items)});
}

void Page::AddTable(Table table, std::string caption) {
  if (table.RowCount() > kMostRowsOnPage) {
    caption +=
        fmt::format(" These are the first {} of {} rows.", kMostRowsOnPage, table.RowCount());
    Table first(table.Columns());
    for (std::size_t row = 0; row < kMostRowsOnPage; ++row) first.AddRow(table.Row(row));
    table = std::move(first);
  }
  if (table.RowCount() > 0) blocks_.push_back({"table", std::move(caption), {}, Readable(table)});
}

void Page::AddFigure(Figure figure) {
  if (figure.panels.empty()) return;
  blocks_.push_back(
      {"figure", fmt::format("Figure {}. {}", figures_.size() + 1, figure.caption), {figure.name}});
  figures_.push_back(std::move(figure));
}

void Page::AddPictures(std::vector<PagePicture> pictures, std::string caption) {
  if (!pictures.empty()) {
    blocks_.push_back({"gallery", std::move(caption), {}, {}, std::move(pictures)});
  }
}

void Page::Write(const std::filesystem::path& folder) const {
  static const std::map<std::string, std::string> kTemplates = {
#include "embedded/page.inc"
  };
  DrawFigures(folder / "figures", figures_);
  PageData blocks(PageData::type::list);
  for (const Block& block : blocks_) {
    PageData data("text", block.text);
    data.set(block.kind, PageData(true));
    data.set("items", ListOf(block.items));
    std::vector<std::string> columns = block.table.Columns();
    for (std::string& column : columns) {
      column = ReplaceAll(ReplaceAll(column, "d_prime", "d′"), "_", " ");
    }
    data.set("columns", ListOf(columns));
    PageData rows(PageData::type::list);
    for (std::size_t row = 0; row < block.table.RowCount(); ++row) {
      PageData cells(PageData::type::list);
      for (const Cell& cell : block.table.Row(row)) {
        PageData entry("value", cell.Text());
        entry.set("wraps", PageData(cell.Text().size() > kLongestUnbrokenCell));
        cells.push_back(entry);
      }
      rows.push_back(PageData("cells", cells));
    }
    for (const PagePicture& picture : block.pictures) {
      PageData entry("caption", picture.caption);
      entry.set("png", Base64(picture.png));
      rows.push_back(entry);
    }
    data.set("rows", rows);
    // As an image, an SVG runs no script and shares no ids with the others.
    if (block.kind == "figure") {
      data.set("svg", Base64(ReadFile(folder / "figures" / (block.items[0] + ".svg"))));
    }
    blocks.push_back(data);
  }
  PageData page("title", title_);
  page.set("subtitle", subtitle_);
  page.set("blocks", blocks);
  WriteFile(folder / "report.html",
            kainjow::mustache::mustache(kTemplates.at("page.html")).render(page));
}

}  // namespace firstsweep
