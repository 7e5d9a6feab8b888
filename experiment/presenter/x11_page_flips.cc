#include "experiment/presenter/x11_page_flips.h"

#include <xcb/present.h>

#include <cstdlib>

namespace firstsweep {

X11PageFlips::X11PageFlips(const char* display_name, std::uint32_t window)
    : connection_(xcb_connect(display_name, nullptr), xcb_disconnect) {
  xcb_present_select_input(connection_.get(), xcb_generate_id(connection_.get()), window,
                           XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY);
  xcb_flush(connection_.get());
}

void X11PageFlips::Read() {
  while (xcb_generic_event_t* event = xcb_poll_for_event(connection_.get())) {
    const auto* report = reinterpret_cast<xcb_present_complete_notify_event_t*>(event);
    if (event->response_type == XCB_GE_GENERIC &&
        report->kind == XCB_PRESENT_COMPLETE_KIND_PIXMAP) {
      flipping_ = report->mode == XCB_PRESENT_COMPLETE_MODE_FLIP;
    }
    std::free(event);
  }
}

}  // namespace firstsweep
