#include "workflow/unfinished_work.h"

#include <fmt/format.h>

#include "experiment/session_status.h"
#include "workflow/model_step.h"
#include "workflow/session_files.h"

namespace firstsweep {

std::vector<std::string> UnfinishedWork(const Study& study) {
  std::vector<std::string> sentences;
  for (const SessionFiles& files : ListSessions(study.folder)) {
    if (files.pilot) continue;
    const SessionStatus status = StatusOf(ReadJournal(files.JournalFile()));
    if (status.Complete()) continue;
    sentences.push_back(
        fmt::format("sub-{} has done only {} of {} trials; session --resume goes on.", files.id,
                    status.done, status.total));
  }
  for (const ModelSpec& model : study.protocol.models) {
    if (StateOf(study, model) != ModelState::kNotRun) continue;
    sentences.push_back(fmt::format("The model {} has not been run yet.", model.name));
  }
  return sentences;
}

}  // namespace firstsweep
