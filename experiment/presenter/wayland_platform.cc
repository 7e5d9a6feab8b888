// Onsets from wp_presentation, and keys from a wl_keyboard of our own, which keeps their times.
// SDL_PumpEvents dispatches both.
#include <presentation-time.h>
#include <unistd.h>
#include <wayland-client.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "experiment/presenter/platform.h"

// SDL_syswm.h brings in Xlib's macros, which must come after our own headers.
// clang-format off
#include <SDL.h>
#include <SDL_syswm.h>
// clang-format on

namespace firstsweep {
namespace {

constexpr double kLongestFeedbackWaitS = 0.06;

class WaylandPlatform : public Platform {
 public:
  WaylandPlatform(SDL_Window* window, InputQueue& input) : Platform(window), input_(input) {
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    SDL_GetWindowWMInfo(window, &info);
    surface_ = info.info.wl.surface;
    static constexpr wl_registry_listener kListener = {OnGlobal, [](auto...) {}};
    registry_ = wl_display_get_registry(info.info.wl.display);
    wl_registry_add_listener(registry_, &kListener, this);
    // One trip for the globals, and one for what they announce.
    wl_display_roundtrip(info.info.wl.display);
    wl_display_roundtrip(info.info.wl.display);
  }

  ~WaylandPlatform() override {
    for (Request& request : requests_) request.Close();
    if (keyboard_ != nullptr) wl_keyboard_destroy(keyboard_);
    if (seat_ != nullptr) wl_seat_destroy(seat_);
    if (presentation_ != nullptr) wp_presentation_destroy(presentation_);
    wl_registry_destroy(registry_);
  }

  void Swap(Flip& flip) override {
    if (presentation_ == nullptr) return Platform::Swap(flip);
    static constexpr wp_presentation_feedback_listener kListener = {
        [](auto...) {}, OnPresented,
        [](void* request, auto...) { static_cast<Request*>(request)->Close(); }};
    Request& request = requests_[requested_++ % requests_.size()];
    request.Close();
    request = {this, &flip, wp_presentation_feedback(presentation_, surface_)};
    wp_presentation_feedback_add_listener(request.feedback, &kListener, &request);
    SDL_GL_SwapWindow(Window());
    SDL_PumpEvents();
  }

  void Settle() override {
    const double until_s = MonotonicNow() + kLongestFeedbackWaitS;
    while (std::ranges::any_of(requests_, &Request::feedback) && MonotonicNow() < until_s) {
      usleep(200);
      SDL_PumpEvents();
    }
    for (Request& request : requests_) request.Close();
  }

  [[nodiscard]] bool StampsKeys() const override { return keyboard_ != nullptr; }

  void Describe(ScreenInfo& screen) const override {
    Platform::Describe(screen);
    if (StampsKeys()) screen.facts["keys"] = "wl_keyboard, stamped by the compositor to 1 ms";
    if (presentation_ == nullptr) {
      screen.unfit =
          "This compositor has no wp_presentation, so onsets are unknown. Log in to an X11 "
          "session.";
      return;
    }
    if (ScaleIsFractional()) {
      screen.unfit =
          "The desktop's scale is fractional, so the compositor may resample the stimuli. Set this "
          "screen's scale to 100% or 200%.";
    }
    screen.onset_source = "wp_presentation";
    const std::array names = {"vsync", "hardware_clock", "hardware_completion", "zero_copy"};
    for (std::size_t bit = 0; bit < names.size(); ++bit) {
      screen.facts[names[bit]] = (flags_ >> bit & 1U) != 0 ? "yes" : "no";
    }
  }

 private:
  struct Request {
    WaylandPlatform* platform = nullptr;
    Flip* flip = nullptr;
    struct wp_presentation_feedback* feedback = nullptr;

    void Close() {
      if (feedback != nullptr) wp_presentation_feedback_destroy(feedback);
      feedback = nullptr;
    }
  };

  // SDL then works the buffer's size out from a rounded one, and can miss the screen's by a pixel.
  [[nodiscard]] bool ScaleIsFractional() const {
    int width = 1;
    int width_px = 0;
    SDL_GetWindowSize(Window(), &width, nullptr);
    SDL_GL_GetDrawableSize(Window(), &width_px, nullptr);
    return width_px % width != 0;
  }

  static WaylandPlatform& Self(void* data) { return *static_cast<WaylandPlatform*>(data); }

  static void OnGlobal(void* data, wl_registry* registry, std::uint32_t name, const char* interface,
                       std::uint32_t /*version*/) {
    WaylandPlatform& self = Self(data);
    if (std::string_view(interface) == wp_presentation_interface.name) {
      static constexpr wp_presentation_listener kListener = {
          [](void* owner, wp_presentation*, std::uint32_t clock) {
            Self(owner).clock_ = static_cast<clockid_t>(clock);
          }};
      self.presentation_ = static_cast<wp_presentation*>(
          wl_registry_bind(registry, name, &wp_presentation_interface, 1));
      wp_presentation_add_listener(self.presentation_, &kListener, data);
    } else if (std::string_view(interface) == wl_seat_interface.name && self.seat_ == nullptr) {
      static constexpr wl_seat_listener kListener = {OnCapabilities, [](auto...) {}};
      self.seat_ = static_cast<wl_seat*>(wl_registry_bind(registry, name, &wl_seat_interface, 1));
      wl_seat_add_listener(self.seat_, &kListener, data);
    }
  }

  static void OnCapabilities(void* data, wl_seat* seat, std::uint32_t capabilities) {
    WaylandPlatform& self = Self(data);
    const bool plugged_in = (capabilities & WL_SEAT_CAPABILITY_KEYBOARD) != 0;
    if (plugged_in == (self.keyboard_ != nullptr)) return;
    if (!plugged_in) {
      // It would stay silent even after a keyboard has come back.
      wl_keyboard_destroy(std::exchange(self.keyboard_, nullptr));
      return self.ReleaseKeys();
    }
    static constexpr wl_keyboard_listener kListener = {
        [](void*, wl_keyboard*, std::uint32_t, std::int32_t keymap, std::uint32_t) {
          close(keymap);
        },
        [](auto...) {},
        // No release is sent for a key that is down when the focus leaves.
        [](void* owner, auto...) { Self(owner).ReleaseKeys(); }, OnKey, [](auto...) {},
        [](auto...) {}};
    self.keyboard_ = wl_seat_get_keyboard(seat);
    wl_keyboard_add_listener(self.keyboard_, &kListener, data);
  }

  void ReleaseKeys() {
    for (const KeyCode& key : KeyCodes()) input_.KeyChanged(key.code, false, 0);
  }

  // The time is whole milliseconds in 32 bits. The protocol leaves its clock open, so it is used
  // only if it is the recent past on ours.
  static void OnKey(void* data, wl_keyboard* /*keyboard*/, std::uint32_t /*serial*/,
                    std::uint32_t time_ms, std::uint32_t code, std::uint32_t state) {
    const double now_s = MonotonicNow();
    const auto now_ms = static_cast<std::uint64_t>(now_s * 1000);
    const std::uint32_t age_ms = static_cast<std::uint32_t>(now_ms) - time_ms;
    Self(data).input_.KeyChanged(
        static_cast<int>(code), state == WL_KEYBOARD_KEY_STATE_PRESSED,
        age_ms < 5000 ? (static_cast<double>(now_ms - age_ms) + 0.5) / 1000 : now_s);
  }

  static void OnPresented(void* data, struct wp_presentation_feedback* /*feedback*/,
                          std::uint32_t seconds_high, std::uint32_t seconds_low,
                          std::uint32_t nanoseconds, std::uint32_t /*period*/,
                          std::uint32_t count_high, std::uint32_t count_low, std::uint32_t flags) {
    Request& request = *static_cast<Request*>(data);
    double time_s = seconds_high * 0x1p32 + seconds_low + nanoseconds * 1e-9;
    if (request.platform->clock_ != CLOCK_MONOTONIC) {
      timespec theirs{};
      clock_gettime(request.platform->clock_, &theirs);
      time_s += MonotonicNow() -
                (static_cast<double>(theirs.tv_sec) + static_cast<double>(theirs.tv_nsec) * 1e-9);
    }
    request.flip->onset_s = time_s;
    // The count means nothing unless the frame was tied to a refresh.
    const std::int64_t count = std::int64_t{count_high} << 32U | count_low;
    if (count != 0 && (flags & WP_PRESENTATION_FEEDBACK_KIND_VSYNC) != 0) {
      request.flip->refresh = count;
    }
    request.platform->flags_ = flags;
    request.Close();
  }

  InputQueue& input_;
  wl_surface* surface_ = nullptr;
  wl_registry* registry_ = nullptr;
  wp_presentation* presentation_ = nullptr;
  wl_seat* seat_ = nullptr;
  wl_keyboard* keyboard_ = nullptr;
  clockid_t clock_ = CLOCK_MONOTONIC;
  std::uint32_t flags_ = 0;
  std::array<Request, 16> requests_;
  std::size_t requested_ = 0;
};

}  // namespace

std::unique_ptr<Platform> MakeWaylandPlatform(SDL_Window* window, InputQueue& input) {
  return std::make_unique<WaylandPlatform>(window, input);
}

}  // namespace firstsweep
