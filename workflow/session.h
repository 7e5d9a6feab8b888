#pragma once

#include <functional>
#include <optional>
#include <string>

#include "experiment/display_check.h"
#include "experiment/frame_plan.h"
#include "experiment/session_status.h"
#include "workflow/session_files.h"

namespace firstsweep {

struct SessionRequest {
  // With or without "sub-". A pilot needs none.
  std::string participant;
  // Runs on any display, into sourcedata/pilots/. It locks nothing and uses up no ID.
  bool pilot = false;
  // A robot presses the keys.
  bool simulated = false;
  // Goes on with this participant's session, or with the latest pilot.
  bool resume = false;
  // Stop after this many test trials of this sitting.
  std::optional<int> trials;
  Demographics demographics;
  // Overrides the counterbalancing for a new participant.
  std::optional<Hand> yes_hand;
};

// One sitting of one participant. `study` must outlive it.
class Session {
 public:
  // Checks all that needs no screen: the ID, the design lock, the journal, every stimulus's hash.
  // Throws an InputError if the session cannot start. Nothing is written until `Run`.
  Session(const Study& study, SessionRequest request, Invocation invocation);

  // From the instructions to the last trial, the limit of `trials`, or a quit. Throws an
  // InputError, before anything is written, if `display` will not do. Breaks and pauses are told as
  // notes.
  SessionStatus Run(Apparatus& apparatus, const DisplayCheck& display);

  [[nodiscard]] const SessionFiles& Files() const { return files_; }

 private:
  void RequireMayStart(const SessionLog& log) const;

  const Study& study_;
  SessionRequest request_;
  Invocation invocation_;
  SessionFiles files_;
  Manifest manifest_;
};

// Why no participant can be run on this display, with the remedy; empty if one can.
[[nodiscard]] std::string RefusalOf(const Study& study, const DisplayCheck& display);
// What its refreshes make of the study's durations.
[[nodiscard]] FramePlan FramesOf(const Study& study, double refresh_hz);

// The ID, slot and hand that the next new person, or robot, would get.
[[nodiscard]] Enrolment NextEnrolment(const StudyFolder& study, bool simulated);

}  // namespace firstsweep
