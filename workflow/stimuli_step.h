#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stimuli/stimulus_options.h"
#include "study/progress.h"
#include "workflow/protocol.h"

namespace firstsweep {

// Lists the photographs without reading them. Too few is an InputError with the counts and the
// setting to change. Relative paths start at `study_root`, which need not exist.
void CheckImageCounts(const StimulusOptions& options, const std::filesystem::path& study_root);

// Makes the study's stimuli, or restores missing and damaged files to the hashes in the manifest.
// `force` makes them anew, unless the design is locked. Returns a summary for the user.
std::string MakeStimuli(const Study& study, bool force, const std::string& command_line,
                        const Progress& progress);

// A sentence for each fault, with its remedy. Stimuli that are not made yet are no fault.
[[nodiscard]] std::vector<std::string> VerifyStimuli(const Study& study,
                                                     const Progress& progress = {});

// Writes the stimuli's part of a copy of the study at `copy_root`: hashes, recipes and the checks'
// tables, with no local path, and the pictures only if `with_pictures`. Whoever has the
// photographs names their folders in the copy's protocol and runs `firstsweep stimuli`, which
// makes every missing file and refuses any that has not the published hash.
void ExportStimuli(const Study& study, const std::filesystem::path& copy_root, bool with_pictures);

}  // namespace firstsweep
