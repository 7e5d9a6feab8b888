#include "workflow/replication/sections.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "analysis/report/result_figures.h"
#include "analysis/statistics/correlation.h"
#include "analysis/statistics/paired_runs.h"
#include "stimuli/contact_sheet.h"
#include "stimuli/image_io.h"
#include "study/table_views.h"
#include "study/text.h"

namespace firstsweep {
namespace {

// Many outlines bury their pictures.
constexpr int kBestOutlines = 15;
constexpr int kMostOutlines = 100;

// Panels and series come into being as points name them.
class FigureBuilder {
 public:
  // A series named as one of the plan's models has that model's look in every figure.
  FigureBuilder(const Plan& plan, std::string name, std::string caption, Panel blank)
      : figure_{std::move(name), std::move(caption)}, blank_(std::move(blank)) {
    for (const ModelSpec& model : plan.models) labels_.Add(model.name);
  }

  std::vector<FigurePoint>& Points(const std::string& title, const std::string& label,
                                   Style style) {
    if (panels_.Add(title) == figure_.panels.size()) {
      figure_.panels.emplace_back(blank_).title = title;
    }
    std::vector<Series>& all = figure_.panels[panels_.Find(title)].series;
    const auto found = std::ranges::find(all, label, &Series::label);
    return (found != all.end()
                ? *found
                : all.emplace_back(Series{label, style, static_cast<int>(labels_.Add(label)) + 1}))
        .points;
  }
  [[nodiscard]] const Figure& Built() const { return figure_; }

 private:
  Figure figure_;
  Panel blank_;
  NameList panels_;
  NameList labels_;
};

FigurePoint MeanWithSd(double x, const std::vector<double>& values) {
  const double sd = StandardDeviation(values).value_or(0);
  return {x, *Mean(values), Interval{*Mean(values) - sd, *Mean(values) + sd}};
}

void AddAccuracyFigures(Page& page, const Plan& plan, const Experiment& experiment,
                        const std::vector<RunSeries>& own) {
  const std::string y_label = "correct at equilibrium (%)";
  const bool by_size = experiment.train_targets.size() > 1;
  const bool by_features = experiment.swept == Swept::kFeatures;
  FigureBuilder plain(plan, experiment.name, "Mean and SD over the runs.",
                      by_size ? Panel{.x_label = "training targets", .y_label = y_label}
                              : Panel{.y_label = y_label, .categories = experiment.datasets});
  const std::string swept_name = ReplaceAll(NameOf(kSweptNames, experiment.swept), "_", " ");
  FigureBuilder swept(plan, experiment.name + "_sweep",
                      fmt::format("Accuracy against {}: mean and SD over the runs.", swept_name),
                      {.x_label = swept_name, .y_label = y_label, .log_x = by_features});
  FigureBuilder roc(plan, experiment.name + "_roc", "Mean ROC curves.", RocPanel(""));
  for (const RunSeries& series : own) {
    const RunRecord& run = series.First();
    if (run.value != 0) {
      const std::string label =
          by_size ? fmt::format("{}, {}", run.model, Counted(run.train_targets, "target"))
                  : run.model;
      swept.Points(run.dataset, label, Style::kMeans)
          .push_back(
              MeanWithSd(by_features ? series.MeanFeatures() : run.value, series.Percents()));
    } else if (by_size) {
      plain.Points(run.dataset, run.model, Style::kMeans)
          .push_back(MeanWithSd(run.train_targets, series.Percents()));
    } else {
      const auto place = [](const std::vector<std::string>& names, const std::string& name) {
        return std::ranges::find(names, name) - names.begin();
      };
      const double x =
          place(experiment.datasets, run.dataset) +
          0.6 * (place(experiment.models, run.model) + 0.5) / experiment.models.size() - 0.3;
      plain.Points("", run.model, Style::kSymbols).push_back(MeanWithSd(x, series.Percents()));
      if (experiment.show_roc) {
        roc.Points(run.dataset, run.model, Style::kLine) = series.MeanCurve();
      }
    }
  }
  for (const FigureBuilder* builder : {&plain, &swept, &roc}) page.AddFigure(builder->Built());
}

double SlopeOf(const RunRecord& run) {
  std::vector<double> x;
  std::vector<double> y;
  for (const auto& [images, distance] : run.curve) {
    x.push_back(images);
    y.push_back(distance);
  }
  return Pearson(x, y).value_or(0) * StandardDeviation(y).value_or(0) /
         StandardDeviation(x).value_or(1);
}

void AddStability(Page& page, const Plan& plan, const Experiment& experiment,
                  const std::vector<RunSeries>& own) {
  FigureBuilder figure(plan, experiment.name,
                       "The mean distance from patches of earlier images to the nearest prototype, "
                       "as more images are learned.",
                       {.x_label = "images learned", .y_label = "squared distance"});
  Table table({"dataset", "patch_size", "slope_art", "slope_random", "p_paired", "verdict"});
  for (std::size_t i = 0; i + 1 < own.size(); i += 2) {
    std::array<std::vector<double>, 2> slopes;
    for (const std::size_t side : {0, 1}) {
      const RunRecord& first = own[i + side].First();
      figure.Points(fmt::format("{}, size {}", first.dataset, first.value), first.model,
                    Style::kLine) = own[i + side].MeanCurve();
      for (const RunRecord* run : own[i + side].runs) slopes[side].push_back(SlopeOf(*run));
    }
    const auto test = PairedTTest(slopes[0], slopes[1]);
    const bool clear = test && test->p && *test->p < 0.05;
    std::string_view verdict = "no clear difference";
    if (clear) verdict = test->mean_difference < 0 ? "ART falls faster" : "random falls faster";
    table.AddRow({own[i].First().dataset, own[i].First().value, Mean(slopes[0]), Mean(slopes[1]),
                  test ? test->p : std::nullopt, plan.quick ? kNoQuickVerdict : verdict});
  }
  Figure built = figure.Built();
  built.one_y_scale = false;
  page.AddFigure(built);
  page.AddTable(table,
                "Slopes, in distance for each image. The paper claims that ART's falls faster for "
                "every size but 4.");
}

cv::Mat PopulationPicture(const std::vector<std::string>& rows) {
  cv::Mat1b bits(rows.size(), rows[0].size());
  for (int row = 0; row < bits.rows; ++row) {
    std::ranges::transform(rows[row], bits[row], [](char bit) { return bit == '1' ? 255 : 0; });
  }
  cv::Mat picture;
  cv::resize(bits, picture, {bits.cols * std::max(1, 900 / bits.cols), 6 * bits.rows}, 0, 0,
             cv::INTER_NEAREST);
  return picture;
}

cv::Mat OutlinedSources(const Plan& plan, const RunRecord& run) {
  constexpr std::size_t kInARow = 5;
  const C1Layer layer(FindModel(plan.models, run.model).hmax);
  std::vector<SheetRow> rows;
  for (const SourceImage& image : plan.FindDataset(run.dataset).images) {
    cv::Mat picture;
    for (const PatchPlace& place : run.places) {
      if (place.image != Example{image}.Name()) continue;
      if (picture.empty()) {
        cv::cvtColor(layer.Prepare(LoadGreyImage(image.file), image.file), picture,
                     cv::COLOR_GRAY2BGR);
      }
      cv::rectangle(picture,
                    cv::Rect(place.square[0], place.square[1], place.square[2], place.square[2]),
                    cv::Scalar(0, 159, 230), 2);
    }
    if (picture.empty()) continue;
    if (rows.empty() || rows.back().pictures.size() == kInARow) {
      if (rows.size() == 2) break;
      rows.emplace_back();
    }
    rows.back().pictures.push_back(picture);
  }
  return ContactSheet(rows);
}

void AddSelections(Page& page, const Plan& plan, const Experiment& experiment,
                   const std::vector<RunSeries>& own) {
  FigureBuilder shares(
      plan, experiment.name + "_sizes",
      "The share of each size among the selected patches: mean and SD over the runs.",
      {.x_label = "patch size", .y_label = "share of the selection (%)"});
  const RunRecord* shown = nullptr;
  const RunRecord* outlined = nullptr;
  for (const RunSeries& series : own) {
    const RunRecord& first = series.First();
    if (first.places.empty() || experiment.train_targets.size() > 1) continue;
    // The paper draws a pool of 200.
    const auto oddness = [](const RunRecord& run) {
      return run.last_population.empty() ? 1e6 : std::abs(run.last_population[0].size() - 200.0);
    };
    if (shown == nullptr || (first.dataset == shown->dataset && oddness(first) < oddness(*shown))) {
      shown = &first;
    }
    const auto excess = [](const RunRecord& run) { return std::abs(run.features - kBestOutlines); };
    if (outlined == nullptr ||
        (first.dataset == outlined->dataset && excess(first) < excess(*outlined))) {
      outlined = &first;
    }
    for (const int size : FindModel(plan.models, first.model).hmax.patch_sizes) {
      std::vector<double> percents;
      percents.reserve(series.runs.size());
      for (const RunRecord* run : series.runs) {
        percents.push_back(run->chosen_of_size.contains(size)
                               ? 100.0 * run->chosen_of_size.at(size) / run->features
                               : 0);
      }
      if (first.value == 0) {
        shares.Points(first.dataset, first.model, Style::kMeans)
            .push_back(MeanWithSd(size, percents));
      }
    }
  }
  page.AddFigure(shares.Built());
  if (shown == nullptr) return;
  const auto which = [](const RunRecord& run) {
    return fmt::format("{} on {}, first run, {} selected", run.model, run.dataset, run.features);
  };
  if (!shown->last_population.empty()) {
    const std::string legend =
        "A row for each chromosome and a column for each patch, from the smallest size up; white "
        "is selected.";
    page.AddPictures({{EncodePng(PopulationPicture(shown->first_population)), legend}},
                     fmt::format("The first population ({}):", which(*shown)));
    page.AddPictures({{EncodePng(PopulationPicture(shown->last_population)), legend}},
                     "The last population:");
  }
  if (outlined->features > kMostOutlines) return;
  page.AddPictures(
      {{EncodePng(OutlinedSources(plan, *outlined)),
        "Each square is the part of the picture that a patch's cells pool over."}},
      fmt::format("Selected patches on some of their source images ({}):", which(*outlined)));
}

}  // namespace

void AddExperiment(Page& page, const Plan& plan, const Experiment& experiment,
                   const std::vector<RunSeries>& own) {
  page.AddHeading(experiment.title);
  if (own.empty()) return page.AddParagraph("Not run, since its data sets are missing.");
  if (experiment.stability) return AddStability(page, plan, experiment, own);
  if (experiment.validate) {
    const RunSeries& best = *std::ranges::max_element(
        own, {}, [](const RunSeries& series) { return *Mean(series.Percents()); });
    page.AddParagraph(fmt::format(
        "Trained and scored within the training part alone, the best {} is {} ({}% correct).",
        NameOf(kSweptNames, experiment.swept), best.First().value,
        Rounded(Mean(best.Percents()), 1)));
  }
  AddAccuracyFigures(page, plan, experiment, own);
  AddSelections(page, plan, experiment, own);
  page.AddTable(
      SelectColumns(SummaryTable(own), {"dataset", "train_targets", "swept_value", "model",
                                        "features", "runs", "accuracy_percent", "sd", "auc"}),
      "Accuracy at the equilibrium point (summary.tsv; each run is in runs.tsv, and the tests are "
      "in tests.tsv).");
}

}  // namespace firstsweep
