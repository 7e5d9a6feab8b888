#include "app/console/console.h"

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

#include "app/console/pages.h"
#include "app/console/picture_pages.h"
#include "app/console/widgets.h"
#include "experiment/presenter/font.h"
#include "experiment/presenter/window.h"

namespace firstsweep {
namespace {

// ImGui needs a few frames to settle after an event.
constexpr int kFramesAfterAnEvent = 3;

class Gui {
 public:
  explicit Gui(const GlWindow& window) {
    ImGui::CreateContext();
    ImGui::StyleColorsLight();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    // Latin, Greek and Cyrillic, and punctuation.
    static constexpr std::array<ImWchar, 5> kLetters = {0x20, 0x52F, 0x2000, 0x206F, 0};
    io.Fonts->AddFontFromFileTTF(Font::File().c_str(), 18, nullptr, kLetters.data());
    ImGui::GetStyle().ItemSpacing = {10, 8};
    ImGui::GetStyle().FrameBorderSize = 1;
    ImGui_ImplSDL2_InitForOpenGL(window.Handle(), window.Context());
    ImGui_ImplOpenGL3_Init();
  }
  ~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
  }
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
};

void DrawConsole(ConsoleState& state) {
  constexpr std::array<std::pair<const char*, void (*)(ConsoleState&)>, 6> kPages = {
      {{"Study", StudyPage},
       {"Participant", ParticipantPage},
       {"Screen", ScreenPage},
       {"Preview", PreviewPage},
       {"Run", RunPage},
       {"Inside a model", InspectPage}}};
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("console", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::BeginChild("pages", {150, 0}, true);
  ImGui::BeginDisabled(!state.study);
  for (std::size_t page = 0; page < kPages.size(); ++page) {
    if (ImGui::Selectable(kPages[page].first, state.page == page, 0, {0, 32})) state.page = page;
  }
  ImGui::EndDisabled();
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::BeginChild("page", {0, 0}, true);
  ImGui::PushTextWrapPos();
  kPages[state.study ? state.page : 0].second(state);
  if (!state.error.empty()) ShowProblem(state.error);
  ImGui::PopTextWrapPos();
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace

// A session is a process of its own, so that nothing here can disturb it or take it down. Between
// its breaks the console has no events, and draws nothing.
void RunConsole(const std::filesystem::path& study) {
  const GlWindow window("firstsweep console", 0, {1024, 768});
  const Gui gui(window);
  ConsoleState state;
  if (!study.empty()) state.Try([&] { state.Open(study); });
  for (int frames_left = kFramesAfterAnEvent;;) {
    SDL_Event event;
    if (SDL_WaitEventTimeout(&event, frames_left > 0 ? 1 : 250) != 0) {
      ImGui_ImplSDL2_ProcessEvent(&event);
      frames_left = kFramesAfterAnEvent;
      if (event.type == SDL_QUIT && !state.Running()) return;
      if (event.type == SDL_QUIT) {
        state.error = "A session is running. Stop it with Escape and Q in its window first.";
      }
      // This ImGui keeps no queue, so each press and release needs a frame of its own.
      if (event.type == SDL_MOUSEMOTION && SDL_PollEvent(nullptr) != 0) continue;
    }
    if (state.FollowSession()) frames_left = kFramesAfterAnEvent;
    if (frames_left == 0) continue;
    --frames_left;
    SDL_GL_MakeCurrent(window.Handle(), window.Context());
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    DrawConsole(state);
    ImGui::Render();
    window.Clear(255);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window.Handle());
    if (state.deferred) state.Try(std::exchange(state.deferred, nullptr));
  }
}

}  // namespace firstsweep
