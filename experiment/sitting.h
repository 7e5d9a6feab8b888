#pragma once

#include <functional>
#include <optional>

#include "experiment/apparatus.h"
#include "experiment/journal.h"
#include "experiment/trial_source.h"

namespace firstsweep {

struct SittingPlan {
  const SessionOptions& options;
  const ImageOptions& images;
  Seed seed;
  // Stop after this many test trials of this sitting.
  std::optional<int> trials;
  // Called as a break, a pause or the closing screen begins.
  std::function<void()> on_rest;
};

// From the instructions to the last trial, the limit of trials, or a quit. The journal's last
// sitting is the one that is run.
void RunSitting(const SittingPlan& plan, const TrialSource& source, Apparatus& apparatus,
                Journal& journal);

}  // namespace firstsweep
