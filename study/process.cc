#include "study/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

#include "study/files.h"

namespace firstsweep {
namespace {

// Opened anew, so that the child's place in the file stays where it is.
std::string ReadCapture(std::FILE* capture) {
  return ReadFile(fmt::format("/proc/self/fd/{}", fileno(capture)));
}

}  // namespace

Process::Process(std::vector<std::string> command, const std::filesystem::path& folder)
    : output_(std::tmpfile(), std::fclose), errors_(std::tmpfile(), std::fclose) {
  if (!output_ || !errors_) throw std::system_error(errno, std::generic_category(), "tmpfile");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());

  std::vector<char*> arguments(command.size() + 1, nullptr);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
  Signal(SIGTERM);
  Signal(SIGCONT);
  Reap(0);
}

void Process::Reap(int options) {
  int status = 0;
  if (status_ || TEMP_FAILURE_RETRY(waitpid(id_, &status, options)) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int Process::Wait() {
  Reap(0);
  return status_.value();
}

std::optional<int> Process::Poll() {
  Reap(WNOHANG);
  return status_;
}

void Process::Signal(int signal) {
  if (!Poll()) kill(id_, signal);
}

std::string Process::Output() const { return ReadCapture(output_.get()); }

std::string Process::Errors() const { return ReadCapture(errors_.get()); }

}  // namespace firstsweep
