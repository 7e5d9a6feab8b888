#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "study/error.h"

namespace firstsweep {

// A fresh folder that is deleted with this object.
class TempFolder {
 public:
  explicit TempFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& Path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

// FIRSTSWEEP_TEST_DATA: the folder that holds hmax/, images/, statistics/ and trials/.
[[nodiscard]] std::filesystem::path TestData();
// The checkout, and the built `firstsweep`.
[[nodiscard]] std::filesystem::path SourceFolder();
[[nodiscard]] std::filesystem::path ProgramPath();

struct ProcessResult {
  // The exit status, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a program from PATH to its end, with no shell and no input. Start with "env" to set
// variables.
[[nodiscard]] ProcessResult RunProcess(const std::vector<std::string>& command);
[[nodiscard]] ProcessResult RunFirstsweep(std::vector<std::string> arguments);

// Gives `read` seeded mutations of `sample`. Anything but an InputError fails the test, as does any
// finding of a sanitizer. Returns how many were refused.
int Fuzz(const std::string& sample, const std::function<void(const std::string&)>& read,
         int rounds = 1000);

// For EXPECT_THAT([&] { ... }, ThrowsInputError("line 3", "Did you mean")).
template <typename... Parts>
auto ThrowsInputError(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace firstsweep

#define SKIP_WITHOUT_TEST_DATA() \
  if (::firstsweep::TestData().empty()) GTEST_SKIP() << "FIRSTSWEEP_TEST_DATA is not set"
