#include "tests/rig/agreement.h"

#include <fmt/format.h>

#include <opencv2/core.hpp>

namespace firstsweep {
namespace {

constexpr double kLatestLookS = 0.001;

void CompareTrial(const Rig& rig, const SeenTrial& seen, const TrialRecord& trial,
                  Agreement& agreement) {
  const auto fault = [&](const std::string& what) {
    agreement.faults.push_back(trial.start.stimulus + ": " + what);
  };
  const bool ok = trial.end.timing == kTimingOk;
  if (trial.end.key != seen.key) {
    fault(fmt::format("{} was pressed, and '{}' logged", seen.key, trial.end.key));
  }
  if (std::ranges::any_of(seen.changes, [](const SeenChange& change) {
        return change.time_s - change.after_s > kLatestLookS;
      })) {
    return;
  }
  ++agreement.judged;
  std::vector<std::pair<Phase, long>> wanted;
  std::vector<std::pair<Phase, long>> shown;
  for (const Phase phase : {Phase::kImage, Phase::kBlank, Phase::kMask}) {
    if (trial.start.frames[phase] > 0) wanted.emplace_back(phase, trial.start.frames[phase]);
  }
  for (std::size_t i = 1; i + 1 < seen.changes.size() && seen.changes[i].phase != Phase::kResponse;
       ++i) {
    shown.emplace_back(
        seen.changes[i].phase,
        std::lround((seen.changes[i + 1].time_s - seen.changes[i].time_s) / rig.PeriodS()));
  }
  if (seen.stalled) ++agreement.stalled;
  if (seen.stalled && ok) fault("a stall was not flagged");
  // This sway gives each frame the time of the next one, so it shows a drop at an outer edge on the
  // wrong side of that edge. Only there is the log read one frame earlier.
  const int shift = rig.Kind() == RigKind::kWayland ? 1 : 0;
  const auto image = seen.Find(Phase::kImage);
  const auto logged_s = trial.FirstFlip(Phase::kImage).onset_s;
  const double error_s =
      image && logged_s ? image->time_s - (*logged_s - shift * rig.PeriodS()) : 0;
  if (shown != wanted) {
    if (ok && (shift == 0 || std::abs(error_s) < rig.PeriodS() / 2)) {
      fault("a bad trial was called ok");
    }
    return;
  }
  ++agreement.exact;
  if (!ok) return;
  ++agreement.exact_and_ok;
  agreement.onset_errors_ms.push_back(1000 * error_s);
  if (trial.end.response_time_s) {
    agreement.response_time_errors_ms.push_back(
        1000 *
        (seen.key_time_s - image->time_s - *trial.end.response_time_s - shift * rig.PeriodS()));
  }
}

}  // namespace

Agreement CompareWithLog(const Rig& rig, const std::vector<SeenTrial>& seen, const SessionLog& log,
                         const Manifest& manifest) {
  Agreement agreement;
  if (seen.size() != log.trials.size()) {
    return {.faults = {fmt::format("{} trials seen, {} logged", seen.size(), log.trials.size())}};
  }
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const TrialStart& start = log.trials[i].start;
    for (const auto& [picture, name] :
         {std::pair(seen[i].image, start.stimulus), std::pair(seen[i].mask, start.mask_file)}) {
      if (picture.empty()) continue;
      ++agreement.pictures_compared;
      if (cv::norm(picture, manifest.Load(manifest.Find(name)), cv::NORM_INF) > 0) {
        agreement.faults.push_back(name + ": wrong pixels");
      }
    }
    CompareTrial(rig, seen[i], log.trials[i], agreement);
  }
  return agreement;
}

// The nearest clean picture tells the class, also for stimuli that are made during the session.
Robot KnowingRobot(const Study& study, int error_period) {
  const Manifest manifest = study.Stimuli();
  std::vector<std::pair<cv::Mat, bool>> known;
  for (const ManifestEntry& entry : manifest.entries) {
    if (entry.role != Role::kTestBase && entry.role != Role::kPracticeBase) continue;
    known.emplace_back(manifest.Load(entry),
                       entry.truth == study.protocol.stimuli.images.target_label);
  }
  return {.size = study.protocol.stimuli.images.Size(),
          .answer = [known, error_period](int trial, const SeenTrial& seen) {
            const auto nearest = std::ranges::min_element(known, {}, [&](const auto& one) {
              return seen.image.empty() ? 0 : cv::norm(one.first, seen.image, cv::NORM_L1);
            });
            return nearest->second != (trial % error_period == error_period - 1) ? "F" : "J";
          }};
}

}  // namespace firstsweep
