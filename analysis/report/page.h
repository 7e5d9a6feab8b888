#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/report/figure.h"
#include "study/table.h"

namespace firstsweep {

struct PagePicture {
  std::string png;
  std::string caption;
};

// One HTML file that needs no other. All that it is given is shown as text.
class Page {
 public:
  Page(std::string title, std::string subtitle)
      : title_(std::move(title)), subtitle_(std::move(subtitle)) {}

  void AddHeading(std::string text);
  void AddParagraph(std::string text);
  void AddList(std::vector<std::string> items);
  // Numbers are rounded for reading, empty columns are left out, and a long table is cut short.
  void AddTable(Table table, std::string caption);
  // One without panels is passed over.
  void AddFigure(Figure figure);
  void AddPictures(std::vector<PagePicture> pictures, std::string caption);

  // Writes report.html, and each figure's own files in figures/.
  void Write(const std::filesystem::path& folder) const;

 private:
  struct Block {
    // A section of the template.
    std::string kind;
    std::string text;
    std::vector<std::string> items;
    Table table;
    std::vector<PagePicture> pictures;
  };

  std::string title_;
  std::string subtitle_;
  std::vector<Block> blocks_;
  std::vector<Figure> figures_;
};

}  // namespace firstsweep
