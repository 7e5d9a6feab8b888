#include "workflow/demo.h"

#include <fmt/format.h>

#include "stimuli/generated.h"
#include "workflow/analysis_step.h"
#include "workflow/built_in_protocols.h"
#include "workflow/init.h"
#include "workflow/model_step.h"
#include "workflow/session_files.h"
#include "workflow/simulate.h"
#include "workflow/stimuli_step.h"

namespace firstsweep {

std::string RunDemo(const std::filesystem::path& root, Invocation invocation) {
  const std::string protocol = ProtocolText("demo/demo");
  // An earlier demo is made again; any other study is left alone.
  const bool earlier = IsStudy(root) && ReadFile(root / "protocol.toml") == protocol;
  if (!earlier && (IsStudy(root) || !RecordedParticipants(StudyFolder(root, "")).empty())) {
    throw InputError(fmt::format(
        "{}: is a study of your own, which the demo never replaces. Name another folder.",
        root.string()));
  }
  RefuseToOverwrite(root, earlier || invocation.force);
  invocation.force = true;
  const Study study = CreateStudy(root, protocol);
  invocation.progress.Note("Generating images and stimuli");
  WriteGeneratedImages(study.folder.SourceData() / "generated", 200,
                       study.protocol.stimuli.images.Size(), study.protocol.seed);
  MakeStimuli(study, invocation);
  invocation.progress.Note("Simulating observers and training models");
  SimulateObservers(study, {.observers = 12, .d_primes = {3.2, 2.7, 2.0, 1.2, 0.4}}, invocation);
  RunModels(study, {}, invocation);
  return fmt::format(
      "This demo used generated images and simulated observers; no people took part.\n\n{1}\n"
      "To try the task yourself, on any display:\n  firstsweep session {0} --pilot --trials 20\n"
      "To use real photographs:\n  firstsweep init faces --protocol rajaei2012 --targets FOLDER "
      "--distractors FOLDER\n",
      root.string(), AnalyzeStudy(study, {}, invocation));
}

}  // namespace firstsweep
