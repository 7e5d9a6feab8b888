#include "workflow/report/report.h"

#include <fmt/format.h>

#include "analysis/report/page.h"
#include "analysis/report/result_figures.h"
#include "study/files.h"
#include "study/provenance.h"
#include "study/table_views.h"
#include "study/text.h"
#include "workflow/report/findings.h"
#include "workflow/report/methods.h"

namespace firstsweep {
namespace {

Table HeadlineTable(const Analysis& analysis) {
  Table table({"groups", "condition", "shared_stimuli", "difference", "low", "high", "verdict",
               "p_holm", "p_rank_sum", "p_KS", "note"});
  for (const Family& family : analysis.families) {
    for (const Comparison& one : family.comparisons) {
      const auto interval = one.difference ? one.difference->interval : std::nullopt;
      table.AddRow({family.names.a + " − " + family.names.b,
                    analysis.names.conditions[one.condition], one.shared_stimuli,
                    one.difference ? Cell(one.difference->value) : std::nullopt, Low(interval),
                    High(interval), one.verdict, one.holm[0], one.holm[1], one.holm[2], one.note});
    }
  }
  return table;
}

void AddPerformance(Page& page, const Analysis& analysis) {
  page.AddHeading("Performance");
  page.AddFigure(PerformanceFigure(analysis, Plotted::kDPrime));
  if (std::ranges::any_of(analysis.observations.Groups(), [&](NameId group) {
        return analysis.names.groups[group].ends_with(kFixedSuffix);
      })) {
    page.AddParagraph(
        "A model's threshold is calibrated for each condition on training images. That tells it "
        "each trial's level of distortion, which people must judge for themselves. The groups that "
        "end in “-fixed” keep the classifier's own threshold, and AUC needs none. A model's runs "
        "vary only by their training seed: they are not independent observers.");
  }
  page.AddFigure(RocFigure(analysis));
  for (const Plotted plotted : {Plotted::kAccuracy, Plotted::kCriterion, Plotted::kResponseTime}) {
    page.AddFigure(PerformanceFigure(analysis, plotted));
  }
  page.AddTable(
      SelectColumns(
          GroupTable(analysis.names, analysis.performance),
          {"group", "condition", "observers", "accuracy", "d_prime", "d_prime_low", "d_prime_high",
           "at_ceiling", "criterion", "auc", "equal_error_accuracy", "median_response_time"}),
      "Means over observers (groups.tsv; each observer is in performance.tsv). “At ceiling” counts "
      "observers with a rate of 0 or 1, whose d′ is capped by the number of trials.");
}

void AddTrialByTrial(Page& page, const Analysis& analysis, const ReportContext& context) {
  const TrialTable& names = analysis.names;
  if (analysis.consistency.empty() && analysis.images.correlations.empty()) return;
  page.AddHeading("Trial by trial");
  page.AddFigure(ConsistencyFigure(analysis));
  page.AddTable(MeanConsistencyTable(names, analysis.consistency),
                "Error consistency, computed within each condition and then averaged "
                "(consistency.tsv has each, with intervals).");
  const Table all = CorrelationTable(names, analysis.images);
  Table correlations({"groups", "condition", "scope", "stimuli", "r", "low", "high", "ceiling"});
  for (std::size_t row = 0; row < all.RowCount(); ++row) {
    const ImageCorrelation& one = analysis.images.correlations[row];
    if (!IsParticipantGroup(one.groups.a) || names.classes.Find(one.scope) != kNoName) continue;
    correlations.AddRow({one.groups.a + ", " + one.groups.b, names.conditions[one.condition],
                         one.scope, one.stimuli, one.r, all.Text(row, "low"), all.Text(row, "high"),
                         all.Text(row, "ceiling")});
  }
  page.AddTable(correlations,
                "Correlations over images (correlations.tsv also has each class). The true class "
                "alone makes “all” high, so “within classes” tells more. The ceiling is the root "
                "of the first group's split-half reliability. “Margin against time” is negative if "
                "people are quick where the model is sure.");
  for (const Family& family : analysis.families) {
    std::vector<PagePicture> pictures;
    for (const Disagreement& one : analysis.images.disagreements) {
      if (one.groups != family.names || !context.picture || !IsParticipantGroup(family.names.a)) {
        continue;
      }
      pictures.push_back({context.picture(names.stimuli[one.stimulus]),
                          fmt::format("{}, {}. Correct: {} {:.0f}%, {} {:.0f}%.",
                                      one.truth == kNoName ? "" : names.classes[one.truth],
                                      names.conditions[one.condition], one.groups.a, 100 * one.a,
                                      one.groups.b, 100 * one.b)});
    }
    std::erase_if(pictures, [](const PagePicture& picture) { return picture.png.empty(); });
    page.AddPictures(pictures, fmt::format("The images on which {} and {} disagree most:",
                                           family.names.a, family.names.b));
  }
  if (!context.picture) {
    page.AddTable(DisagreementTable(names, analysis.images),
                  "The stimuli on which two groups disagree most.");
  }
}

void AddQuality(Page& page, const Analysis& analysis) {
  page.AddHeading("Timing and exclusions");
  std::size_t timed = 0;
  std::size_t good = 0;
  for (const Trial& trial : analysis.names.trials) {
    if (!trial.planned[0] || trial.phase != TrialPhase::kTest) continue;
    ++timed;
    if (trial.timing_fault == kNoName) ++good;
  }
  page.AddParagraph(
      timed == 0
          ? "These trials carry no measured timing."
          : fmt::format("{} of {} trials on screen were shown exactly as planned.", good, timed));
  page.AddTable(TimingTable(analysis.names), "Measured durations of the trials with good timing.");
  page.AddFigure(TimingFigure(analysis));
  if (analysis.observations.Exclusions().empty()) page.AddParagraph("No trial was excluded.");
  page.AddTable(analysis.ExclusionTable(), "Trials left out (exclusions.tsv).");
  page.AddList(analysis.names.notes);
}

}  // namespace

void WriteReport(const std::filesystem::path& folder, const Analysis& analysis,
                 const ReportContext& context) {
  Page page(context.title,
            fmt::format("{} of {}, analysed with firstsweep {}",
                        Counted(analysis.names.trials.size(), "trial"),
                        Counted(analysis.names.observers.size(), "observer"), Version()));
  page.AddHeading("Findings");
  for (const std::string& caution : context.cautions) page.AddParagraph(caution);
  if (analysis.names.groups.Find(kSimulatedGroup) != kNoName) {
    page.AddParagraph(
        "The group “simulated” holds simulated observers or robots. They are not people, and are "
        "never pooled with people.");
  }
  page.AddList(Findings(analysis));
  if (context.adaptive_thresholds) {
    page.AddTable(*context.adaptive_thresholds,
                  "Each participant's threshold by QUEST+, from the trials that count: the "
                  "posterior's mean and central 95% (adaptive_thresholds.tsv).");
    WriteFile(folder / "adaptive_thresholds.tsv", FormatTsv(*context.adaptive_thresholds),
              Durability::kLazy);
  }
  if (!analysis.performance.empty()) AddPerformance(page, analysis);
  if (const Table headline = HeadlineTable(analysis); headline.RowCount() > 0) {
    page.AddHeading("Comparisons");
    page.AddParagraph(
        "The verdict rests on the difference's 95% interval, bootstrapped over both observers and "
        "images. The rank-sum and KS tests stand beside it because papers report them. They ignore "
        "the sampling of images, and so find differences too often.");
    page.AddTable(
        headline,
        fmt::format("Differences in {}. All p-values are corrected by Holm's method within a pair "
                    "of groups; tests.tsv has the raw ones, the effect sizes and the methods.",
                    analysis.observations.IsDetection() ? "d′" : "accuracy"));
  }
  if (!analysis.curves.empty()) {
    page.AddHeading("Thresholds");
    page.AddFigure(CurveFigure(analysis));
    std::vector<Curve> of_groups = analysis.curves;
    std::erase_if(of_groups, [](const Curve& curve) { return curve.observer != kNoName; });
    page.AddTable(ThresholdTable(analysis.names, of_groups),
                  "The level halfway between chance and the ceiling (thresholds.tsv also has each "
                  "participant).");
  }
  AddTrialByTrial(page, analysis, context);
  AddQuality(page, analysis);
  page.AddHeading("Methods");
  for (const std::string& paragraph : context.methods) page.AddParagraph(paragraph);
  page.AddParagraph(AnalysisMethods(analysis));
  analysis.WriteTables(folder);
  page.Write(folder);
}

std::string Summarize(const Analysis& analysis, const ReportContext& context) {
  constexpr std::size_t kMostLines = 40;
  const Table all = GroupTable(analysis.names, analysis.performance);
  Table shown(all.Columns());
  for (std::size_t row = 0; row < all.RowCount() && shown.RowCount() < kMostLines; ++row) {
    if (!all.Text(row, "group").ends_with(kFixedSuffix)) shown.AddRow(all.Row(row));
  }
  std::string text =
      FormatAligned(Readable(SelectColumns(
          shown, {"group", "condition", "observers", "accuracy", "d_prime", "criterion", "auc"}))) +
      "\n";
  for (const std::string& caution : context.cautions) text += caution + "\n";
  for (const std::string& finding : Findings(analysis)) text += finding + "\n";
  if (context.adaptive_thresholds) {
    text += "\nThresholds by QUEST+:\n" + FormatAligned(Readable(*context.adaptive_thresholds));
  }
  return text;
}

}  // namespace firstsweep
