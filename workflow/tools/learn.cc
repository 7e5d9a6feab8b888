#include "workflow/tools/learn.h"

#include <fmt/format.h>

#include "model/extractor.h"
#include "model/learning/sampling.h"
#include "model/saved_model.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/output_folder.h"

namespace firstsweep {
namespace {

PrototypeSet ContinueLearning(const ModelSpec& model, const Examples& targets,
                              const std::filesystem::path& earlier, Seed seed,
                              const Progress& progress) {
  const PrototypeSet learned = ReadPrototypes(earlier);
  std::optional<Provenance> made = ReadProvenance(earlier / kProvenanceFile);
  if (model.method != Method::kArt || model.art.budget != ArtBudget::kRanked ||
      learned[0].count == 0 || (made && made->inputs["c1"] != model.hmax.C1Key())) {
    throw InputError(
        fmt::format("{}: only a pool that --method art made can go on learning, by that method and "
                    "with the same [hmax].",
                    earlier.string()));
  }
  RequireRoomForPatches(targets, model.hmax);
  ArtPool pool(model.art, model.hmax, seed, learned);
  ProgressCounter counter(progress, "Learning by resonance", targets.size());
  for (const Example& target : targets) {
    pool.Learn(target);
    counter.Advance();
  }
  return pool.Ranked();
}

}  // namespace

std::string LearnPrototypes(const LearningRequest& request, const std::filesystem::path& earlier,
                            const Invocation& invocation) {
  const ModelSpec& model = request.model;
  model.Check();
  if (request.distractors.empty() && model.method != Method::kRandom &&
      model.method != Method::kArt) {
    throw InputError(
        "This method selects the prototypes that tell two classes apart. Add --distractors.");
  }
  RefuseToOverwrite(request.out, invocation.force);
  std::vector<SourceImage> images = ListImages(request.targets, "target");
  if (!request.distractors.empty()) {
    std::ranges::move(ListImages(request.distractors, "distractor"), std::back_inserter(images));
  }
  if (!request.groups.empty()) ReadGroups(request.groups, images);
  Examples examples = Extractor(model).Load(images, "target", invocation.progress);
  // Folders often list one person's pictures together, and ART depends on the order.
  Random(request.seed.Derive("order")).Shuffle(examples);

  OutputFolder output(request.out, invocation.force);
  PrototypeSet prototypes;
  if (request.distractors.empty() || !earlier.empty()) {
    prototypes = earlier.empty() ? CandidatePrototypes(model, TargetsOf(examples), request.seed,
                                                       invocation.progress)
                                 : ContinueLearning(model, TargetsOf(examples), earlier,
                                                    request.seed, invocation.progress);
    if (model.features) {
      prototypes.resize(std::min<std::size_t>(prototypes.size(), *model.features));
    }
    WritePrototypes(output.Path(), prototypes);
  } else {
    const ModelBank bank = TrainModels({&model, 1}, {examples}, request.seed, invocation.progress);
    prototypes = bank.PrototypesAt(bank.models[0].columns);
    WriteModel(output.Path(), bank, bank.models[0]);
  }
  std::string hashes;
  for (const Example& example : examples) hashes += example.image.sha256;
  WriteProvenance(output.Path() / kProvenanceFile,
                  {invocation.command_line,
                   request.seed,
                   {{"images", Sha256(hashes)}, {"c1", model.hmax.C1Key()}}});
  output.Commit({"patches_n", "classifier.tsv"});
  return fmt::format("Learned {} from {}, in {}\n", Counted(prototypes.size(), "prototype"),
                     Counted(examples.size(), "image"), request.out.string());
}

}  // namespace firstsweep
