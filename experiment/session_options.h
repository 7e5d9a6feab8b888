#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "study/names.h"
#include "study/settings.h"

namespace firstsweep {

// [timing]
struct TimingOptions {
  // One duration, or the ends of a range from which each trial draws its own.
  std::vector<double> fixation_ms = {500, 900};
  double image_ms = 20;
  // From the image's onset to the mask's. A factor named `soa` takes its place.
  double soa_ms = 30;
  double mask_ms = 80;
  // From the image's onset.
  double deadline_ms = 2000;
  // How long practice feedback stays.
  double feedback_ms = 600;
  // An empty screen between an answer and the next cross.
  double intertrial_ms = 0;
  // How far a screen's whole refreshes may be from the image, SOA and mask durations.
  double tolerance_ms = 1;

  void Check() const;
};

enum class TaskKind { kYesNo, kGoNoGo };
inline constexpr Names<TaskKind, 2> kTaskKinds{
    {{TaskKind::kYesNo, "yes_no"}, {TaskKind::kGoNoGo, "go_no_go"}}};

// [task]
struct TaskOptions {
  TaskKind kind = TaskKind::kYesNo;
  // For the left and the right hand, as places on a US keyboard, spelt as SDL names its scancodes.
  // Go/no-go may have a single key.
  std::vector<std::string> keys = {"F", "J"};
  // Test trials between breaks; 0 for no breaks.
  int block_trials = 120;
  // After each answer, a rating from 1 to this number on the digit keys; 0 for none.
  int confidence_levels = 0;

  void Check() const;
};

// [display]
struct DisplayOptions {
  double distance_cm = 50;
  // Grey, 0 to 255.
  int background = 128;
  // The width of the screen's picture. Sizes in degrees need it.
  std::optional<double> screen_width_cm;
  // The stimulus's width on screen. With neither, a stimulus pixel is a screen pixel.
  std::optional<int> width_px;
  std::optional<double> width_deg;
  // The width of the cross. Degrees win where given.
  int fixation_px = 20;
  std::optional<double> fixation_deg;
  // The height of a line of text. Unset, it follows the screen's height.
  std::optional<int> text_px;
  // A table of `level` and `luminance`, relative to the study. Empty for no gamma correction.
  std::string luminance_table;

  void Check() const;
};

// [text]: all that participants read. Names in braces are filled in; see `FillText`.
struct TextOptions {
  // The default depends on the kind of task, so `ReadSessionOptions` supplies it.
  std::string instructions;
  std::string correct = "Correct";
  std::string wrong = "Wrong";
  std::string too_slow = "Too slow";
  std::string practice_end =
      "That was the practice. From now on there is no feedback.\n\nPress the space bar to begin.";
  std::string confidence = "How sure are you?\n\n1 = guessing     {levels} = certain";
  std::string block_break =
      "Take a break. You have done {done} of {total} trials.\n\nPress the space bar to go on.";
  std::string pause = "Paused.\n\nPress the space bar to go on, or {quit_key} to stop.";
  std::string end = "That is all. Thank you!";

  // Every text, for a check of the font.
  [[nodiscard]] std::vector<std::string> All() const;
  void Check() const;
};

// What takes the place of the names in braces.
struct TextValues {
  std::string yes_key;
  std::string no_key;
  std::string quit_key;
  int levels = 0;
  int done = 0;
  int total = 0;
};

[[nodiscard]] std::string FillText(std::string text, const TextValues& values);

enum class Corner { kTopLeft, kTopRight, kBottomLeft, kBottomRight };
inline constexpr Names<Corner, 4> kCorners{{{Corner::kTopLeft, "top_left"},
                                            {Corner::kTopRight, "top_right"},
                                            {Corner::kBottomLeft, "bottom_left"},
                                            {Corner::kBottomRight, "bottom_right"}}};

// What a frame shows. kResponse is the empty screen that ends the mask.
enum class Phase { kFixation, kImage, kBlank, kMask, kResponse };
inline constexpr std::size_t kPhaseCount = 5;
inline constexpr Names<Phase, kPhaseCount> kPhases{{{Phase::kFixation, "fixation"},
                                                    {Phase::kImage, "image"},
                                                    {Phase::kBlank, "blank"},
                                                    {Phase::kMask, "mask"},
                                                    {Phase::kResponse, "response"}}};

[[nodiscard]] constexpr Phase NextPhase(Phase phase) {
  return static_cast<Phase>(static_cast<int>(phase) + 1);
}

// One value for each phase.
template <typename Value>
struct ByPhase {
  std::array<Value, kPhaseCount> values{};

  Value& operator[](Phase phase) { return values[static_cast<std::size_t>(phase)]; }
  const Value& operator[](Phase phase) const { return values[static_cast<std::size_t>(phase)]; }
};

// [photodiode]
struct PhotodiodeOptions {
  // True by default when the protocol has this section.
  bool enabled = false;
  Corner corner = Corner::kTopLeft;
  int size_px = 40;
  // Keys `fixation`, `image`, `blank`, `mask` and `response`. Text has the last of these. They
  // are drawn as they are, without gamma correction.
  ByPhase<int> greys{{64, 255, 128, 192, 0}};

  void Check() const;
};

// [serial]. The two ports may be the same device.
struct SerialOptions {
  // Empty for no triggers.
  std::string trigger_port;
  // Empty for no response box.
  std::string response_port;
  int baud = 115200;
  // The bytes sent at onsets and answers; 0 sends nothing.
  int fixation_code = 0;
  int target_code = 1;
  int distractor_code = 2;
  int mask_code = 4;
  int yes_code = 8;
  int no_code = 16;
  // The byte that the box sends for each of `task.keys`.
  std::vector<int> response_bytes = {49, 50};

  void Check() const;
};

struct SessionOptions {
  TimingOptions timing;
  TaskOptions task;
  DisplayOptions display;
  TextOptions text;
  PhotodiodeOptions photodiode;
  SerialOptions serial;
};

[[nodiscard]] SessionOptions ReadSessionOptions(const Settings& root);

}  // namespace firstsweep
