#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace firstsweep {

// Where things are in a study, which is a BIDS data set. `id` is a participant's, without "sub-".
class StudyFolder {
 public:
  using Path = std::filesystem::path;

  StudyFolder(Path root, std::string task) : root_(std::move(root)), task_(std::move(task)) {}

  [[nodiscard]] const Path& Root() const { return root_; }

  // Each of these refuses a link that leads out of the study.
  [[nodiscard]] Path ProtocolFile() const { return Inside("protocol.toml"); }
  [[nodiscard]] Path Participants() const { return Inside("participants.tsv"); }
  [[nodiscard]] Path EventsSidecar() const { return Inside("task-" + task_ + "_events.json"); }
  [[nodiscard]] Path Stimuli() const { return Inside("stimuli"); }
  [[nodiscard]] Path Manifest() const { return Inside("stimuli/manifest.tsv"); }
  [[nodiscard]] Path Subject(const std::string& id) const { return Inside("sub-" + id); }
  [[nodiscard]] Path Events(const std::string& id, int run = 1) const;
  [[nodiscard]] Path SourceData() const { return Inside("sourcedata"); }
  [[nodiscard]] Path SubjectSource(const std::string& id) const {
    return Inside("sourcedata/sub-" + id);
  }
  [[nodiscard]] Path Pilots() const { return Inside("sourcedata/pilots"); }
  [[nodiscard]] Path Imported() const { return Inside("sourcedata/imported"); }
  [[nodiscard]] Path Derivatives() const { return Inside("derivatives"); }
  [[nodiscard]] Path Models() const { return Inside("derivatives/models"); }
  [[nodiscard]] Path Simulated() const { return Inside("derivatives/simulated"); }
  [[nodiscard]] Path Report() const { return Inside("derivatives/report"); }

 private:
  [[nodiscard]] Path Inside(const std::string& relative) const;

  Path root_;
  std::string task_;
};

// BIDS labels (tasks, participants) are 1 to 64 ASCII letters and digits.
[[nodiscard]] bool IsBidsLabel(std::string_view text);

}  // namespace firstsweep
