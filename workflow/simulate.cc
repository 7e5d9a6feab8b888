#include "workflow/simulate.h"

#include <fmt/format.h>

#include "experiment/simulated_observer.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/trial_terms.h"
#include "workflow/observer_rows.h"

namespace firstsweep {

void SimulateObservers(const Study& study, const SimulationRequest& request,
                       const Invocation& invocation) {
  const StimulusOptions& options = study.protocol.stimuli;
  const std::vector<Condition> conditions = options.Conditions();
  if (options.design.assignment == Assignment::kAdaptive) {
    throw InputError(
        "An adaptive design has no stimuli before its sessions. Try it with `firstsweep session "
        "--pilot`.");
  }
  RequireOption(
      request.d_primes.size() == 1 || request.d_primes.size() == conditions.size(), "--d-prime",
      fmt::format("needs one value, or one for each of the {} conditions.", conditions.size()));
  const Manifest manifest = study.Stimuli();
  if (exists(study.folder.Simulated()) && !invocation.force) {
    throw InputError(fmt::format("{}: already exists. Add --force to replace these observers.",
                                 study.folder.Simulated().string()));
  }
  const SimulatedPopulation population{.seed = study.protocol.seed.Derive("simulated")};
  StagedFolder staged(study.folder.Simulated());
  ObserverRows rows(options, staged.Path());
  for (int slot = 0; slot < request.observers; ++slot) {
    const std::string observer = fmt::format("simulated-{:02}", slot + 1);
    for (const ManifestEntry& entry : manifest.TestSet(slot)) {
      const std::size_t condition =
          std::ranges::find(conditions, entry.condition) - conditions.begin();
      const SimulatedAnswer answer = SimulateAnswer(
          population, observer, entry.image, entry.truth == options.images.target_label,
          request.d_primes[condition % request.d_primes.size()]);
      rows.Add(observer, std::string(kSimulatedGroup), entry, answer.yes, std::nullopt,
               answer.response_time_s);
    }
  }
  rows.Commit();
  WriteProvenance(staged.Path() / kProvenanceFile,
                  {invocation.command_line,
                   study.protocol.seed,
                   {{"manifest", Sha256OfFile(study.folder.Manifest())},
                    {"planted_d_prime", fmt::format("{}", fmt::join(request.d_primes, " "))}}});
  staged.Commit();
}

}  // namespace firstsweep
