#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment/journal.h"
#include "workflow/protocol.h"

namespace firstsweep {

// Where one participant's or pilot's session is kept.
struct SessionFiles {
  std::string id;
  bool pilot = false;
  // Holds the journal, and all else that is no BIDS events file.
  std::filesystem::path folder;
  std::filesystem::path events;

  [[nodiscard]] std::filesystem::path JournalFile() const { return folder / kJournalFile; }
};

[[nodiscard]] SessionFiles FilesOf(const StudyFolder& study, const std::string& id, bool pilot);
// The participants by ID, then the pilots in their order.
[[nodiscard]] std::vector<SessionFiles> ListSessions(const StudyFolder& study);

// The events, the practice trials and the frame log, from the journal.
void WriteSessionTables(const SessionFiles& files, const SessionLog& log);
// Whether the events file is what the journal gives.
[[nodiscard]] bool EventsAreCurrent(const SessionFiles& files, const SessionLog& log);

// A session that crashed leaves its events file behind its journal. This rebuilds such files, and
// says so; whatever reads events calls it first.
void RefreshEventsFiles(const StudyFolder& study, const Progress& progress);

// The manifests of the stimuli that participants' adaptive runs made.
[[nodiscard]] std::vector<Manifest> AdaptiveManifests(const StudyFolder& study);

}  // namespace firstsweep
