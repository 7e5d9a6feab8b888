#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "experiment/apparatus.h"
#include "experiment/participants.h"
#include "study/trial_terms.h"

namespace firstsweep {

inline constexpr std::string_view kJournalFile = "journal.jsonl";

// One start of the program for a participant.
struct SittingRecord {
  Enrolment enrolment;
  bool pilot = false;
  // The session's test trials, in all its sittings.
  int total = 0;
  double refresh_hz = 0;
  std::string onset_source;
  // One moment, on the clock of this sitting's times and in seconds since 1970.
  double clock_s = 0;
  double unix_s = 0;
  std::string command;
  // The class that YES stands for.
  std::string target;
};

// What is about to be shown.
struct TrialStart {
  bool practice = false;
  std::string stimulus;
  std::string sha256;
  std::string mask_file;
  std::string image;
  std::string truth;
  std::string condition;
  ByPhase<int> frames;
  double time_s = 0;
};

// How it went. The defaults describe a trial that a crash cut short.
struct TrialEnd {
  Outcome outcome = Outcome::kInterrupted;
  // A class label, or empty.
  std::string response;
  std::string key;
  std::optional<double> response_time_s;
  std::string timing = "interrupted";
  // The first frame of the fixation, and every frame after the fixation.
  std::vector<Flip> flips;
};

struct TrialRecord {
  // An index into the log's sittings.
  std::size_t sitting = 0;
  TrialStart start;
  TrialEnd end;
  std::optional<int> confidence;

  [[nodiscard]] bool Answered() const { return !end.response.empty(); }
  [[nodiscard]] bool Correct() const { return end.response == start.truth; }
  // The first frame of a phase; empty for a phase that was not planned or not reached.
  [[nodiscard]] Flip FirstFlip(Phase phase) const;
  // From the onset of one phase to that of the first one shown from `until` on.
  [[nodiscard]] std::optional<double> Measured(Phase from, Phase until) const;
};

struct SessionLog {
  std::vector<SittingRecord> sittings;
  std::vector<TrialRecord> trials;

  [[nodiscard]] int Count(bool practice) const;
};

// A line that a crash tore is passed over; damage anywhere else is an InputError. An absent file
// gives an empty log.
[[nodiscard]] SessionLog ReadJournal(const std::filesystem::path& file);

// The raw record of a session: a line of JSON for each call, on disk before the call returns.
// Nothing in it is ever changed.
class Journal {
 public:
  explicit Journal(std::filesystem::path file);

  [[nodiscard]] const SessionLog& Log() const { return log_; }

  void BeginSitting(const SittingRecord& sitting);
  void BeginTrial(const TrialStart& start);
  // The trial was stopped before its image, so it can be shown later.
  void CancelTrial();
  void EndTrial(const TrialEnd& end);
  void RateTrial(int confidence);
  // A pause, a break, a loss of focus.
  void Note(std::string_view what, double time_s);

 private:
  void Append(const std::string& line);

  std::filesystem::path file_;
  SessionLog log_;
};

}  // namespace firstsweep
