#pragma once

#include <string>

#include "experiment/frame_plan.h"
#include "workflow/protocol.h"

namespace firstsweep {

// The first real participant locks the stimuli, the design and the frame counts. Wording,
// equipment, models and analysis stay free. The lock is sourcedata/design/, which keeps each
// version of the protocol and lists the changes in amendments.tsv.

[[nodiscard]] bool IsDesignLocked(const StudyFolder& folder);

// An InputError that names each locked setting that has changed, and where its old value is.
void RequireLockedDesignUnchanged(const Study& study);

// An InputError if the design is locked and this manifest.tsv is not the one that was locked.
void RequireLockedManifest(const StudyFolder& folder, const std::filesystem::path& manifest);

// Why `plan` differs from what earlier participants saw; empty if it does not, or without a lock.
[[nodiscard]] std::string ExplainLockedFrames(const StudyFolder& folder, const FramePlan& plan);

// Does nothing if the design is locked already.
void LockDesign(const Study& study, const FramePlan& plan);

// If the protocol of a locked study was edited, keeps the new version and logs what changed.
// Throws as `RequireLockedDesignUnchanged` does.
void LogAmendments(const Study& study);

}  // namespace firstsweep
