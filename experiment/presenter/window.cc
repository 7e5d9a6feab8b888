#include "experiment/presenter/window.h"

#include <fmt/format.h>

#include "experiment/presenter/gl.h"

namespace firstsweep {

Video::Video() {
  // SDL tries X11 first, which on a Wayland desktop is Xwayland. Its other drivers show nothing.
  const bool wayland = SDL_getenv("WAYLAND_DISPLAY") != nullptr;
  SDL_SetHint(SDL_HINT_VIDEODRIVER, wayland ? "wayland,x11" : "x11,kmsdrm");
  SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
    throw InputError(fmt::format(
        "There is no display to open a window on ({}). Run this on the lab machine's own desktop.",
        SDL_GetError()));
  }
}

Video::~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }

std::vector<ScreenInfo> Video::Screens() {
  std::vector<ScreenInfo> screens;
  for (int index = 0; index < SDL_GetNumVideoDisplays(); ++index) {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(index, &mode);
    const char* name = SDL_GetDisplayName(index);
    ScreenInfo& screen = screens.emplace_back(ScreenInfo{.name = name == nullptr ? "unnamed" : name,
                                                         .width_px = mode.w,
                                                         .height_px = mode.h,
                                                         .nominal_hz = 1.0 * mode.refresh_rate});
    for (int other = 0; other < SDL_GetNumDisplayModes(index); ++other) {
      if (SDL_GetDisplayMode(index, other, &mode) == 0) {
        screen.mode_rates_hz.push_back(mode.refresh_rate);
      }
    }
  }
  return screens;
}

GlWindow::GlWindow(const std::string& title, int screen, cv::Size size)
    : window_(nullptr, SDL_DestroyWindow), context_(nullptr, SDL_GL_DeleteContext) {
  SDL_Rect bounds{};
  if (SDL_GetDisplayBounds(screen, &bounds) != 0) {
    throw InputError(fmt::format("There is no screen {}. Choose --screen from 1 to {}.", screen + 1,
                                 SDL_GetNumVideoDisplays()));
  }
  // SDL asks for 3, 3 and 2 bits unless told, and may get less than it asks.
  constexpr std::array kColours = {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE};
  for (const SDL_GLattr colour : kColours) SDL_GL_SetAttribute(colour, 8);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  const int centre = SDL_WINDOWPOS_CENTERED_DISPLAY(screen);
  window_.reset(SDL_CreateWindow(title.c_str(), centre, centre,
                                 size.empty() ? bounds.w : std::min(size.width, bounds.w),
                                 size.empty() ? bounds.h : std::min(size.height, bounds.h),
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI |
                                     (size.empty() ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0)));
  if (window_) context_.reset(SDL_GL_CreateContext(window_.get()));
  for (const SDL_GLattr colour : kColours) {
    int bits = 0;
    if (context_ && SDL_GL_GetAttribute(colour, &bits) == 0 && bits >= 8) continue;
    throw InputError(fmt::format(
        "No OpenGL window of 8 bits a colour can be opened ({}). Install the graphics driver.",
        SDL_GetError()));
  }
  // Whether this works is for the display check to measure; its answer says nothing.
  SDL_GL_SetSwapInterval(1);
  FIRSTSWEEP_GL(glDisable)(GL_DITHER);
}

cv::Size GlWindow::SizePx() const {
  cv::Size size;
  SDL_GL_GetDrawableSize(Handle(), &size.width, &size.height);
  return size;
}

int GlWindow::ScreenWidthPx() const {
  SDL_Rect bounds{};
  int width = 1;
  SDL_GetDisplayBounds(SDL_GetWindowDisplayIndex(Handle()), &bounds);
  SDL_GetWindowSize(Handle(), &width, nullptr);
  const bool whole = (SDL_GetWindowFlags(Handle()) & SDL_WINDOW_FULLSCREEN) != 0;
  return whole ? SizePx().width : bounds.w * SizePx().width / width;
}

void GlWindow::Upload(unsigned texture, const cv::Mat& picture) {
  const cv::Mat pixels = picture.isContinuous() ? picture : picture.clone();
  FIRSTSWEEP_GL(glBindTexture)(GL_TEXTURE_2D, texture);
  FIRSTSWEEP_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  FIRSTSWEEP_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  FIRSTSWEEP_GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 1);
  FIRSTSWEEP_GL(glTexImage2D)
  (GL_TEXTURE_2D, 0, GL_RGB8, pixels.cols, pixels.rows, 0,
   pixels.channels() == 1 ? GL_LUMINANCE : GL_BGR, GL_UNSIGNED_BYTE, pixels.data);
}

void GlWindow::Clear(int grey) const {
  const cv::Size size = SizePx();
  FIRSTSWEEP_GL(glViewport)(0, 0, size.width, size.height);
  FIRSTSWEEP_GL(glLoadIdentity)();
  FIRSTSWEEP_GL(glOrtho)(0, size.width, size.height, 0, -1, 1);
  Fill({{}, size}, grey);
}

void GlWindow::Fill(cv::Rect area, int grey) const {
  const float level = static_cast<float>(grey) / 255;
  FIRSTSWEEP_GL(glEnable)(GL_SCISSOR_TEST);
  FIRSTSWEEP_GL(glScissor)(area.x, SizePx().height - area.br().y, area.width, area.height);
  FIRSTSWEEP_GL(glClearColor)(level, level, level, 1);
  FIRSTSWEEP_GL(glClear)(GL_COLOR_BUFFER_BIT);
  FIRSTSWEEP_GL(glDisable)(GL_SCISSOR_TEST);
}

void GlWindow::Draw(unsigned texture, cv::Rect area) {
  FIRSTSWEEP_GL(glEnable)(GL_TEXTURE_2D);
  FIRSTSWEEP_GL(glBindTexture)(GL_TEXTURE_2D, texture);
  FIRSTSWEEP_GL(glBegin)(GL_TRIANGLE_STRIP);
  for (int corner = 0; corner < 4; ++corner) {
    FIRSTSWEEP_GL(glTexCoord2i)(corner % 2, corner / 2);
    FIRSTSWEEP_GL(glVertex2i)(area.x + corner % 2 * area.width, area.y + corner / 2 * area.height);
  }
  FIRSTSWEEP_GL(glEnd)();
  FIRSTSWEEP_GL(glDisable)(GL_TEXTURE_2D);
}

}  // namespace firstsweep
