#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "study/files.h"

namespace firstsweep {

// A folder that the user names, filled aside and put in place in one step. One that holds anything
// needs `force`, and even then only files of the same names are replaced.
class OutputFolder {
 public:
  OutputFolder(std::filesystem::path target, bool force);

  [[nodiscard]] const std::filesystem::path& Path() const { return staged_.Path(); }
  // Files directly in the target whose names start with one of these belong to the old result.
  void Commit(const std::vector<std::string>& outdated = {});

 private:
  std::filesystem::path target_;
  StagedFolder staged_;
};

}  // namespace firstsweep
