#include "experiment/presenter/real_time.h"

#include <sys/mman.h>

namespace firstsweep {

RealTimePriority::RealTimePriority() {
  sched_getparam(0, &before_);
  const sched_param wanted{.sched_priority = 40};
  scheduled_ = sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &wanted) == 0;
  locked_ = mlockall(MCL_CURRENT | MCL_ONFAULT) == 0;
}

RealTimePriority::~RealTimePriority() {
  // Only root may clear the flag. For anyone else the whole call would fail.
  sched_setscheduler(0, policy_before_ | SCHED_RESET_ON_FORK, &before_);
  munlockall();
}

void RealTimePriority::Describe(ScreenInfo& screen) const {
  screen.facts["real_time_priority"] = scheduled_ ? "yes" : "no";
  screen.facts["memory_locked"] = locked_ ? "yes" : "no";
}

}  // namespace firstsweep
