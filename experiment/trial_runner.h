#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "experiment/apparatus.h"

namespace firstsweep {

struct TrialPlan {
  // The last frame of the response phase stays.
  ByPhase<int> frames;
  ByPhase<int> triggers;
  double deadline_s = 0;
  // `no_key` is empty in a go/no-go task.
  std::string_view yes_key;
  std::string_view no_key;
  int yes_code = 0;
  int no_code = 0;
};

// In rising order of urgency.
enum class Interruption { kNone, kPause, kFocusLost, kClose };

[[nodiscard]] Interruption InterruptionOf(const InputEvent& event);

struct TrialRun {
  // False if an interruption during the fixation kept the image from being shown.
  bool shown = false;
  // The first answer key from the image's onset to the deadline.
  std::optional<InputEvent> answer;
  // As in TrialEnd.
  std::vector<Flip> flips;
  // A pause waits for the trial's end. The others end the wait for an answer.
  Interruption interruption = Interruption::kNone;
};

// Shows the pictures that were loaded. From the fixation to the mask's end it allocates nothing.
[[nodiscard]] TrialRun RunTrial(Apparatus& apparatus, const TrialPlan& plan);

}  // namespace firstsweep
