#include "study/table.h"

#include <rapidcheck.h>

#include "study/condition.h"
#include "study/text.h"
#include "tests/support/test_support.h"

namespace firstsweep {
namespace {

std::string Reread(std::string_view text) { return FormatTsv(ParseTable(text, "t.csv")); }

TEST(Table, ReadsLikeTheCleanOneHoweverItWasSaved) {
  const std::string clean = "who\trt\tnote\nann\t0.5\ta, b\nbo\t1.234\tn/a\n";
  for (const std::string_view saved : {
           "who,rt,note\nann,0.5,\"a, b\"\nbo,1.234,\n",
           "who;rt;note\r\nann;0,5;a, b\r\nbo;1,234;\r\n",
           "who\trt\tnote\rann\t0,5\ta, b\rbo\t1,234\t",
           "My results,,\n,,\nwho,rt,note,\nann,\"0,5\",\"a, b\",\n\n,,,\nbo,\"1,234\",,\n\n",
           "sep=;\nwho ; rt ; note\n ann ; 0.5 ; a, b\nwho;rt;note\nbo;1.234;\n",
           "# made on Monday, by hand, twice\nwho,rt,note\nann,0.5,\"a, b\"\nbo,1.234,\n",
       }) {
    EXPECT_EQ(Reread(saved), clean) << saved;
  }
}

TEST(Table, DoesNotGuessBetweenDecimalsAndThousands) {
  for (const std::string_view text : {"a;rt\nx;1,234\ny;950\n", "a;rt\nx;0,5\ny;1.234\n"}) {
    EXPECT_THAT([&] { (void)ParseTable(text, "t.csv").Number(0, 1); },
                ThrowsInputError("t.csv, line 2", "ambiguous"));
  }
}

TEST(Table, NamesTheLineOfAFault) {
  EXPECT_THAT([] { Reread("a,b\n\n\"two\nlines\",2\n3\n"); },
              ThrowsInputError("line 5", "1 cells"));
  EXPECT_THAT([] { Reread("a,b\n1,2\n3,\"open\n4,5\n"); }, ThrowsInputError("line 3", "quote"));
  EXPECT_THAT([] { Reread("\n\n"); }, ThrowsInputError("empty"));
  EXPECT_THAT([] { (void)ParseTable("a,a\n1,2\n", "t").Column("a"); }, ThrowsInputError("2 col"));
  EXPECT_THAT([] { Reread(ReplaceAll(std::string(30'000, 'x'), "x", "x\t")); },
              ThrowsInputError("limit"));
  EXPECT_THAT([] { (void)ReadTable("book.XLSX"); }, ThrowsInputError("Excel", "CSV"));
}

TEST(Table, FormulasStayTextForSpreadsheetsAndComeBackUnchanged) {
  Table table({"name", "value"});
  table.AddRow({"=SUM(A1)", -0.5});
  EXPECT_EQ(FormatTsv(table), "name\tvalue\n'=SUM(A1)\t-0.5\n");
  EXPECT_TRUE(rc::check([] {
    const auto text = *rc::gen::nonEmpty(
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab \t\n\"'=-;#"))));
    Table written({"first", "second"});
    written.AddRow({text, text});
    RC_ASSERT(ParseTable(FormatTsv(written), "").Text(0, 1) == text);
  }));
}

TEST(Table, MutatedTextIsReadOrRefused) {
  EXPECT_GT(Fuzz("Title\nwho;rt;note\r\nann;0,5;\"a\"\"; b\"\nbo;1,234;\n",
                 [](const std::string& text) { Reread(text); }),
            0);
}

TEST(Condition, ReadsBackItsNameAndSortsByValue) {
  EXPECT_EQ(ParseCondition("noise=0.40, mask=none").Name(), "noise=0.4,mask=none");
  EXPECT_EQ(ParseCondition("0.030").Name(), "0.03");
  EXPECT_EQ(ParseCondition("hard, masked").Name(), "hard, masked");
  EXPECT_TRUE(ParseCondition("size=9") < ParseCondition("size=10"));
}

}  // namespace
}  // namespace firstsweep
