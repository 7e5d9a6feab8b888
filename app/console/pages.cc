#include "app/console/pages.h"

#include <fmt/format.h>
#include <imgui.h>

#include "app/console/widgets.h"
#include "experiment/presenter/window.h"
#include "study/text.h"

namespace firstsweep {
namespace {

void ShowHistogram(const DisplayCheck& check) {
  constexpr int kBins = 61;
  const double period_ms = 1000 / check.refresh_hz;
  std::array<float, kBins> counts{};
  for (const double interval_ms : check.intervals_ms) {
    ++counts[std::lround(
        std::clamp((interval_ms - period_ms) * 10 + kBins / 2.0 - 0.5, 0.0, kBins - 1.0))];
  }
  ImGui::PlotHistogram("##intervals", counts.data(), kBins, 0, nullptr, 0, FLT_MAX,
                       {ImGui::GetContentRegionAvail().x, 160});
  ShowText(fmt::format(
      "Frame intervals, from {:.1f} ms or less to {:.1f} ms or more, in steps of 0.1 ms.",
      period_ms - 3, period_ms + 3));
}

}  // namespace

void StudyPage(ConsoleState& state) {
  ShowText("The study's folder:");
  ImGui::BeginDisabled(state.Running());
  const bool entered = EditText("##folder", state.path, ImGuiInputTextFlags_EnterReturnsTrue, 700);
  ImGui::SameLine();
  if (ImGui::Button("Open") || entered) state.Try([&] { state.Open(std::string(state.path)); });
  ImGui::EndDisabled();
  if (!state.study) return;
  const Protocol& protocol = state.study->protocol;
  ShowText(fmt::format("{}\n{}, {} or {}.", protocol.title,
                       Counted(protocol.stimuli.Conditions().size(), "condition"),
                       protocol.stimuli.images.target_label,
                       protocol.stimuli.images.distractor_label));
  Table table({"participant", "trials done", "correct", "good timing"});
  for (const auto& [id, status] : state.recorded) {
    table.AddRow({id.empty() ? "latest pilot" : id,
                  fmt::format("{} of {}", status.done, status.total), status.correct,
                  status.timing_ok});
  }
  table.RowCount() == 0 ? ShowText("Nobody has taken part yet.") : ShowTable(table);
}

void ParticipantPage(ConsoleState& state) {
  SessionRequest& request = state.request;
  ImGui::BeginDisabled(state.Running());
  ImGui::Checkbox("Pilot: in a window, on any display, kept apart", &request.pilot);
  EditText("ID", request.participant);
  ImGui::SameLine();
  if (ImGui::Button("Next free ID")) {
    state.Try([&] { request = {.participant = NextFreeId(state.study->folder)}; });
  }
  std::string age = request.demographics.age ? std::to_string(*request.demographics.age) : "";
  EditText("Age", age, ImGuiInputTextFlags_CharsDecimal);
  request.demographics.age = ParseNumber(age)
                                 ? std::optional<int>(std::clamp(*ParseNumber(age), 0.0, 120.0))
                                 : std::nullopt;
  Choose("Sex", request.demographics.sex, {"", "female", "male", "other"});
  Choose("Handedness", request.demographics.handedness, {"", "right", "left", "ambidextrous"});
  std::string hand(request.yes_hand ? NameOf(kHands, *request.yes_hand) : "");
  Choose("Hand on the YES key", hand, {"", "left", "right"}, "counterbalanced");
  request.yes_hand = hand.empty() ? std::nullopt : std::optional(ParseName(kHands, hand, ""));
  ImGui::EndDisabled();
  if (const SessionStatus* status = state.Status(); status != nullptr && !request.pilot) {
    ShowText(status->Complete() ? "This participant has finished."
                                : "This participant has begun, and will be resumed.");
  }
}

void ScreenPage(ConsoleState& state) {
  ImGui::BeginDisabled(state.Running());
  int number = 0;
  for (const ScreenInfo& screen : Video::Screens()) {
    const std::string label = fmt::format("Screen {}: {}, {} x {}", ++number, screen.name,
                                          screen.width_px, screen.height_px);
    if (ImGui::RadioButton(label.c_str(), &state.screen, number)) state.check.reset();
  }
  if (ImGui::Button("Check this screen")) state.deferred = [&state] { state.CheckScreen(); };
  ImGui::EndDisabled();
  if (!state.check) {
    return ShowText("The check takes two seconds. Each session also runs it before it starts.");
  }
  ShowText(Describe(*state.check));
  if (state.check->refresh_hz > 0) ShowHistogram(*state.check);
  if (!state.refusal.empty()) return ShowProblem(state.refusal);
  ShowTable(FrameTable(FramesOf(*state.study, state.check->refresh_hz)));
  ShowText("This screen can run the study.");
}

void RunPage(ConsoleState& state) {
  const SessionStatus* status = state.Status();
  const bool pilot = state.request.pilot;
  ImGui::BeginDisabled(state.Running() || (!pilot && status != nullptr && status->Complete()));
  const std::string action =
      pilot ? "Start a pilot"
            : fmt::format("{} participant {}", status == nullptr ? "Start" : "Resume",
                          state.request.participant);
  if (ImGui::Button(action.c_str(), {kFieldWidth, 40})) state.Try([&] { state.StartSession(); });
  ImGui::EndDisabled();
  ShowText(state.Running() ? "Running. This page is brought up to date in breaks and pauses."
                           : "Space moves on, Escape pauses, and Q stops from the pause.");
  if (status != nullptr) {
    ImGui::ProgressBar(static_cast<float>(status->done) / std::max(1, status->total), {-1, 0},
                       fmt::format("{} of {}", status->done, status->total).c_str());
    ShowText(Describe(*status));
    if (20 * status->timing_ok < 19 * status->done) {
      ShowProblem(
          "More than 1 trial in 20 had bad timing. Close other programs, and check the screen.");
    }
  }
  if (state.session_output.empty()) return;
  ImGui::Separator();
  const std::vector<std::string> lines = SplitAt(state.session_output, '\n');
  for (const std::string& line : std::span(lines).last(std::min<std::size_t>(lines.size(), 16))) {
    ImGui::TextColored({0.3F, 0.3F, 0.3F, 1}, "%s", line.c_str());
  }
}

}  // namespace firstsweep
