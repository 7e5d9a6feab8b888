#include "experiment/trial_source.h"

#include <fmt/format.h>

#include "stimuli/stimulus_plan.h"
#include "stimuli/study_stimuli.h"

namespace firstsweep {
namespace {

LoadedTrial LoadTrial(const Manifest& manifest, const ManifestEntry& entry) {
  return {entry, manifest.Load(entry),
          entry.mask_file.empty() ? cv::Mat() : manifest.Load(manifest.Find(entry.mask_file))};
}

}  // namespace

QuestPlus QuestFor(const StimulusOptions& options) {
  std::vector<double> levels;
  for (const Condition& condition : options.Conditions()) {
    levels.push_back(condition.Number(options.factors[0].name).value());
  }
  return {levels, options.design.easier_when_higher};
}

TrialSource::TrialSource(const StimulusOptions& options, const Manifest& manifest,
                         const Enrolment& enrolment, Seed seed, std::filesystem::path own_folder)
    : options_(options),
      manifest_(manifest),
      id_(enrolment.id),
      seed_(seed),
      own_folder_(std::move(own_folder)),
      adaptive_(options.design.assignment == Assignment::kAdaptive),
      practice_(manifest.WithRole(Role::kPractice)),
      test_(adaptive_ ? manifest.WithRole(Role::kTestBase) : manifest.TestSet(enrolment.slot)) {
  Random random(seed.Derive("order").Derive(id_));
  random.Shuffle(practice_);
  random.Shuffle(test_);
}

std::optional<LoadedTrial> TrialSource::Next(const SessionLog& log) const {
  const int practised = log.Count(/*practice=*/true);
  const int done = log.Count(/*practice=*/false);
  if (practised < std::ssize(practice_)) return LoadTrial(manifest_, practice_[practised]);
  if (done >= TestCount()) return std::nullopt;
  return adaptive_ ? RenderAdaptively(log) : LoadTrial(manifest_, test_[done]);
}

std::optional<ThresholdEstimate> TrialSource::Threshold(const SessionLog& log) const {
  return adaptive_ ? std::optional(ReplayAnswers(log).Estimate()) : std::nullopt;
}

QuestPlus TrialSource::ReplayAnswers(const SessionLog& log) const {
  std::map<std::string, std::size_t> index_of;
  for (const Condition& condition : options_.Conditions()) {
    index_of.emplace(condition.Name(), index_of.size());
  }
  QuestPlus quest = QuestFor(options_);
  for (const TrialRecord& trial : log.trials) {
    const bool as_planned = trial.end.timing == kTimingOk || log.sittings[0].pilot;
    if (trial.start.practice || !trial.Answered() || !as_planned) continue;
    quest.Update(index_of.at(trial.start.condition), trial.Correct());
  }
  return quest;
}

LoadedTrial TrialSource::RenderAdaptively(const SessionLog& log) const {
  const int done = log.Count(/*practice=*/false);
  const bool begun = std::filesystem::exists(own_folder_ / kManifestFile);
  Manifest own = begun ? ReadManifest(own_folder_) : Manifest{own_folder_};
  std::vector<ManifestEntry> entries = PlanTrial(
      options_, test_[done],
      [&](Random& random) { return test_[random.Below(test_.size())].stimulus; },
      options_.Conditions()[ReplayAnswers(log).NextLevel()], "adaptive",
      fmt::format("{}_{:05}", id_, done + 1), seed_);
  for (ManifestEntry& entry : entries) {
    SavePicture(own_folder_, entry, RenderEntry(entry, manifest_.Load(manifest_.Find(entry.base))),
                Durability::kSynced);
    own.Put(entry);
  }
  WriteManifest(own);
  return LoadTrial(own, entries[0]);
}

}  // namespace firstsweep
