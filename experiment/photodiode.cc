#include "experiment/photodiode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/statistics/descriptive.h"

namespace firstsweep {
namespace {

// Shorter stays are the way from one level to another.
constexpr double kShortestStayInFrames = 0.3;
constexpr std::size_t kEdgesToAlignOn = 40;

// A stretch of the trace at one level.
struct Stay {
  double start_s = 0;
  double level = 0;
};

// A new stay begins where the level leaves the last by more than `step`, and its onset is where the
// level passes halfway between the two.
std::vector<Stay> FindStays(std::span<const TraceSample> trace, double step, double shortest_s) {
  std::vector<Stay> stays;
  std::size_t left_at = 0;
  for (std::size_t first = 0, end = 0; first < trace.size(); first = end) {
    double sum = 0;
    for (; end < trace.size() &&
           (end == first ||
            std::abs(trace[end].level - sum / static_cast<double>(end - first)) <= step);
         ++end) {
      sum += trace[end].level;
    }
    if (end < trace.size() && trace[end].time_s - trace[first].time_s < shortest_s) continue;
    const double level = trace[(first + end) / 2].level;
    const double before = stays.empty() ? HUGE_VAL : stays.back().level;
    if (std::abs(level - before) > step) {
      while (left_at < first &&
             std::abs(trace[left_at].level - before) < std::abs(level - before) / 2) {
        ++left_at;
      }
      stays.push_back({trace[left_at].time_s, level});
    }
    left_at = end;
  }
  return stays;
}

class TraceComparison {
 public:
  TraceComparison(std::span<const TraceSample> trace, const SessionLog& log, std::size_t sitting,
                  const PhotodiodeOptions& patch)
      : period_s_(1 / log.sittings[sitting].refresh_hz),
        end_s_(trace.back().time_s),
        patch_(patch) {
    const auto [low, high] = std::ranges::minmax(trace, {}, &TraceSample::level);
    // The darkest two greys differ by a twentieth of the range on a screen of gamma 2.2.
    stays_ = FindStays(trace, 0.025 * (high.level - low.level), kShortestStayInFrames * period_s_);
    for (const TrialRecord& trial : log.trials) {
      if (trial.sitting == sitting && trial.FirstFlip(Phase::kImage).onset_s) {
        trials_.push_back(&trial);
      }
    }
  }

  [[nodiscard]] TraceReport Report() const {
    TraceReport report;
    double offset_s = BestOffset();
    std::vector<double> times_s;
    std::vector<double> lags_s;
    for (const TrialRecord* trial : trials_) {
      const double onset_s = OnsetOf(*trial);
      if (onset_s + offset_s < stays_.front().start_s || onset_s + offset_s > end_s_) continue;
      ++report.trials;
      const auto image = StayNear(onset_s + offset_s);
      if (image != stays_.end()) {
        // Followed from trial to trial, since two clocks drift apart.
        offset_s = image->start_s - onset_s;
        times_s.push_back(onset_s);
        lags_s.push_back(offset_s);
      }
      ListDisagreements(*trial, offset_s, report.disagreements);
    }
    report.matched = static_cast<int>(lags_s.size());
    if (lags_s.empty()) return report;
    const double mean_time_s = *Mean(times_s);
    const double lag_s = *Mean(lags_s);
    double drift = 0;
    for (std::size_t i = 0; lags_s.size() > 2 && i < lags_s.size(); ++i) {
      drift += (times_s[i] - mean_time_s) * (lags_s[i] - lag_s);
    }
    if (drift != 0) drift /= *Variance(times_s) * (report.matched - 1);
    for (std::size_t i = 0; i < lags_s.size(); ++i) lags_s[i] -= drift * (times_s[i] - mean_time_s);
    report.lag_ms = 1000 * lag_s;
    report.same_clock = std::abs(lag_s) < 0.25;
    report.jitter_ms = 1000 * StandardDeviation(lags_s).value_or(0);
    report.drift_ppm = 1e6 * drift;
    return report;
  }

 private:
  static double OnsetOf(const TrialRecord& trial) {
    return *trial.FirstFlip(Phase::kImage).onset_s;
  }

  [[nodiscard]] std::vector<Stay>::const_iterator StayNear(double time_s) const {
    const auto stay = std::ranges::lower_bound(stays_, time_s - period_s_ / 2, {}, &Stay::start_s);
    return stay != stays_.end() && stay->start_s < time_s + period_s_ / 2 ? stay : stays_.end();
  }

  // Tries each early edge as each trial's image, and counts the next trials' edges that then fit.
  [[nodiscard]] double BestOffset() const {
    std::pair<int, double> best = {0, 0};
    for (const Stay& stay : std::span(stays_).first(std::min(stays_.size(), kEdgesToAlignOn))) {
      for (std::size_t first = 0; first < trials_.size(); ++first) {
        const double offset_s = stay.start_s - OnsetOf(*trials_[first]);
        int fitting = 0;
        for (const TrialRecord* trial :
             std::span(trials_).subspan(first, std::min<std::size_t>(12, trials_.size() - first))) {
          for (const auto& [phase, name] : kPhases) {
            const auto onset_s = trial->FirstFlip(phase).onset_s;
            if (onset_s && StayNear(*onset_s + offset_s) != stays_.end()) ++fitting;
          }
        }
        if (fitting > best.first) best = {fitting, offset_s};
      }
    }
    return best.second;
  }

  void ListDisagreements(const TrialRecord& trial, double offset_s,
                         std::vector<std::string>& found) const {
    const auto say = [&](const std::string& what) {
      found.push_back(
          fmt::format("{} (logged as {}): {}", trial.start.stimulus, trial.end.timing, what));
    };
    std::map<int, double> level_of_grey;
    double last_s = 0;
    for (const Phase phase : {Phase::kImage, Phase::kBlank, Phase::kMask, Phase::kResponse}) {
      const auto onset_s = trial.FirstFlip(phase).onset_s;
      if (!onset_s || *onset_s + offset_s > end_s_) continue;
      last_s = *onset_s + offset_s;
      if (const auto stay = StayNear(last_s); stay != stays_.end()) {
        level_of_grey[patch_.greys[phase]] = stay->level;
      } else {
        say(fmt::format("no change of light at the {} phase's onset, {:.4f} s in the trace",
                        NameOf(kPhases, phase), last_s));
      }
    }
    const auto changes =
        std::ranges::lower_bound(stays_, last_s + period_s_ / 2, {}, &Stay::start_s) -
        std::ranges::lower_bound(stays_, OnsetOf(trial) + offset_s - period_s_ / 2, {},
                                 &Stay::start_s);
    if (changes > std::ssize(level_of_grey)) say("a change of light that the log does not have");
    if (!std::ranges::is_sorted(level_of_grey, {},
                                [](const auto& entry) { return entry.second; })) {
      say("the levels of light are not in the order of the phases' greys");
    }
  }

  double period_s_;
  double end_s_;
  const PhotodiodeOptions& patch_;
  std::vector<Stay> stays_;
  std::vector<const TrialRecord*> trials_;
};

}  // namespace

std::vector<TraceSample> ReadTrace(const Table& table) {
  const auto in_ms = table.FindColumn("time_ms");
  const bool unnamed = table.Columns().size() == 2 && !table.FindColumn("time") && !in_ms;
  if (unnamed && table.Columns()[0].find("ms") != std::string::npos) {
    throw InputError(
        fmt::format("{}: name its first column time (seconds) or time_ms.", table.Source()));
  }
  const std::size_t time = in_ms ? *in_ms : (unnamed ? 0 : table.Column("time"));
  const std::size_t level = table.Columns().size() == 2 ? 1 - time : table.Column("level");
  std::vector<TraceSample> trace;
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    trace.push_back(
        {table.RequiredNumber(row, time) / (in_ms ? 1000 : 1), table.RequiredNumber(row, level)});
    if (row > 0 && trace[row].time_s < trace[row - 1].time_s) {
      throw InputError(
          fmt::format("{}: the time goes back. Sort the rows by time.", table.Where(row)));
    }
  }
  if (trace.size() < 2) {
    throw InputError(fmt::format("{}: holds no trace. Record it again.", table.Source()));
  }
  return trace;
}

TraceReport CompareTrace(std::span<const TraceSample> trace, const SessionLog& log,
                         const PhotodiodeOptions& patch) {
  TraceReport best;
  for (std::size_t sitting = 0; sitting < log.sittings.size(); ++sitting) {
    TraceReport report = TraceComparison(trace, log, sitting, patch).Report();
    if (report.Fit() > best.Fit()) best = std::move(report);
  }
  return best;
}

std::string Describe(const TraceReport& report) {
  std::string text = fmt::format(
      "The trace fits the session {}, and shows the images of {} of the {} trials that it "
      "spans.\n{}: {:.2f} ms. Jitter (SD): {:.3f} ms. Drift: {:.0f} ppm.\nDisagreements: {}\n",
      report.session, report.matched, report.trials,
      report.same_clock ? "Lag" : "Offset between the two clocks, which hides the lag",
      report.lag_ms, report.jitter_ms, report.drift_ppm, report.disagreements.size());
  for (const std::string& line : report.disagreements) text += "  " + line + "\n";
  return text;
}

}  // namespace firstsweep
