#include "app/console/pages.h"

#include <fmt/format.h>
#include <imgui.h>

#include <bit>

#include "experiment/presenter/window.h"
#include "stimuli/contact_sheet.h"
#include "stimuli/geometry.h"
#include "stimuli/render.h"
#include "study/text.h"

namespace firstsweep {
namespace {

// Far from the numbers that OpenGL hands to ImGui.
constexpr unsigned kPreviewTexture = 1000;
constexpr unsigned kInspectionTexture = 1001;
constexpr float kFieldWidth = 300;

void ShowText(const std::string& text) { ImGui::TextUnformatted(text.c_str()); }

bool EditText(const char* label, std::string& text, ImGuiInputTextFlags flags = 0,
              float width = kFieldWidth) {
  std::array<char, 4096> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(width);
  const bool done = ImGui::InputText(label, buffer.data(), buffer.size(), flags);
  text = buffer.data();
  return done;
}

// An empty choice is shown as `blank`.
bool Choose(const char* label, std::string& value, const std::vector<std::string>& choices,
            const char* blank = "not given") {
  ImGui::SetNextItemWidth(kFieldWidth);
  if (!ImGui::BeginCombo(label, value.empty() ? blank : value.c_str())) return false;
  const std::string before = value;
  for (const std::string& choice : choices) {
    if (ImGui::Selectable(choice.empty() ? blank : choice.c_str(), choice == before))
      value = choice;
  }
  ImGui::EndCombo();
  return value != before;
}

void ShowTable(const Table& table) {
  if (table.RowCount() == 0 || !ImGui::BeginTable(table.Columns()[0].c_str(),
                                                  table.Columns().size(), ImGuiTableFlags_Borders))
    return;
  for (const std::string& column : table.Columns()) ImGui::TableSetupColumn(column.c_str());
  ImGui::TableHeadersRow();
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    for (const Cell& cell : table.Row(row)) {
      ImGui::TableNextColumn();
      ShowText(cell.Text());
    }
  }
  ImGui::EndTable();
}

// `make` is called, once, when `size` is empty.
void ShowPicture(ConsoleState& state, unsigned texture, cv::Size& size,
                 const std::function<cv::Mat()>& make) {
  if (size.empty()) {
    size = {1, 1};
    state.Try([&] {
      const cv::Mat picture = make();
      const ImVec2 room = ImGui::GetContentRegionAvail();
      const cv::Size fitting = cv::Size2f(picture.size()) *
                               std::min({1.0F, room.x / picture.cols, room.y / picture.rows});
      GlWindow::Upload(texture, Rescale(picture, fitting));
      size = fitting;
    });
  }
  if (size.width > 1)
    ImGui::Image(std::bit_cast<ImTextureID>(std::uintptr_t{texture}),
                 ImVec2(size.width, size.height));
}

// Made of the practice or training pictures, so that a participant who looks on sees no test image.
cv::Mat PreviewOf(const Study& study, const Condition& condition) {
  const StimulusOptions& options = study.protocol.stimuli;
  const Manifest manifest = study.Stimuli();
  SheetRow row{"target, distractor and mask"};
  cv::Mat base;
  for (const std::string& label : options.images.Labels()) {
    const auto entry = std::ranges::find_if(manifest.entries, [&](const ManifestEntry& one) {
      return one.truth == label && (one.role == Role::kTraining || one.role == Role::kPracticeBase);
    });
    if (entry == manifest.entries.end())
      throw InputError("This study has neither practice nor training images to preview.");
    base = manifest.Load(*entry);
    row.pictures.push_back(Render(base, options.RecipeFor(condition), Seed{}.Derive(label)).image);
  }
  if (options.MaskFor(condition).kind != MaskKind::kNone)
    row.pictures.push_back(RenderMask(base, options.MaskFor(condition), Seed{}).image);
  return ContactSheet({row}, base.rows);
}

void ShowHistogram(const DisplayCheck& check) {
  constexpr int kBins = 61;
  const double period_ms = 1000 / check.refresh_hz;
  std::array<float, kBins> counts{};
  for (const double interval_ms : check.intervals_ms)
    ++counts[std::lround(
        std::clamp((interval_ms - period_ms) * 10 + kBins / 2.0 - 0.5, 0.0, kBins - 1.0))];
  ImGui::PlotHistogram("##intervals", counts.data(), kBins, 0, nullptr, 0, FLT_MAX,
                       {ImGui::GetContentRegionAvail().x, 160});
  ShowText(fmt::format(
      "Frame intervals, from {:.1f} ms or less to {:.1f} ms or more, in steps of 0.1 ms.",
      period_ms - 3, period_ms + 3));
}

}  // namespace

void ShowProblem(const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(180, 30, 0, 255));
  ShowText(text);
  ImGui::PopStyleColor();
}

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
  if (ImGui::Button("Next free ID"))
    state.Try([&] { request = {.participant = NextFreeId(state.study->folder)}; });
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
  if (!state.check)
    return ShowText("The check takes two seconds. Each session also runs it before it starts.");
  ShowText(Describe(*state.check));
  if (state.check->refresh_hz > 0) ShowHistogram(*state.check);
  if (!state.refusal.empty()) return ShowProblem(state.refusal);
  ShowTable(FrameTable(FramesOf(*state.study, state.check->refresh_hz)));
  ShowText("This screen can run the study.");
}

void PreviewPage(ConsoleState& state) {
  std::vector<std::string> names;
  for (const Condition& condition : state.study->protocol.stimuli.Conditions())
    names.push_back(condition.Name());
  if (state.previewed_condition.empty()) state.previewed_condition = names[0];
  if (Choose("Condition", state.previewed_condition, names)) state.preview_size = {};
  ShowPicture(state, kPreviewTexture, state.preview_size,
              [&] { return PreviewOf(*state.study, ParseCondition(state.previewed_condition)); });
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
    if (20 * status->timing_ok < 19 * status->done)
      ShowProblem(
          "More than 1 trial in 20 had bad timing. Close other programs, and check the screen.");
  }
  if (state.session_output.empty()) return;
  ImGui::Separator();
  const std::vector<std::string> lines = SplitAt(state.session_output, '\n');
  for (const std::string& line : std::span(lines).last(std::min<std::size_t>(lines.size(), 16)))
    ImGui::TextColored({0.3F, 0.3F, 0.3F, 1}, "%s", line.c_str());
}

void InspectPage(ConsoleState& state) {
  std::vector<std::string> names;
  for (const ModelSpec& model : state.study->protocol.models) {
    if (model.HasPrototypes()) names.push_back(model.name);
  }
  if (names.empty()) return ShowText("The protocol has no model with prototypes.");
  const bool first_visit = state.inspected_model.empty();
  if (first_visit) state.inspected_model = names[0];
  bool changed = Choose("Model", state.inspected_model, names) || first_visit;
  if (changed) state.Try([&] { state.inspector.emplace(*state.study, state.inspected_model, 0); });
  if (!state.inspector) return;
  const std::vector<ManifestEntry>& stimuli = state.inspector->Stimuli();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(kFieldWidth);
  changed |= ImGui::SliderInt("Stimulus", &state.inspected_stimulus, 0,
                              static_cast<int>(stimuli.size()) - 1);
  const ManifestEntry& stimulus =
      stimuli[std::clamp<int>(state.inspected_stimulus, 0, stimuli.size() - 1)];
  std::optional<double> level;
  if (const Factor* factor = state.inspector->Slider()) {
    const auto [lowest, highest] = std::ranges::minmax(factor->levels, {}, ParseNumber);
    if (changed) state.inspected_level = stimulus.condition.Number(factor->name).value_or(0);
    ImGui::SetNextItemWidth(2 * kFieldWidth);
    changed |= ImGui::SliderFloat(factor->name.c_str(), &state.inspected_level,
                                  *ParseNumber(lowest), *ParseNumber(highest), "%.2f");
    level = ParseNumber(fmt::format("{}", state.inspected_level));
  }
  if (changed) state.inspection_size = {};
  ShowPicture(state, kInspectionTexture, state.inspection_size,
              [&] { return state.inspector->Picture(stimulus, level); });
}

}  // namespace firstsweep
