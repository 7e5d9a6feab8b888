#include "workflow/session_files.h"

#include <fmt/format.h>

#include <set>

#include "experiment/events.h"
#include "study/hash.h"
#include "study/parallel.h"

namespace firstsweep {

SessionFiles FilesOf(const StudyFolder& study, const std::string& id, bool pilot) {
  if (!pilot) return {id, false, study.SubjectSource(id), study.Events(id)};
  const std::filesystem::path folder = PathInside(study.Pilots(), id);
  return {id, true, folder, folder / (id + "_events.tsv")};
}

std::vector<SessionFiles> ListSessions(const StudyFolder& study) {
  std::vector<SessionFiles> sessions;
  for (const std::string& id : RecordedParticipants(study)) {
    sessions.push_back(FilesOf(study, id, false));
  }
  std::set<std::string> pilots;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(study.Pilots(), absent)) {
    if (exists(entry.path() / kJournalFile)) pilots.insert(entry.path().filename());
  }
  for (const std::string& id : pilots) sessions.push_back(FilesOf(study, id, true));
  return sessions;
}

void WriteSessionTables(const SessionFiles& files, const SessionLog& log) {
  WriteTable(files.folder / "frames.tsv", FramesTable(log));
  WriteTable(files.folder / "practice.tsv", EventsTable(log, /*practice=*/true));
  WriteTable(files.events, EventsTable(log, /*practice=*/false));
}

bool EventsAreCurrent(const SessionFiles& files, const SessionLog& log) {
  return exists(files.events) &&
         ReadFile(files.events) == FormatTsv(EventsTable(log, /*practice=*/false));
}

void RefreshEventsFiles(const StudyFolder& study, const Progress& progress) {
  const std::vector<SessionFiles> sessions = ListSessions(study);
  ParallelFor(sessions.size(), [&](std::size_t i) {
    const SessionFiles& files = sessions[i];
    const SessionLog log = ReadJournal(files.JournalFile());
    if (log.sittings.empty() || EventsAreCurrent(files, log)) return;
    if (exists(files.events) &&
        ReadFile(files.events).size() > FormatTsv(EventsTable(log, false)).size()) {
      // Either it was edited or the journal has lost lines, so it may hold what nothing else does.
      WriteFile(
          files.folder / fmt::format("replaced_{}.tsv", Sha256OfFile(files.events).substr(0, 8)),
          ReadFile(files.events));
    }
    WriteSessionTables(files, log);
    progress.Note(fmt::format("Rebuilt {} from its journal.", files.events.string()));
  });
}

std::vector<Manifest> AdaptiveManifests(const StudyFolder& study) {
  std::vector<Manifest> manifests;
  for (const SessionFiles& files : ListSessions(study)) {
    if (!files.pilot && exists(files.folder / kManifestFile)) {
      manifests.push_back(ReadManifest(files.folder));
    }
  }
  return manifests;
}

}  // namespace firstsweep
