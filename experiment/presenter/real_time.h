#pragma once

#include <sched.h>

#include "experiment/apparatus.h"

namespace firstsweep {

// Real-time priority for this thread and locked memory, for as long as it lives. Both need
// privileges that most users lack, so each is only tried.
class RealTimePriority {
 public:
  RealTimePriority();
  ~RealTimePriority();
  RealTimePriority(const RealTimePriority&) = delete;
  RealTimePriority& operator=(const RealTimePriority&) = delete;

  // Adds to the facts which of the two was granted.
  void Describe(ScreenInfo& screen) const;

 private:
  int policy_before_ = sched_getscheduler(0);
  sched_param before_{};
  bool scheduled_ = false;
  bool locked_ = false;
};

}  // namespace firstsweep
