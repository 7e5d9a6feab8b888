#include "app/terminal_progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <map>
#include <memory>

namespace firstsweep {
namespace {

std::string RoughDuration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", seconds);
  if (seconds < 5400) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

// A terminal gets one line that is redrawn; a log gets a new line now and then.
class ProgressLine {
 public:
  void Step(std::string_view task, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    Clock::time_point& start = starts_[std::string(task)];
    if (done == 0) start = now;
    if (done >= total) Erase();
    if (done == 0 || done >= total || Seconds(now - printed_).count() < (terminal_ ? 0.2 : 5)) {
      return;
    }
    const double left_s = Seconds(now - start).count() * static_cast<double>(total - done) /
                          static_cast<double>(done);
    Erase();
    fmt::print(stderr, "{}: {} of {}, about {} left{}", task, done, total, RoughDuration(left_s),
               terminal_ ? "" : "\n");
    printed_ = now;
    line_open_ = terminal_;
  }

  void Note(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    Erase();
    fmt::print(stderr, "{}\n", message);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  void Erase() {
    if (line_open_) fmt::print(stderr, "\r\x1b[K");
    line_open_ = false;
  }

  std::mutex mutex_;
  std::map<std::string, Clock::time_point> starts_;
  Clock::time_point printed_ = Clock::now();
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  bool line_open_ = false;
};

}  // namespace

Progress TerminalProgress() {
  const auto line = std::make_shared<ProgressLine>();
  return {.on_step = [line](std::string_view task, std::size_t done,
                            std::size_t total) { line->Step(task, done, total); },
          .on_note = [line](std::string_view message) { line->Note(message); }};
}

}  // namespace firstsweep
