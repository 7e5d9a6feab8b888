#include "experiment/presenter/x11_keyboard.h"

// Xlib's macros must come after our own headers.
// clang-format off
#include <X11/extensions/XInput2.h>
// clang-format on

namespace firstsweep {
namespace {

// X adds this to Linux's key codes.
constexpr int kKeyCodeOffset = 8;

}  // namespace

struct X11Keyboard::Connection {
  std::unique_ptr<Display, int (*)(Display*)> display;
};

X11Keyboard::X11Keyboard(const char* display_name, std::uint32_t window, InputQueue& input)
    : connection_(new Connection{{XOpenDisplay(display_name), XCloseDisplay}}), input_(input) {
  Display* display = connection_->display.get();
  int major = 2;
  int minor = 2;
  if (display == nullptr || XIQueryVersion(display, &major, &minor) != Success) return;
  std::array<unsigned char, XIMaskLen(XI_LASTEVENT)> bits{};
  XISetMask(bits.data(), XI_RawKeyPress);
  XISetMask(bits.data(), XI_RawKeyRelease);
  XIEventMask mask{XIAllMasterDevices, bits.size(), bits.data()};
  XISelectEvents(display, DefaultRootWindow(display), &mask, 1);
  XSelectInput(display, window, FocusChangeMask);
  XSync(display, False);
  // That may have read events into Xlib's queue, where the listener's poll cannot see them.
  ReadEvents(MonotonicNow());
  listener_ = WatchForInput(ConnectionNumber(display), [this](double time_s) {
    ReadEvents(time_s);
    return true;
  });
}

X11Keyboard::~X11Keyboard() = default;

void X11Keyboard::ReadEvents(double time_s) {
  Display* display = connection_->display.get();
  while (XPending(display) > 0) {
    XEvent event;
    XNextEvent(display, &event);
    if (event.type == FocusOut && event.xfocus.mode == NotifyGrab) grabbed_ = true;
    if (event.type == FocusIn) grabbed_ = event.xfocus.mode == NotifyWhileGrabbed;
    if (XGetEventData(display, &event.xcookie) == 0) continue;
    input_.KeyChanged(static_cast<XIRawEvent*>(event.xcookie.data)->detail - kKeyCodeOffset,
                      event.xcookie.evtype == XI_RawKeyPress, time_s);
    XFreeEventData(display, &event.xcookie);
  }
}

}  // namespace firstsweep
