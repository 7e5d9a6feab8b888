#include "tests/support/test_support.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "study/files.h"

namespace firstsweep {

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "firstsweep-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TestData() {
  const char* folder = std::getenv("FIRSTSWEEP_TEST_DATA");
  return folder == nullptr ? "" : folder;
}

std::filesystem::path SourceFolder() { return FIRSTSWEEP_SOURCE_FOLDER; }

std::filesystem::path ProgramPath() { return FIRSTSWEEP_PROGRAM; }

ProcessResult RunProcess(const std::vector<std::string>& command) {
  const TempFolder output;
  const auto out = output / "out";
  const auto err = output / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);

  std::vector<std::string> words = command;
  std::vector<char*> arguments(words.size() + 1, nullptr);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);

  int status = 0;
  waitpid(child, &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = ReadFile(out),
          .err = ReadFile(err)};
}

ProcessResult RunFirstsweep(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), ProgramPath());
  return RunProcess(arguments);
}

}  // namespace firstsweep
