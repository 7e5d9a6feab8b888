#include "app/console/picture_pages.h"

#include <fmt/format.h>
#include <imgui.h>

#include <bit>

#include "app/console/widgets.h"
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
  if (size.width > 1) {
    ImGui::Image(std::bit_cast<ImTextureID>(std::uintptr_t{texture}),
                 ImVec2(size.width, size.height));
  }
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
    if (entry == manifest.entries.end()) {
      throw InputError("This study has neither practice nor training images to preview.");
    }
    base = manifest.Load(*entry);
    row.pictures.push_back(Render(base, options.RecipeFor(condition), Seed{}.Derive(label)).image);
  }
  if (options.MaskFor(condition).kind != MaskKind::kNone) {
    row.pictures.push_back(RenderMask(base, options.MaskFor(condition), Seed{}).image);
  }
  return ContactSheet({row}, base.rows);
}

}  // namespace

void PreviewPage(ConsoleState& state) {
  std::vector<std::string> names;
  for (const Condition& condition : state.study->protocol.stimuli.Conditions()) {
    names.push_back(condition.Name());
  }
  if (state.previewed_condition.empty()) state.previewed_condition = names[0];
  if (Choose("Condition", state.previewed_condition, names)) state.preview_size = {};
  ShowPicture(state, kPreviewTexture, state.preview_size,
              [&] { return PreviewOf(*state.study, ParseCondition(state.previewed_condition)); });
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
  changed |=
      ImGui::SliderInt("Stimulus", &state.inspected_stimulus, 0,
                       static_cast<int>(stimuli.size()) - 1, "%d", ImGuiSliderFlags_AlwaysClamp);
  const ManifestEntry& stimulus =
      stimuli[std::clamp<int>(state.inspected_stimulus, 0, stimuli.size() - 1)];
  std::optional<double> level;
  if (const Factor* factor = state.inspector->Slider()) {
    const auto [lowest, highest] = std::ranges::minmax(factor->levels, {}, ParseNumber);
    if (changed) state.inspected_level = stimulus.condition.Number(factor->name).value_or(0);
    ImGui::SetNextItemWidth(2 * kFieldWidth);
    changed |=
        ImGui::SliderFloat(factor->name.c_str(), &state.inspected_level, *ParseNumber(lowest),
                           *ParseNumber(highest), "%.2f", ImGuiSliderFlags_AlwaysClamp);
    level = ParseNumber(fmt::format("{}", state.inspected_level));
  }
  if (changed) state.inspection_size = {};
  ShowPicture(state, kInspectionTexture, state.inspection_size,
              [&] { return state.inspector->Picture(stimulus, level); });
}

}  // namespace firstsweep
