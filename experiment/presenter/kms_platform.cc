// A screen with no display server.
#include <poll.h>

#include "experiment/presenter/platform.h"

// SDL_syswm.h brings in Xlib's macros, which must come after our own headers.
// clang-format off
#include <SDL.h>
#include <SDL_syswm.h>
// clang-format on

namespace firstsweep {
namespace {

// A window's first swap sets the mode, which sends no event.
constexpr int kLongestFlipWaitMs = 100;

class KmsPlatform : public Platform {
 public:
  explicit KmsPlatform(SDL_Window* window) : Platform(window) {
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    SDL_GetWindowWMInfo(window, &info);
    device_ = info.info.kmsdrm.drm_fd;
  }

  // SDL's swap only queues the flip, and a third buffer lets drawing go on meanwhile. The flip's
  // event is left unread, because SDL's next swap waits for it.
  void Swap(Flip& flip) override {
    SDL_GL_SwapWindow(Window());
    pollfd flipped{device_, POLLIN, 0};
    if (poll(&flipped, 1, kLongestFlipWaitMs) > 0) flip.onset_s = MonotonicNow();
  }

 private:
  int device_ = -1;
};

}  // namespace

std::unique_ptr<Platform> MakeKmsPlatform(SDL_Window* window) {
  return std::make_unique<KmsPlatform>(window);
}

}  // namespace firstsweep
