#include "experiment/events.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "study/condition.h"

namespace firstsweep {
namespace {

struct EventColumn {
  const char* name;
  const char* description;
  const char* units = nullptr;
};

constexpr auto kEventColumns = std::to_array<EventColumn>({
    {"onset", "The image's onset, from the start of the first sitting", "s"},
    {"duration", "The image's measured duration", "s"},
    {"trial_type", "The class of the image"},
    {"stim_file", "The image, under stimuli/; n/a if it was made during an adaptive run"},
    {"response_time", "From the image's onset to the key press", "s"},
    {"correct", "1 if the response is the truth, 0 if not, n/a without a response"},
    {"soa", "Measured, from the image's onset to the mask's", "s"},
    {"mask_duration", "Measured", "s"},
    {"timing", "ok, or why the trial was not shown as planned"},
    {"observer", "The participant"},
    {"group", "human, simulated for a robot, or pilot"},
    {"trial", "The place in the session, from 1"},
    {"sitting", "Goes up by one each time the session is resumed"},
    {"stimulus", "The image's name in its manifest"},
    {"stim_sha256", "The hash of the file that was shown"},
    {"mask_file", "The mask's name in the manifest"},
    {"image", "The source photograph"},
    {"condition", "The levels of all factors"},
    {"truth", "The class of the image"},
    {"response", "The class that was answered"},
    {"target", "The class that YES stands for"},
    {"key", "The place of the key on a US keyboard"},
    {"confidence", "The rating; higher is surer"},
    {"phase", "practice, test or pilot"},
    {"outcome", "answered, timeout, no-go or interrupted"},
    {"planned_duration", "The image's frames over the refresh rate", "s"},
    {"planned_soa", "The SOA's frames over the refresh rate", "s"},
    {"planned_mask_duration", "The mask's frames over the refresh rate", "s"},
    {"refresh_rate", "Measured before the sitting", "Hz"},
    {"onset_source", "Where the onset times come from"},
});

std::string Seconds(std::optional<double> time_s) { return Rounded(time_s, 6); }

double OnsetInSitting(const SessionLog& log, const TrialRecord& trial) {
  return trial.FirstFlip(Phase::kImage).onset_s.value_or(trial.start.time_s) -
         log.sittings[trial.sitting].clock_s;
}

// By the calendar clock. That can be set back between sittings, and BIDS wants onsets in order, so
// no sitting starts before the last onset of the one before.
std::vector<double> SittingStarts(const SessionLog& log) {
  std::vector<double> last_onsets_s(log.sittings.size());
  for (const TrialRecord& trial : log.trials) {
    last_onsets_s[trial.sitting] = OnsetInSitting(log, trial);
  }
  std::vector<double> starts_s(log.sittings.size());
  for (std::size_t i = 1; i < starts_s.size(); ++i) {
    starts_s[i] = std::max(log.sittings[i].unix_s - log.sittings[0].unix_s,
                           starts_s[i - 1] + last_onsets_s[i - 1]);
  }
  return starts_s;
}

}  // namespace

Table EventsTable(const SessionLog& log, bool practice) {
  std::vector<std::string> columns;
  columns.reserve(kEventColumns.size());
  for (const EventColumn& column : kEventColumns) columns.emplace_back(column.name);
  // The column `soa` holds what was measured; that factor's level is in `condition`.
  const auto factors_of = [](const TrialRecord& trial) {
    return ParseCondition(trial.start.condition).Without(kSoaFactor).levels;
  };
  if (!log.trials.empty()) {
    for (const FactorLevel& part : factors_of(log.trials[0])) columns.push_back(part.factor);
  }

  const std::vector<double> starts_s = SittingStarts(log);
  Table table(columns);
  for (const TrialRecord& trial : log.trials) {
    const TrialStart& start = trial.start;
    const TrialEnd& end = trial.end;
    if (start.practice != practice) continue;
    const SittingRecord& sitting = log.sittings[trial.sitting];
    const bool masked = start.frames[Phase::kMask] > 0;
    const auto planned = [&](bool shown, int frames) {
      return Seconds(shown ? std::optional(frames / sitting.refresh_hz) : std::nullopt);
    };
    const TrialPhase phase = sitting.pilot ? TrialPhase::kPilot : TrialPhase::kTest;
    std::vector<Cell> cells = {
        Seconds(starts_s[trial.sitting] + OnsetInSitting(log, trial)),
        Seconds(trial.Measured(Phase::kImage, Phase::kBlank)),
        start.truth,
        start.stimulus.starts_with("adaptive/") ? "" : start.stimulus,
        Seconds(end.response_time_s),
        trial.Answered() ? std::optional(trial.Correct()) : std::nullopt,
        Seconds(masked ? trial.Measured(Phase::kImage, Phase::kMask) : std::nullopt),
        Seconds(trial.Measured(Phase::kMask, Phase::kResponse)),
        end.timing,
        (sitting.pilot ? "" : "sub-") + sitting.enrolment.id,
        sitting.pilot && !sitting.enrolment.simulated ? kPilotGroup : sitting.enrolment.Group(),
        table.RowCount() + 1,
        trial.sitting + 1,
        start.stimulus,
        start.sha256,
        start.mask_file,
        start.image,
        start.condition,
        start.truth,
        end.response,
        sitting.target,
        end.key,
        trial.confidence,
        NameOf(kTrialPhaseNames, practice ? TrialPhase::kPractice : phase),
        NameOf(kOutcomeNames, end.outcome),
        planned(true, start.frames[Phase::kImage]),
        planned(masked, start.frames[Phase::kImage] + start.frames[Phase::kBlank]),
        planned(masked, start.frames[Phase::kMask]),
        Rounded(sitting.refresh_hz, 3),
        sitting.onset_source};
    for (const FactorLevel& part : factors_of(trial)) cells.emplace_back(part.level);
    cells.resize(columns.size(), std::nullopt);
    table.AddRow(cells);
  }
  return table;
}

Table FramesTable(const SessionLog& log) {
  Table table({"sitting", "stimulus", "shows", "clock_time", "refresh"});
  for (const TrialRecord& trial : log.trials) {
    auto flip = trial.end.flips.begin();
    for (const auto& [phase, name] : kPhases) {
      const int frames = phase == Phase::kFixation ? 1 : trial.start.frames[phase];
      for (int frame = 0; frame < frames && flip != trial.end.flips.end(); ++frame, ++flip) {
        table.AddRow(
            {trial.sitting + 1, trial.start.stimulus, name, Seconds(flip->onset_s), flip->refresh});
      }
    }
  }
  return table;
}

std::string EventsSidecar(const std::vector<std::string>& factors) {
  nlohmann::json sidecar;
  sidecar["StimulusPresentation"]["SoftwareName"] = "firstsweep";
  for (const std::string& factor : factors) {
    sidecar[factor]["Description"] = "The level of this factor";
  }
  for (const EventColumn& column : kEventColumns) {
    sidecar[column.name]["Description"] = column.description;
    if (column.units != nullptr) sidecar[column.name]["Units"] = column.units;
  }
  return sidecar.dump(2) + "\n";
}

}  // namespace firstsweep
