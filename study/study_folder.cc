#include "study/study_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "study/files.h"

namespace firstsweep {

StudyFolder::Path StudyFolder::Events(const std::string& id, int run) const {
  return Inside(fmt::format("sub-{0}/beh/sub-{0}_task-{1}_run-{2}_events.tsv", id, task_, run));
}

StudyFolder::Path StudyFolder::Inside(const std::string& relative) const {
  return PathInside(root_, relative);
}

bool IsBidsLabel(std::string_view text) {
  return !text.empty() && text.size() <= 64 && std::ranges::all_of(text, [](unsigned char letter) {
    return letter < 128 && std::isalnum(letter) != 0;
  });
}

}  // namespace firstsweep
