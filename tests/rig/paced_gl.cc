// A stand-in libGL.so.1. Xvfb ticks like a monitor, but its GL swaps ignore the ticks. This makes
// each swap wait for one, and offers GLX_OML_sync_control from the ticks' times. All else is the
// real GLX.
#include <GL/glx.h>
#include <dlfcn.h>
#include <xcb/present.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

namespace {

template <typename Function>
Function Real(const char* name) {
  static void* const kLibrary = dlopen("libGLX.so.0", RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Function>(dlsym(kLibrary, name));
}

struct Ticks {
  xcb_connection_t* connection = xcb_connect(nullptr, nullptr);
  xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
  std::int64_t time_us = 0;
  std::int64_t count = 0;
  std::int64_t swaps = 0;

  Ticks() {
    xcb_present_select_input(connection, xcb_generate_id(connection), root,
                             XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY);
  }

  void AwaitTick(std::uint64_t target, std::uint64_t divisor) {
    xcb_present_notify_msc(connection, root, 0, target, divisor, 0);
    xcb_flush(connection);
    xcb_generic_event_t* event = xcb_wait_for_event(connection);
    if (event == nullptr) std::_Exit(1);
    const auto* tick = reinterpret_cast<xcb_present_complete_notify_event_t*>(event);
    time_us = static_cast<std::int64_t>(tick->ust);
    count = static_cast<std::int64_t>(tick->msc);
    std::free(event);
  }
};

Ticks& TheTicks() {
  static Ticks ticks;
  return ticks;
}

std::int64_t SwapAtTick(Display* display, GLXDrawable drawable, std::int64_t /*target*/,
                        std::int64_t /*divisor*/, std::int64_t /*rest*/) {
  static const auto kFinish = Real<decltype(&glXGetProcAddress)>("glXGetProcAddress")(
      reinterpret_cast<const GLubyte*>("glFinish"));
  kFinish();
  Ticks& ticks = TheTicks();
  // Xvfb rounds its count to the nearest tick, so "the next one" could skip a tick.
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  ticks.AwaitTick(ticks.count + 1, 0);
  if (ticks.time_us - (now.tv_sec * 1'000'000 + now.tv_nsec / 1000) < 500) ticks.AwaitTick(0, 1);
  Real<decltype(&glXSwapBuffers)>("glXSwapBuffers")(display, drawable);
  XSync(display, False);
  return ++ticks.swaps;
}

void SwapBuffers(Display* display, GLXDrawable drawable) { SwapAtTick(display, drawable, 0, 1, 0); }

Bool WaitForSwap(Display* /*display*/, GLXDrawable /*drawable*/, std::int64_t /*wanted*/,
                 std::int64_t* time_us, std::int64_t* count, std::int64_t* swaps) {
  *time_us = TheTicks().time_us;
  *count = TheTicks().count;
  *swaps = TheTicks().swaps;
  return True;
}

const char* ListExtensions(Display* display, int screen) {
  static const std::string kList =
      Real<decltype(&glXQueryExtensionsString)>("glXQueryExtensionsString")(display, screen) +
      std::string(std::getenv("PACED_GL_WITHOUT_OML") == nullptr ? " GLX_OML_sync_control" : "");
  return kList.c_str();
}

}  // namespace

extern "C" __GLXextFuncPtr glXGetProcAddressARB(
    const GLubyte* name) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  static const std::map<std::string, __GLXextFuncPtr> kOurs = {
      {"glXSwapBuffers", reinterpret_cast<__GLXextFuncPtr>(SwapBuffers)},
      {"glXSwapBuffersMscOML", reinterpret_cast<__GLXextFuncPtr>(SwapAtTick)},
      {"glXWaitForSbcOML", reinterpret_cast<__GLXextFuncPtr>(WaitForSwap)},
      {"glXQueryExtensionsString", reinterpret_cast<__GLXextFuncPtr>(ListExtensions)}};
  const auto found = kOurs.find(reinterpret_cast<const char*>(name));
  return found != kOurs.end() ? found->second
                              : Real<decltype(&glXGetProcAddress)>("glXGetProcAddress")(name);
}
