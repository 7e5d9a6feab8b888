#include "workflow/tools/select.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "study/table.h"
#include "workflow/design_lock.h"
#include "workflow/model_step.h"
#include "workflow/observer_rows.h"

namespace firstsweep {
namespace {

constexpr std::string_view kChosenFile = "chosen_trials.tsv";
// The simulated observer follows one of the models, but guesses on this share of trials.
constexpr double kGuessShare = 0.5;
constexpr int kSimulations = 2000;
constexpr std::size_t kMostSimulatedTrials = 5000;

struct Candidate {
  ManifestEntry entry;
  // For each model, the share of its runs that say "target".
  std::array<double, 2> yes{};

  [[nodiscard]] double Gap() const { return std::abs(yes[0] - yes[1]); }
};

std::vector<Candidate> ReadCandidates(const Study& study, const GroupPair& models) {
  std::map<std::string, Candidate> by_name;
  for (const ManifestEntry& entry : ReadManifest(study.folder.Stimuli()).WithRole(Role::kTest)) {
    by_name[entry.stimulus] = {entry};
  }
  for (const int side : {0, 1}) {
    const ModelSpec& model = FindModel(study.protocol.models, side == 0 ? models.a : models.b);
    if (StateOf(study, model) != ModelState::kCurrent) {
      throw InputError(fmt::format(
          "The model {} has not answered the present stimuli. Run `firstsweep model` first.",
          model.name));
    }
    const Table trials = ReadTable(ModelFolder(study, model) / kTrialsFile);
    for (std::size_t row = 0; row < trials.RowCount(); ++row) {
      const auto found = by_name.find(std::string(trials.Text(row, "stimulus")));
      if (found == by_name.end() || trials.Text(row, "group") != model.name) continue;
      if (trials.Text(row, "response") == trials.Text(row, "target")) {
        found->second.yes[side] += 1.0 / model.runs;
      }
    }
  }
  std::vector<Candidate> candidates;
  candidates.reserve(by_name.size());
  for (auto& entry : by_name) candidates.push_back(std::move(entry.second));
  return candidates;
}

// The fewest trials, drawn at random from `stimuli`, after which the likelihood ratio names the
// model that the observer follows 95 times in 100.
std::optional<int> TrialsToDecide(const std::vector<Candidate>& stimuli, Seed seed) {
  std::vector<double> right(std::min(stimuli.size(), kMostSimulatedTrials));
  std::vector<const Candidate*> order;
  order.reserve(stimuli.size());
  for (const Candidate& candidate : stimuli) order.push_back(&candidate);
  Random random(seed);
  for (int simulation = 0; simulation < kSimulations; ++simulation) {
    double evidence = 0;
    for (std::size_t trial = 0; trial < right.size(); ++trial) {
      std::swap(order[trial], order[trial + random.Below(order.size() - trial)]);
      const double followed = std::lerp(order[trial]->yes[simulation % 2], 0.5, kGuessShare);
      const double other = std::lerp(order[trial]->yes[1 - simulation % 2], 0.5, kGuessShare);
      evidence +=
          std::log(random.Uniform() < followed ? followed / other : (1 - followed) / (1 - other));
      right[trial] += std::abs(evidence) < 1e-9 ? 0.5 : (evidence > 0 ? 1 : 0);
    }
  }
  const auto enough =
      std::ranges::find_if(right, [](double count) { return count >= 0.95 * kSimulations; });
  return enough == right.end() ? std::nullopt : std::optional<int>(enough - right.begin() + 1);
}

}  // namespace

std::string SelectTrials(const Study& study, const GroupPair& models, int trials,
                         const Invocation& invocation) {
  const std::filesystem::path file = PathInside(study.folder.Root(), kChosenFile);
  if (IsDesignLocked(study.folder) ||
      study.protocol.stimuli.design.assignment == Assignment::kAdaptive) {
    throw InputError(fmt::format(
        "{}: its trials are locked or adaptive, so none can be chosen. Start a new study.",
        study.folder.Root().string()));
  }
  if (models.a == models.b) throw InputError("Name two different models.");
  RefuseToOverwrite(file, invocation.force);
  const int cells = 2 * static_cast<int>(study.protocol.stimuli.Conditions().size());
  RequireOption(trials % cells == 0, "--trials",
                fmt::format("must be a multiple of {}, to balance classes and conditions.", cells));
  std::vector<Candidate> pool = ReadCandidates(study, models);
  Random(study.protocol.seed.Derive("select")).Shuffle(pool);
  std::ranges::stable_sort(pool, std::greater<>(), &Candidate::Gap);

  std::vector<Candidate> chosen;
  std::map<std::pair<std::string, std::string>, int> taken;
  std::set<std::string> photographs;
  Table table(
      {"stimulus", "stim_sha256", "condition", "truth", "yes_" + models.a, "yes_" + models.b});
  for (const Candidate& candidate : pool) {
    const ManifestEntry& entry = candidate.entry;
    int& count = taken[{entry.condition.Name(), entry.truth}];
    if (count == trials / cells || !photographs.insert(entry.base).second) continue;
    ++count;
    chosen.push_back(candidate);
    table.AddRow({entry.stimulus, entry.sha256, entry.condition.Name(), entry.truth,
                  Rounded(candidate.yes[0], 3), Rounded(candidate.yes[1], 3)});
  }
  RequireOption(std::ssize(chosen) == trials, "--trials",
                fmt::format("is more than the pool's {} photographs.", photographs.size()));
  WriteTable(file, table);
  const Seed seed = study.protocol.seed.Derive("decide");
  const std::optional<int> needed = TrialsToDecide(chosen, seed);
  const std::optional<int> at_random = TrialsToDecide(pool, seed);
  const std::string outcome =
      needed ? fmt::format(
                   "A simulated observer who follows one model and guesses half the time is told "
                   "apart 95 times in 100 after\n  {} chosen trials\n  {} random trials\nTo show "
                   "people only these,",
                   *needed,
                   at_random
                       ? std::to_string(*at_random)
                       : fmt::format("more than {}", std::min(pool.size(), kMostSimulatedTrials)))
             : "These models agree so closely that even the chosen trials would seldom tell which "
               "one a simulated observer follows.\nTry more stimuli or other models. To show "
               "people these anyway,";
  return fmt::format(
      "Chose {} of {} stimuli, in {}\n{} add to protocol.toml:\n  [design]\n  trials = \"{}\"\n",
      trials, pool.size(), file.string(), outcome, kChosenFile);
}

}  // namespace firstsweep
