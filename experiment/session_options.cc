#include "experiment/session_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <utility>

#include "experiment/keys.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr double kLongestDurationMs = 60'000;
constexpr int kLargestSizePx = 16'384;

constexpr std::array<std::pair<std::string_view, std::string TextOptions::*>, 9> kTextKeys{{
    {"instructions", &TextOptions::instructions},
    {"correct", &TextOptions::correct},
    {"wrong", &TextOptions::wrong},
    {"too_slow", &TextOptions::too_slow},
    {"practice_end", &TextOptions::practice_end},
    {"confidence", &TextOptions::confidence},
    {"break", &TextOptions::block_break},
    {"pause", &TextOptions::pause},
    {"end", &TextOptions::end},
}};

constexpr std::array<std::pair<std::string_view, int SerialOptions::*>, 6> kCodeKeys{{
    {"fixation_code", &SerialOptions::fixation_code},
    {"target_code", &SerialOptions::target_code},
    {"distractor_code", &SerialOptions::distractor_code},
    {"mask_code", &SerialOptions::mask_code},
    {"yes_code", &SerialOptions::yes_code},
    {"no_code", &SerialOptions::no_code},
}};

std::vector<std::string> AnswerKeyNames() {
  std::vector<std::string> names;
  for (const KeyCode& key : KeyCodes()) {
    if (key.name != kPauseKey) names.emplace_back(key.name);
  }
  return names;
}

TimingOptions ReadTimingSection(const Settings& section) {
  TimingOptions timing;
  section.Read("fixation_ms", timing.fixation_ms);
  section.Read("image_ms", timing.image_ms);
  section.Read("soa_ms", timing.soa_ms);
  section.Read("mask_ms", timing.mask_ms);
  section.Read("deadline_ms", timing.deadline_ms);
  section.Read("feedback_ms", timing.feedback_ms);
  section.Read("intertrial_ms", timing.intertrial_ms);
  section.Read("tolerance_ms", timing.tolerance_ms);
  section.Check(timing);
  return timing;
}

TaskOptions ReadTaskSection(const Settings& section) {
  TaskOptions task;
  section.Read("kind", task.kind, kTaskKinds);
  section.Read("keys", task.keys);
  section.Read("block_trials", task.block_trials);
  section.Read("confidence_levels", task.confidence_levels);
  for (const std::string& name : AnswerKeyNames()) {
    std::ranges::replace_if(
        task.keys, [&](const std::string& key) { return EqualsIgnoringCase(key, name); }, name);
  }
  section.Check(task);
  return task;
}

DisplayOptions ReadDisplaySection(const Settings& section) {
  DisplayOptions display;
  section.Read("distance_cm", display.distance_cm);
  section.Read("background", display.background);
  section.Read("screen_width_cm", display.screen_width_cm);
  section.Read("width_px", display.width_px);
  section.Read("width_deg", display.width_deg);
  section.Read("fixation_px", display.fixation_px);
  section.Read("fixation_deg", display.fixation_deg);
  section.Read("text_px", display.text_px);
  section.Read("luminance_table", display.luminance_table);
  section.Check(display);
  if ((display.width_deg || display.fixation_deg) && !section.Has("distance_cm")) {
    section.Fail("distance_cm",
                 "is missing, and sizes in degrees need it. Measure from the eyes to the screen.");
  }
  return display;
}

TextOptions ReadTextSection(const Settings& section, TaskKind kind) {
  TextOptions text;
  text.instructions = fmt::format(
      "Look at the cross. A picture will flash.\n\n{}\n\n"
      "Answer as fast and as accurately as you can.\n\nPress the space bar to begin.",
      kind == TaskKind::kYesNo ? "Was it a target? Press {yes_key} for YES and {no_key} for NO."
                               : "Press {yes_key} if it was a target. If not, do nothing.");
  for (const auto& [key, member] : kTextKeys) section.Read(key, text.*member);
  section.Check(text);
  return text;
}

PhotodiodeOptions ReadPhotodiodeSection(const Settings& root) {
  const Settings section = root.Section("photodiode");
  PhotodiodeOptions photodiode;
  photodiode.enabled = root.Has("photodiode");
  section.Read("enabled", photodiode.enabled);
  section.Read("corner", photodiode.corner, kCorners);
  section.Read("size_px", photodiode.size_px);
  for (const auto& [phase, name] : kPhases) section.Read(name, photodiode.greys[phase]);
  section.Check(photodiode);
  return photodiode;
}

SerialOptions ReadSerialSection(const Settings& section, const TaskOptions& task) {
  SerialOptions serial;
  serial.response_bytes.resize(task.keys.size());
  section.Read("trigger_port", serial.trigger_port);
  section.Read("response_port", serial.response_port);
  section.Read("baud", serial.baud);
  for (const auto& [key, member] : kCodeKeys) section.Read(key, serial.*member);
  section.Read("response_bytes", serial.response_bytes);
  section.Check(serial);
  if (serial.response_bytes.size() != task.keys.size()) {
    section.Fail("response_bytes", "must have one byte for each of task.keys");
  }
  return serial;
}

}  // namespace

void TimingOptions::Check() const {
  RequireOption(
      !fixation_ms.empty() && fixation_ms.size() <= 2 && fixation_ms.front() <= fixation_ms.back(),
      "fixation_ms", "must be one duration or a range, such as [500, 900]");
  for (const double end : fixation_ms) RequireWithin(end, 1, kLongestDurationMs, "fixation_ms");
  RequireWithin(image_ms, 1, kLongestDurationMs, "image_ms");
  RequireWithin(soa_ms, 1, kLongestDurationMs, "soa_ms");
  RequireWithin(mask_ms, 1, kLongestDurationMs, "mask_ms");
  RequireWithin(deadline_ms, image_ms, 10 * kLongestDurationMs, "deadline_ms");
  RequireWithin(feedback_ms, 0, kLongestDurationMs, "feedback_ms");
  RequireWithin(intertrial_ms, 0, kLongestDurationMs, "intertrial_ms");
  RequireWithin(tolerance_ms, 0.01, 100, "tolerance_ms");
}

void TaskOptions::Check() const {
  RequireOption(keys.size() == 2 || (keys.size() == 1 && kind == TaskKind::kGoNoGo), "keys",
                R"(must name a key for the left hand and one for the right, such as ["F", "J"])");
  RequireOption(keys.size() == 1 || keys[0] != keys[1], "keys", "must be two different keys");
  const std::vector<std::string> names = AnswerKeyNames();
  for (const std::string& key : keys) {
    if (std::ranges::find(names, key) == names.end()) {
      throw OptionError("keys", fmt::format("cannot hold '{}'. {}", key, SuggestAmong(key, names)));
    }
  }
  RequireOption(block_trials >= 0, "block_trials", "must be positive, or 0 for no breaks");
  RequireOption(confidence_levels == 0 || (confidence_levels >= 2 && confidence_levels <= 9),
                "confidence_levels", "must be between 2 and 9, or 0 for no rating");
}

void DisplayOptions::Check() const {
  RequireWithin(distance_cm, 5, 2000, "distance_cm");
  RequireWithin(background, 0, 255, "background");
  RequireWithin(fixation_px, 1, kLargestSizePx, "fixation_px");
  if (screen_width_cm) RequireWithin(*screen_width_cm, 5, 2000, "screen_width_cm");
  if (width_px) RequireWithin(*width_px, 1, kLargestSizePx, "width_px");
  if (width_deg) RequireWithin(*width_deg, 0.01, 120, "width_deg");
  if (fixation_deg) RequireWithin(*fixation_deg, 0.01, 120, "fixation_deg");
  if (text_px) RequireWithin(*text_px, 8, 200, "text_px");
  RequireOption(!(width_px && width_deg), "width_deg", "and width_px cannot both be set");
  RequireOption(screen_width_cm || !(width_deg || fixation_deg),
                width_deg ? "width_deg" : "fixation_deg",
                "needs screen_width_cm: measure the width of the screen's picture");
}

std::vector<std::string> TextOptions::All() const {
  std::vector<std::string> all;
  all.reserve(kTextKeys.size());
  for (const auto& entry : kTextKeys) all.push_back(this->*entry.second);
  return all;
}

void TextOptions::Check() const {
  for (const auto& [key, member] : kTextKeys) {
    const std::string filled = FillText(this->*member, {});
    const std::size_t open = filled.find('{');
    const std::size_t close = filled.find('}', open);
    if (close == std::string::npos) continue;
    throw OptionError(key, fmt::format("holds {}, which is none of {{yes_key}}, {{no_key}}, "
                                       "{{quit_key}}, {{levels}}, {{done}} and {{total}}",
                                       filled.substr(open, close - open + 1)));
  }
}

std::string FillText(std::string text, const TextValues& values) {
  boost::replace_all(text, "{yes_key}", values.yes_key);
  boost::replace_all(text, "{no_key}", values.no_key);
  boost::replace_all(text, "{quit_key}", values.quit_key);
  boost::replace_all(text, "{levels}", std::to_string(values.levels));
  boost::replace_all(text, "{done}", std::to_string(values.done));
  boost::replace_all(text, "{total}", std::to_string(values.total));
  return text;
}

void PhotodiodeOptions::Check() const {
  RequireWithin(size_px, 1, 1000, "size_px");
  for (const auto& [phase, name] : kPhases) {
    RequireWithin(greys[phase], 0, 255, name);
    RequireOption(std::ranges::count(greys.values, greys[phase]) == 1, name,
                  "must differ from the grey of every other phase");
  }
}

void SerialOptions::Check() const {
  RequireWithin(baud, 50, 4'000'000, "baud");
  for (const auto& [key, member] : kCodeKeys) RequireWithin(this->*member, 0, 255, key);
  for (const int byte : response_bytes) RequireWithin(byte, 0, 255, "response_bytes");
  RequireOption(
      std::set<int>(response_bytes.begin(), response_bytes.end()).size() == response_bytes.size(),
      "response_bytes", "must differ from each other");
}

SessionOptions ReadSessionOptions(const Settings& root) {
  SessionOptions options;
  options.timing = ReadTimingSection(root.Section("timing"));
  options.task = ReadTaskSection(root.Section("task"));
  options.display = ReadDisplaySection(root.Section("display"));
  options.text = ReadTextSection(root.Section("text"), options.task.kind);
  options.photodiode = ReadPhotodiodeSection(root);
  options.serial = ReadSerialSection(root.Section("serial"), options.task);

  return options;
}

}  // namespace firstsweep
