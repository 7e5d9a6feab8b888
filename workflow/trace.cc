#include "workflow/trace.h"

#include <fmt/format.h>

#include "workflow/session_files.h"

namespace firstsweep {

TraceReport CompareTraceWithSessions(const Study& study, const std::string& participant,
                                     const std::filesystem::path& trace_file) {
  const std::vector<TraceSample> trace = ReadTrace(ReadTable(trace_file));
  TraceReport best;
  for (const SessionFiles& files : ListSessions(study.folder)) {
    if (!participant.empty() && files.id != ParseParticipantId(participant)) continue;
    TraceReport report =
        CompareTrace(trace, ReadJournal(files.JournalFile()), study.protocol.session.photodiode);
    report.session = files.id;
    if (report.Fit() > best.Fit()) best = std::move(report);
  }
  if (best.matched > 0) return best;
  throw InputError(
      fmt::format("{}: fits no session of this study. Check --participant, that the protocol has "
                  "[photodiode], and that the level rises with light.",
                  trace_file.string()));
}

}  // namespace firstsweep
