#include "study/progress.h"

namespace firstsweep {

void Progress::Note(std::string_view message) const {
  if (on_note) on_note(message);
}

ProgressCounter::ProgressCounter(const Progress& progress, std::string task, std::size_t total)
    : progress_(progress), task_(std::move(task)), total_(total) {
  Advance(0);
}

void ProgressCounter::Advance(std::size_t steps) {
  const std::scoped_lock lock(mutex_);
  done_ += steps;
  if (progress_.on_step) progress_.on_step(task_, done_, total_);
}

}  // namespace firstsweep
