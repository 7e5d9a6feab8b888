#include "workflow/withdraw.h"

#include <fmt/format.h>

#include "experiment/participants.h"

namespace firstsweep {

std::vector<std::filesystem::path> DataOf(const Study& study, const std::string& id) {
  const StudyFolder& folder = study.folder;
  if (!exists(folder.Subject(id)) && !exists(folder.SubjectSource(id)) &&
      !ListedParticipants(folder).contains(id)) {
    throw InputError(fmt::format("{}: has no participant {}. {}", folder.Root().string(), id,
                                 SuggestAmong(id, RecordedParticipants(folder))));
  }
  // Derived data first, so that an interruption leaves none without its source. In an adaptive
  // study the models' trials tell which levels each person reached.
  std::vector<std::filesystem::path> paths = {folder.Report(),
                                              folder.Derivatives() / ".report.partial",
                                              folder.Derivatives() / ".report.old"};
  if (study.protocol.stimuli.design.assignment == Assignment::kAdaptive) {
    paths.push_back(folder.Models());
  }
  paths.insert(paths.end(), {folder.Subject(id), folder.SubjectSource(id)});
  std::erase_if(paths, [](const std::filesystem::path& path) { return !exists(path); });
  return paths;
}

void Withdraw(const Study& study, const std::string& id) {
  static_cast<void>(DataOf(study, id));
  const FolderLock own(study.folder.SubjectSource(id),
                       fmt::format("Participant {} is in a session now. End it first.", id));
  const FolderLock enrolling(study.folder.SourceData(), "");
  MarkWithdrawn(study.folder, id);
  RemoveParticipant(study.folder, id);
  for (const std::filesystem::path& path : DataOf(study, id)) remove_all(path);
}

}  // namespace firstsweep
