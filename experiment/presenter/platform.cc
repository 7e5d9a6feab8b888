#include "experiment/presenter/platform.h"

#include "experiment/presenter/gl.h"

namespace firstsweep {

// A swap may return at once, but drawing into the next buffer has to wait for it. The next
// frame's clear wipes the point out.
void Platform::Swap(Flip& flip) {
  SDL_GL_SwapWindow(window_);
  FIRSTSWEEP_GL(glBegin)(GL_POINTS);
  FIRSTSWEEP_GL(glVertex2i)(1, 1);
  FIRSTSWEEP_GL(glEnd)();
  FIRSTSWEEP_GL(glFinish)();
  flip.onset_s = MonotonicNow();
}

bool Platform::HasFocus() const { return SDL_GetKeyboardFocus() == window_; }

void Platform::Describe(ScreenInfo& screen) const {
  screen.onset_source = "estimate";
  screen.facts["keys"] = "stamped when SDL is pumped";
}

}  // namespace firstsweep
