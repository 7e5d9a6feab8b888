#pragma once

#include <memory>

#include "experiment/apparatus.h"
#include "experiment/presenter/input_queue.h"

struct SDL_Window;

namespace firstsweep {

// All that differs between display systems. This base class is the one for any system: it estimates
// onsets, and leaves the keys to SDL.
class Platform {
 public:
  explicit Platform(SDL_Window* window) : window_(window) {}
  virtual ~Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;

  // Hands over what was drawn. `flip` is filled in now, or by the end of the next Settle.
  virtual void Swap(Flip& flip);
  virtual void Settle() {}
  // Whether it puts key presses into the queue itself.
  [[nodiscard]] virtual bool StampsKeys() const { return false; }
  // Whether keys are meant for the window, as of the last pump.
  [[nodiscard]] virtual bool HasFocus() const;
  // Fills in `onset_source`, `unfit` and facts.
  virtual void Describe(ScreenInfo& screen) const;

 protected:
  [[nodiscard]] SDL_Window* Window() const { return window_; }

 private:
  SDL_Window* window_;
};

// For a window of that system, whose GL context is current.
[[nodiscard]] std::unique_ptr<Platform> MakeX11Platform(SDL_Window* window, InputQueue& input);
[[nodiscard]] std::unique_ptr<Platform> MakeWaylandPlatform(SDL_Window* window, InputQueue& input);
[[nodiscard]] std::unique_ptr<Platform> MakeKmsPlatform(SDL_Window* window);

}  // namespace firstsweep
