#include "workflow/report/methods.h"

#include <fmt/format.h>

#include <set>

#include "experiment/frame_plan.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/model_step.h"
#include "workflow/report/findings.h"
#include "workflow/session_files.h"

namespace firstsweep {
namespace {

std::string Spaced(std::string_view name) { return ReplaceAll(name, "_", " "); }

std::string StimulusMethods(const StimulusOptions& options) {
  const ImageOptions& images = options.images;
  std::string text = fmt::format(
      "Stimuli. {} of two classes ({} and {}) were made grey, cropped centrally and scaled to {} × "
      "{} pixels{}.",
      images.generated ? "Generated images" : "Photographs", images.target_label,
      images.distractor_label, images.width_px, images.height_px,
      images.common_resolution ? ", after both classes were brought to one resolution" : "");
  std::vector<std::string> parts;
  parts.reserve(images.match.size());
  for (const MatchKind kind : images.match) parts.push_back(Spaced(NameOf(kMatchNames, kind)));
  if (!parts.empty()) {
    text += fmt::format(" They were matched in {}.", InWords(std::exchange(parts, {})));
  }
  for (const DistortionStep& step : options.distortions) {
    parts.push_back(fmt::format(
        "{} ({})", Spaced(NameOf(kDistortionNames, step.kind)),
        step.factor.empty() ? FormatNumber(step.amount) : "set by the factor " + step.factor));
  }
  if (!parts.empty()) text += fmt::format(" We applied {}.", InWords(std::exchange(parts, {})));
  for (const Factor& factor : options.factors) {
    parts.push_back(fmt::format("{} ({})", factor.name, fmt::join(factor.levels, ", ")));
  }
  if (!parts.empty()) text += fmt::format(" The design varied {}.", InWords(parts));
  if (options.design.assignment == Assignment::kAdaptive) {
    return text + fmt::format(" QUEST+ (Watson 2017) chose the level on each of {} trials.",
                              2 * options.TestCount());
  }
  if (!options.design.trials.empty()) {
    return text + " Participants saw the stimuli on which two models disagreed most.";
  }
  return text + fmt::format(" Each condition held {} images of each class, each shown once{}.",
                            images.per_condition,
                            options.design.assignment == Assignment::kRotated
                                ? ", rotated over conditions across participants"
                                : "");
}

std::string ProcedureMethods(const Study& study, const Analysis& analysis) {
  const SessionOptions& options = study.protocol.session;
  std::set<std::string> rates;
  std::set<std::string> sources;
  std::array<std::size_t, 2> people_and_robots{};
  for (const SessionFiles& files : ListSessions(study.folder)) {
    if (files.pilot || !exists(files.events)) continue;
    const Table events = ReadTable(files.events);
    if (events.RowCount() > 0) ++people_and_robots[events.Text(0, "group") == kHumanGroup ? 0 : 1];
    for (std::size_t row = 0; row < events.RowCount(); ++row) {
      rates.insert(Rounded(events.Number(row, events.Column("refresh_rate")), 0));
      sources.emplace(events.Text(row, "onset_source"));
    }
  }
  if (rates.empty()) return "Procedure. No session has been run yet.";
  const WantedTiming wanted = TimingOf(options.timing, study.protocol.stimuli);
  std::string text = fmt::format(
      "Procedure. {}{} took part, {} a screen running at {} Hz. Each trial showed a cross for {} "
      "ms and the image for {} ms{}. {} within {} ms, with the hand for YES counterbalanced and "
      "the order random for each participant{}. Onsets were taken from {}.",
      Counted(people_and_robots[0], "participant"),
      people_and_robots[1] > 0 ? " and " + Counted(people_and_robots[1], "simulated robot") : "",
      study.protocol.settings.Section("display").Has("distance_cm")
          ? fmt::format("at {} cm from", options.display.distance_cm)
          : "at",
      fmt::join(rates, " or "), fmt::join(options.timing.fixation_ms, " to "),
      options.timing.image_ms,
      wanted.soas_ms.empty()
          ? ""
          : fmt::format(
                ", then a fresh mask{} for {} ms at an SOA of {} ms",
                study.protocol.stimuli.FindFactor(kMaskFactor) != nullptr
                    ? ""
                    : " (" + Spaced(NameOf(kMaskNames, study.protocol.stimuli.mask.kind)) + ")",
                options.timing.mask_ms, fmt::join(wanted.soas_ms, ", ")),
      options.task.kind == TaskKind::kYesNo ? "They answered yes or no by key"
                                            : "They pressed a key for targets only",
      options.timing.deadline_ms,
      options.task.confidence_levels > 0
          ? fmt::format(", and rated their confidence from 1 to {}", options.task.confidence_levels)
          : "",
      fmt::join(sources, " and "));
  const Table timing = TimingTable(analysis.names);
  std::vector<std::string> measured;
  for (std::size_t row = 0; row < timing.RowCount() && row < 8; ++row) {
    measured.push_back(fmt::format("{} {} ms (SD {})", timing.Text(row, "duration"),
                                   timing.Text(row, "mean_ms"), timing.Text(row, "sd_ms")));
  }
  return measured.empty()
             ? text
             : text + fmt::format(" On trials with good timing, the measured means were: {}.",
                                  InWords(measured));
}

std::string ModelMethods(const Study& study) {
  std::vector<std::string> models;
  for (const ModelSpec& model : study.protocol.models) {
    if (StateOf(study, model) != ModelState::kCurrent) continue;
    const Table criteria = ReadTable(ModelFolder(study, model) / "criteria.tsv");
    std::vector<double> features;
    for (std::size_t row = 0; row < criteria.RowCount(); ++row) {
      features.push_back(criteria.RequiredNumber(row, criteria.Column("features")));
    }
    const std::array<std::string, 7> kinds = {
        "HMAX (Serre et al. 2007) with random prototypes",
        fmt::format("HMAX with prototypes learned by adaptive resonance (Rajaei et al. 2012) at "
                    "vigilance {}",
                    model.art.vigilance),
        "HMAX with genetically selected prototypes (Ghodrati et al. 2012)",
        "HMAX with greedily selected prototypes",
        "the C1 layer of HMAX",
        "raw pixels",
        fmt::format("the network {}, layer '{}'",
                    std::filesystem::path(model.network.file).filename().string(),
                    model.network.layer)};
    models.push_back(fmt::format("{} is {} ({} features on average, {})", model.name,
                                 kinds[static_cast<int>(model.method)], Rounded(Mean(features), 0),
                                 Counted(model.runs, "training run")));
  }
  if (models.empty()) return "";
  return fmt::format(
      "Models. {}. Each run trained a linear SVM on two thirds of the clean training images and "
      "answered the very files that were shown. Its threshold in each condition was the "
      "equal-error point of the other third, distorted in that way.",
      fmt::join(models, "; "));
}

}  // namespace

Table TimingTable(const TrialTable& trials) {
  constexpr std::array<const char*, 3> kNames = {"image", "SOA", "mask"};
  std::map<std::pair<std::size_t, long>, std::vector<double>> measured_ms;
  for (const Trial& trial : trials.trials) {
    if (trial.timing_fault != kNoName || trial.phase != TrialPhase::kTest) continue;
    for (std::size_t i = 0; i < kNames.size(); ++i) {
      if (trial.planned[i] && trial.measured[i]) {
        measured_ms[{i, std::lround(1000 * *trial.planned[i])}].push_back(1000 *
                                                                          *trial.measured[i]);
      }
    }
  }
  Table table(
      {"duration", "planned_ms", "trials", "mean_ms", "sd_ms", "shortest_ms", "longest_ms"});
  for (const auto& [key, values] : measured_ms) {
    table.AddRow({kNames[key.first], key.second, values.size(), Rounded(Mean(values), 2),
                  Rounded(StandardDeviation(values), 2), Rounded(std::ranges::min(values), 2),
                  Rounded(std::ranges::max(values), 2)});
  }
  return table;
}

std::vector<std::string> StudyMethods(const Study& study, const Analysis& analysis) {
  return {StimulusMethods(study.protocol.stimuli), ProcedureMethods(study, analysis),
          ModelMethods(study)};
}

std::string AnalysisMethods(const Analysis& analysis) {
  const AnalysisOptions& options = analysis.options;
  std::size_t excluded = 0;
  for (const auto& entry : analysis.observations.Exclusions()) excluded += entry.second;
  std::vector<std::string> rules = {"practice and interrupted trials"};
  if (options.exclude_bad_timing) rules.emplace_back("trials with a timing fault");
  if (options.timeouts == Unanswered::kExclude) rules.emplace_back("timeouts");
  if (options.min_response_time_ms > 0) {
    rules.push_back(fmt::format("answers quicker than {} ms", options.min_response_time_ms));
  }
  const bool detection = analysis.observations.IsDetection();
  return fmt::format(
      "Analysis. We left out {} ({} of {} trials in all); other missing answers counted as {}. "
      "{}Groups were compared on the stimuli that both saw, by the difference in mean {} with a "
      "95% interval from {} bootstrap resamples of both observers and images{}. Wilcoxon rank-sum "
      "and Kolmogorov–Smirnov tests ({} rule) were corrected by Holm's method over the conditions "
      "of each pair of groups. Error consistency is Cohen's κ on correct and wrong answers within "
      "each condition (Geirhos et al. 2020). All this was done with firstsweep {}.",
      InWords(rules), excluded, analysis.names.trials.size(),
      options.blank_responses == Unanswered::kWrong ? "wrong" : "excluded",
      detection ? "We computed d′ and the criterion with the log-linear correction (Hautus 1995). "
                : "",
      detection ? "d′" : "accuracy", kResamples,
      detection ? fmt::format(", and called equivalent if that interval lay within ±{}",
                              options.equivalence_margin)
                : "",
      NameOf(kTestRuleNames, options.test_rule), Version());
}

}  // namespace firstsweep
