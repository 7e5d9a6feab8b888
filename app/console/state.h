#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/process.h"
#include "workflow/session.h"
#include "workflow/tools/inspect.h"

namespace firstsweep {

// What the console knows and does, apart from drawing it.
struct ConsoleState {
  // Runs `action`, and keeps the message of whatever it throws in `error`.
  void Try(const std::function<void()>& action);

  void Open(const std::filesystem::path& root);
  void CheckScreen();
  void StartSession();
  [[nodiscard]] bool Running() { return session && !session->Poll(); }
  // Whether the session has had news since the last call.
  bool FollowSession();
  // Of the participant that is entered; null if there is no such session yet.
  [[nodiscard]] const SessionStatus* Status() const;

  std::size_t page = 0;
  std::string error;
  // Work that opens a window of its own, and so has to wait until the frame is drawn.
  std::function<void()> deferred;

  std::string path;
  std::optional<Study> study;
  // By ID, and the latest pilot under an empty one.
  std::map<std::string, SessionStatus> recorded;
  SessionRequest request;
  // Counted from 1.
  int screen = 1;
  std::optional<DisplayCheck> check;
  std::string refusal;

  std::optional<Process> session;
  std::string session_output;

  std::optional<Inspector> inspector;
  std::string inspected_model;
  int inspected_stimulus = 0;
  float inspected_level = 0;
  std::string previewed_condition;
  // What the two pages' textures hold; empty if they have to be made again.
  cv::Size preview_size;
  cv::Size inspection_size;

 private:
  void ReadRecorded();
};

}  // namespace firstsweep
