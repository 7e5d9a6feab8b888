// Onsets from GLX_OML_sync_control.
#include <optional>
#include <string>

#include "experiment/presenter/platform.h"
#include "experiment/presenter/x11_keyboard.h"
#include "experiment/presenter/x11_page_flips.h"

// Xlib's macros must come after our own headers.
// clang-format off
#include <SDL.h>
#include <SDL_syswm.h>
#include <GL/glx.h>
// clang-format on

namespace firstsweep {
namespace {

template <typename Function>
Function LoadGlx(const char* name) {
  return reinterpret_cast<Function>(SDL_GL_GetProcAddress(name));
}

class X11Platform : public Platform {
 public:
  X11Platform(SDL_Window* window, InputQueue& input) : Platform(window) {
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    SDL_GetWindowWMInfo(window, &info);
    display_ = info.info.x11.display;
    drawable_ = info.info.x11.window;
    // The functions exist even where they cannot be used; only this list tells.
    const auto list = LoadGlx<decltype(&glXQueryExtensionsString)>("glXQueryExtensionsString");
    const char* extensions = list == nullptr ? nullptr : list(display_, DefaultScreen(display_));
    if (extensions != nullptr &&
        std::string_view(extensions).find("GLX_OML_sync_control") != std::string::npos) {
      swap_ = LoadGlx<PFNGLXSWAPBUFFERSMSCOMLPROC>("glXSwapBuffersMscOML");
      wait_ = LoadGlx<PFNGLXWAITFORSBCOMLPROC>("glXWaitForSbcOML");
      page_flips_.emplace(DisplayString(display_), drawable_);
    }
    int ignored = 0;
    xwayland_ = XQueryExtension(display_, "XWAYLAND", &ignored, &ignored, &ignored) != 0;
    keyboard_.emplace(DisplayString(display_), drawable_, input);
  }

  void Swap(Flip& flip) override {
    if (swap_ == nullptr) return Platform::Swap(flip);
    page_flips_->Read();
    const double handed_over_s = MonotonicNow();
    // A target of 0 has passed, which with a divisor of 1 means the next refresh. Mesa flushes
    // the drawing first.
    const std::int64_t wanted = swap_(display_, drawable_, 0, 1, 0);
    std::int64_t time_us = 0;
    std::int64_t refresh = 0;
    std::int64_t swaps = 0;
    if (wanted < 0 || wait_(display_, drawable_, wanted, &time_us, &refresh, &swaps) == 0) return;
    // Drivers have answered with 0, and with an earlier frame's time. A true onset, which is that
    // of the first line of the picture, can lie a little ahead.
    const double onset_s = static_cast<double>(time_us) / 1e6;
    if (onset_s > handed_over_s - 0.001 && onset_s < MonotonicNow() + 0.005) {
      flip = {onset_s, refresh};
    }
  }

  [[nodiscard]] bool StampsKeys() const override { return keyboard_->Listening(); }
  [[nodiscard]] bool HasFocus() const override {
    return Platform::HasFocus() && !keyboard_->Grabbed();
  }

  void Describe(ScreenInfo& screen) const override {
    Platform::Describe(screen);
    if (swap_ != nullptr) {
      screen.onset_source = "oml_sync_control";
      screen.facts["page_flips"] = page_flips_->Flipping() ? "yes" : "no";
    }
    if (StampsKeys()) screen.facts["keys"] = "XInput2 raw events, stamped on arrival";
    if (xwayland_) {
      screen.unfit =
          "This is Xwayland, whose frame times are not the screen's. Unset SDL_VIDEODRIVER to use "
          "Wayland itself, or log in to an X11 session.";
    }
  }

 private:
  Display* display_ = nullptr;
  GLXDrawable drawable_ = 0;
  PFNGLXSWAPBUFFERSMSCOMLPROC swap_ = nullptr;
  PFNGLXWAITFORSBCOMLPROC wait_ = nullptr;
  bool xwayland_ = false;
  std::optional<X11PageFlips> page_flips_;
  std::optional<X11Keyboard> keyboard_;
};

}  // namespace

std::unique_ptr<Platform> MakeX11Platform(SDL_Window* window, InputQueue& input) {
  return std::make_unique<X11Platform>(window, input);
}

}  // namespace firstsweep
