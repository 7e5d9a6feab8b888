#include "workflow/replication/people.h"

#include <fmt/format.h>

#include "analysis/statistics/correlation.h"
#include "analysis/statistics/signal_detection.h"
#include "analysis/trials/trials.h"
#include "model/example.h"

namespace firstsweep {
namespace {

struct AnsweredImage {
  bool is_target = false;
  bool in_development = false;
  std::string distance;
  // For each observer, the share of "target" answers; nothing if a model was never tested on it.
  std::vector<std::optional<double>> shares;
};

std::vector<AnsweredImage> ReadAnswers(const Dataset& dataset, const std::vector<RunSeries>& own) {
  const Table table = ReadTable(dataset.responses);
  std::map<std::string, std::size_t, std::less<>> row_of;
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    row_of.emplace(table.Text(row, "stimulus"), row);
  }
  std::vector<AnsweredImage> images;
  std::map<std::string, int> seen;
  for (const SourceImage& image : dataset.images) {
    const bool is_target = image.label == kTargetLabel;
    const std::filesystem::path folder = (is_target ? dataset.targets : dataset.distractors)[0];
    const auto found = row_of.find((folder.filename() / image.name).string());
    if (found == row_of.end()) {
      throw InputError(fmt::format("{}: has no row for {}. Add one, or remove the image.",
                                   table.Source(), image.file));
    }
    const std::size_t row = found->second;
    AnsweredImage& answered = images.emplace_back(
        AnsweredImage{is_target, seen[image.label]++ % 3 == 0 || dataset.development,
                      std::string(table.Text(row, "distance"))});
    for (const char* column : {"human_yes_percent", "serre_model_yes_percent"}) {
      answered.shares.emplace_back(table.RequiredNumber(row, table.Column(column)) / 100);
    }
    for (const RunSeries& series : own) {
      std::vector<double> answers;
      for (const RunRecord* run : series.runs) {
        if (const auto answer = run->answers.find(Example{image}.Name());
            answer != run->answers.end()) {
          answers.push_back(answer->second ? 1 : 0);
        }
      }
      answered.shares.push_back(Mean(answers));
    }
  }
  return images;
}

// Each image counts as one trial, shared out between yes and no.
DetectionCounts CountShares(const std::vector<AnsweredImage>& images, std::size_t observer) {
  DetectionCounts counts;
  for (const AnsweredImage& image : images) {
    if (!image.shares[observer]) continue;
    (image.is_target ? counts.hits : counts.false_alarms) += *image.shares[observer];
    (image.is_target ? counts.misses : counts.correct_rejections) += 1 - *image.shares[observer];
  }
  return counts;
}

double PercentCorrect(const DetectionCounts& counts) {
  return 50 * (counts.HitRate().value_or(NAN) + 1 - counts.FalseAlarmRate().value_or(NAN));
}

std::optional<double> CorrelationWithPeople(const std::vector<AnsweredImage>& images,
                                            std::size_t observer, std::optional<bool> of_targets) {
  std::vector<double> people;
  std::vector<double> model;
  for (const AnsweredImage& image : images) {
    if (observer == 0 || !image.shares[observer] ||
        image.is_target != of_targets.value_or(image.is_target)) {
      continue;
    }
    people.push_back(*image.shares[0]);
    model.push_back(*image.shares[observer]);
  }
  return Pearson(people, model);
}

}  // namespace

Table AddPeopleComparison(Page& page, const Dataset& dataset, const std::vector<RunSeries>& own,
                          const std::filesystem::path& folder) {
  const std::vector<AnsweredImage> images = ReadAnswers(dataset, own);
  std::vector<std::string> observers = {"people", "Serre's model"};
  for (const RunSeries& series : own) {
    observers.push_back(series.First().model + (series.First().value != 0
                                                    ? fmt::format(" {}", series.First().value)
                                                    : ""));
  }
  std::map<std::string, std::vector<AnsweredImage>> by_distance;
  std::map<std::string, std::vector<AnsweredImage>> by_subset = {{"all", images}};
  for (const AnsweredImage& image : images) {
    by_distance[image.distance].push_back(image);
    if (!image.in_development) by_subset["held out"].push_back(image);
  }

  Panel panel{.x_label = "viewing distance", .y_label = "d′"};
  for (const auto& entry : by_distance) panel.categories.push_back(entry.first);
  std::ranges::sort(panel.categories, {}, [](const std::string& name) {
    return std::string_view("head close medium far").find(name.substr(0, name.find('-')));
  });
  Table performance({"observer", "distance", "accuracy_percent", "d_prime"});
  Table correlations(
      {"observer", "images", "accuracy_percent", "r_all", "r_targets", "r_distractors"});
  for (std::size_t observer = 0; observer < observers.size(); ++observer) {
    Series& series = panel.series.emplace_back(
        Series{observers[observer], Style::kMeans, static_cast<int>(observer)});
    for (std::size_t x = 0; x < panel.categories.size(); ++x) {
      const DetectionCounts counts = CountShares(by_distance[panel.categories[x]], observer);
      const auto sensitivity = MeasureSensitivity(counts);
      performance.AddRow({observers[observer], panel.categories[x], PercentCorrect(counts),
                          sensitivity ? Cell(sensitivity->d_prime) : std::nullopt});
      if (sensitivity) series.points.push_back({1.0 * x, sensitivity->d_prime});
    }
    for (const auto& [name, subset] : by_subset) {
      correlations.AddRow({observers[observer], name, PercentCorrect(CountShares(subset, observer)),
                           CorrelationWithPeople(subset, observer, std::nullopt),
                           CorrelationWithPeople(subset, observer, true),
                           CorrelationWithPeople(subset, observer, false)});
    }
  }
  WriteTable(folder / "people_performance.tsv", performance);
  WriteTable(folder / "people_correlations.tsv", correlations);
  page.AddHeading("Against people");
  const std::vector<AnsweredImage>& fair =
      by_subset.contains("held out") ? by_subset["held out"] : images;
  std::vector<std::string> findings = {
      fmt::format("On {} images outside any development, people were {}% correct.", fair.size(),
                  Rounded(PercentCorrect(CountShares(fair, 0)), 1))};
  if (dataset.development) {
    findings = {
        "These are the development images, so the figures flatter whatever was chosen on them."};
  }
  for (std::size_t observer = 1; observer < observers.size(); ++observer) {
    findings.push_back(
        fmt::format("{} was {}% correct, and correlated with people by {} within targets and {} "
                    "within distractors.",
                    observers[observer], Rounded(PercentCorrect(CountShares(fair, observer)), 1),
                    Rounded(CorrelationWithPeople(fair, observer, true), 2),
                    Rounded(CorrelationWithPeople(fair, observer, false), 2)));
  }
  page.AddList(findings);
  page.AddFigure({"people",
                  "Sensitivity at each viewing distance, from the mean share of “target” answers.",
                  {panel}});
  page.AddTable(correlations,
                "Accuracy at each observer's own threshold, and the correlation over images with "
                "people's share of “target” answers. The true class alone makes r over all images "
                "high; the figures within a class tell more. “Held out” leaves out the development "
                "subset, which is every third image of each class.");
  page.AddTable(performance, "By viewing distance (people_performance.tsv).");
  return correlations;
}

}  // namespace firstsweep
