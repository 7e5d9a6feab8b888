#include "tests/rig/keyboard.h"

#include <algorithm>
#include <stdexcept>

#include "experiment/keys.h"

// clang-format off
#include <X11/extensions/XTest.h>
// clang-format on

namespace firstsweep {

struct Keyboard::Connection {
  std::unique_ptr<Display, int (*)(Display*)> display;
  Window focused = 0;
};

Keyboard::Keyboard(const std::string& display)
    : connection_(new Connection{{XOpenDisplay(display.c_str()), XCloseDisplay}}) {
  if (!connection_->display) throw std::runtime_error("cannot open " + display);
}

Keyboard::~Keyboard() = default;

void Keyboard::Set(std::string_view key, bool down) {
  XTestFakeKeyEvent(connection_->display.get(),
                    std::ranges::find(KeyCodes(), key, &KeyCode::name)->code + 8,
                    down ? True : False, 0);
  XFlush(connection_->display.get());
}

void Keyboard::Tap(std::string_view key) {
  Set(key, true);
  Set(key, false);
}

void Keyboard::StealFocus() {
  Display* display = connection_->display.get();
  int ignored = 0;
  XGetInputFocus(display, &connection_->focused, &ignored);
  const Window thief =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 900, 700, 10, 10, 0, 0, 0);
  XMapWindow(display, thief);
  XSetInputFocus(display, thief, RevertToNone, CurrentTime);
  XSync(display, False);
}

void Keyboard::ReturnFocus() {
  XSetInputFocus(connection_->display.get(), connection_->focused, RevertToNone, CurrentTime);
  XSync(connection_->display.get(), False);
}

void Keyboard::SetGrab(bool grabbed) {
  Display* display = connection_->display.get();
  if (grabbed) {
    XGrabKeyboard(display, DefaultRootWindow(display), False, GrabModeAsync, GrabModeAsync,
                  CurrentTime);
  } else {
    XUngrabKeyboard(display, CurrentTime);
  }
  XSync(display, False);
}

}  // namespace firstsweep
