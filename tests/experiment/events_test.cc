#include "experiment/events.h"

#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

// Three sittings, which begin at these times of the calendar, with trials 2 and 5 s into each.
std::vector<std::string> OnsetsOfSittings(const std::array<double, 3>& starts_unix_s) {
  SessionLog log;
  for (std::size_t i = 0; i < starts_unix_s.size(); ++i) {
    const double clock_s = 900.0 - 300.0 * i;
    log.sittings.push_back({.refresh_hz = 100, .clock_s = clock_s, .unix_s = starts_unix_s[i]});
    for (const double after_s : {2, 5}) {
      log.trials.push_back({i, {.condition = "clean", .time_s = clock_s + after_s}});
    }
  }
  return ColumnOf(EventsTable(log, /*practice=*/false), "onset");
}

TEST(Events, OnsetsFollowTheCalendarAndStayInOrderWhenItIsSetBack) {
  EXPECT_THAT(OnsetsOfSittings({5000, 5100, 5200}),
              testing::ElementsAre("2.000000", "5.000000", "102.000000", "105.000000", "202.000000",
                                   "205.000000"));
  EXPECT_THAT(OnsetsOfSittings({5000, 1400, 1500}),
              testing::ElementsAre("2.000000", "5.000000", "7.000000", "10.000000", "12.000000",
                                   "15.000000"));
}

}  // namespace
}  // namespace firstsweep
