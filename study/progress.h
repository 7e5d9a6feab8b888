#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace firstsweep {

// How libraries speak while they work. Either callback may be empty.
struct Progress {
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> on_step;
  std::function<void(std::string_view message)> on_note;

  void Note(std::string_view message) const;
};

// Counts the steps of one task, from any number of threads. `progress` must outlive it.
class ProgressCounter {
 public:
  ProgressCounter(const Progress& progress, std::string task, std::size_t total);

  void Advance(std::size_t steps = 1);

 private:
  const Progress& progress_;
  std::string task_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace firstsweep
