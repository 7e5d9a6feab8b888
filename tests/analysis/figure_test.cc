#include "analysis/report/figure.h"

#include "study/files.h"
#include "study/text.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

// The texts of a figure that has `label` in all five places, as an XML parser reads them.
std::vector<std::string> DrawnTexts(const std::string& label) {
  const TempFolder folder;
  const Panel panel{.title = label,
                    .x_label = label,
                    .y_label = label,
                    .categories = {label},
                    .series = {{.label = label, .points = {{0, 1}}}}};
  DrawFigures(folder.Path(), std::vector<Figure>{{"figure", "", {panel}}});
  const char* script =
      "import sys, xml.etree.ElementTree as xml\n"
      "for text in xml.parse(sys.argv[1]).iterfind('.//{*}text'):\n"
      "  print(''.join(text.itertext()))";
  const ProcessResult parsed =
      RunProcess({"python3", "-X", "utf8", "-c", script, folder / "figure.svg"});
  EXPECT_EQ(parsed.err, "") << label;
  return SplitAt(ReplaceAll(parsed.out, "\u200B", ""), '\n');
}

TEST(Figure, TextIsDrawnAsItIs) {
  for (const char* label :
       {"'t Hart's d'' '", R"("`date`1 @a #\n\)", "5% %g a_b^{c}", "<b>&amp; &#xZ ]]>"}) {
    EXPECT_EQ(std::ranges::count(DrawnTexts(label), label), 5) << label;
  }
}

TEST(Figure, PanelsShareTheirScaleAndALogAxisHasSeveralNumbers) {
  const TempFolder folder;
  const Panel low{.log_x = true, .series = {{.points = {{5, 0}, {60, 1}}}}};
  const Panel high{.series = {{.points = {{0, 0}, {1, 800}}}}};
  DrawFigures(folder.Path(), std::vector<Figure>{{"figure", "", {low, high}}});
  const std::string svg = ReadFile(folder / "figure.svg");
  EXPECT_NE(svg.find("> 800<"), svg.rfind("> 800<"));
  EXPECT_THAT(svg, testing::AllOf(testing::HasSubstr("> 5<"), testing::HasSubstr("> 50<")));
}

TEST(Figure, ALoneCategoryHasItsLabel) {
  const TempFolder folder;
  const Panel panel{.categories = {"alone"}, .series = {{.points = {{0, 1}}}}};
  DrawFigures(folder.Path(), std::vector<Figure>{{"figure", "", {panel}}});
  EXPECT_THAT(ReadFile(folder / "figure.svg"), testing::HasSubstr(">alone<"));
}

TEST(Figure, LongCategoriesAreCutBetweenLettersAndMarked) {
  EXPECT_THAT(DrawnTexts("абвгдежзийклмнопрстуфхцчшщ"),
              testing::Contains("абвгдежзийклмнопрстуфхц…"));
  EXPECT_THAT(DrawnTexts("5%顔顔顔顔顔顔顔顔顔顔顔顔顔顔顔顔顔顔"),
              testing::Contains("5%顔顔顔顔顔顔顔顔顔顔顔顔顔顔…"));
}

TEST(Figure, AnErrorBarBlanksNothing) {
  const TempFolder folder;
  const Panel panel{.series = {{.points = {{0, 1, Interval{0, 2}}}}}};
  DrawFigures(folder.Path(), std::vector<Figure>{{"figure", "", {panel}}});
  for (const std::string& line : SplitAt(ReadFile(folder / "figure.svg"), '\n')) {
    if (line.find("<use") == std::string::npos) continue;
    EXPECT_THAT(line, testing::AnyOf(testing::Not(testing::HasSubstr("255, 255, 255")),
                                     testing::HasSubstr("scale(0.00)")));
  }
}

}  // namespace
}  // namespace firstsweep
