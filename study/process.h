#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace firstsweep {

// A program from PATH, started with no shell and no input. It is asked to end with this object.
class Process {
 public:
  // Throws std::system_error if it cannot start. An empty `folder` is the current one.
  explicit Process(std::vector<std::string> command, const std::filesystem::path& folder = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // The exit status, or 128 plus the signal. `Poll` gives nothing while the program runs.
  int Wait();
  [[nodiscard]] std::optional<int> Poll();
  void Signal(int signal);

  // All that it has printed so far.
  [[nodiscard]] std::string Output() const;
  [[nodiscard]] std::string Errors() const;

 private:
  using Capture = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  void Reap(int options);

  Capture output_;
  Capture errors_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace firstsweep
