#pragma once

#include <cstdint>
#include <memory>

struct xcb_connection_t;

namespace firstsweep {

// Asks the X server's Present extension how a window's frames reach the screen. OML_sync_control
// dates a copy into a compositor's buffer just as it dates a page flip.
class X11PageFlips {
 public:
  X11PageFlips(const char* display_name, std::uint32_t window);

  // Takes in the reports that have arrived.
  void Read();
  // Whether the latest frame reported was a page flip.
  [[nodiscard]] bool Flipping() const { return flipping_; }

 private:
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_;
  bool flipping_ = false;
};

}  // namespace firstsweep
