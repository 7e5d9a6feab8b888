#include "workflow/tools/inspect.h"

#include <fmt/format.h>

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "stimuli/contact_sheet.h"
#include "stimuli/geometry.h"
#include "workflow/model_step.h"

namespace firstsweep {
namespace {

constexpr int kMapHeightPx = 140;
constexpr std::size_t kShownMovers = 5;

cv::Scalar ColourOfPush(double towards_target) {
  return towards_target > 0 ? cv::Scalar(0, 94, 213) : cv::Scalar(233, 180, 86);
}

const ModelSpec& InspectedModel(const Study& study, const std::string& name, int run) {
  const std::vector<ModelSpec>& models = study.protocol.models;
  const auto first = std::ranges::find_if(models, &ModelSpec::HasPrototypes);
  const ModelSpec& model =
      FindModel(models, name.empty() && first != models.end() ? first->name : name);
  RequireOption(model.HasPrototypes(), "--model", "must name a model with prototypes.");
  RequireWithin(run + 1, 1, model.runs, "--run");
  if (StateOf(study, model) != ModelState::kCurrent) {
    throw InputError(fmt::format(
        "The model {} has not been trained on the present stimuli. Run `firstsweep model` first.",
        model.name));
  }
  return model;
}

// One scale for all stimuli, so that maps can be compared as the noise changes.
std::vector<cv::Mat> MapsOf(const C1Band& band) {
  std::vector<cv::Mat> maps;
  cv::split(cv::Mat(band.values).reshape(band.Stride(), band.rows), maps);
  maps.resize(band.orientations);
  for (cv::Mat& map : maps) {
    map.convertTo(map, CV_8U, 255 / 0.15);
    cv::resize(map, map, {WidthAtHeight(map.size(), kMapHeightPx), kMapHeightPx}, 0, 0,
               cv::INTER_NEAREST);
  }
  return maps;
}

cv::Mat InColour(const cv::Mat& grey) {
  cv::Mat colour;
  cv::cvtColor(grey, colour, cv::COLOR_GRAY2BGR);
  return colour;
}

}  // namespace

Inspector::Inspector(const Study& study, const std::string& model, int run)
    : options_(study.protocol.stimuli),
      manifest_(study.Stimuli()),
      stimuli_(manifest_.WithRole(
          options_.design.assignment == Assignment::kAdaptive ? Role::kPractice : Role::kTest)),
      spec_(InspectedModel(study, model, run)),
      model_(ReadModel(ModelFolder(study, spec_) / RunName(run))),
      c1_(spec_.hmax),
      c2_(model_.prototypes) {
  if (stimuli_.empty()) {
    throw InputError("This study has no stimuli to inspect. Give it some practice trials.");
  }
  const Table criteria = ReadTable(ModelFolder(study, spec_) / "criteria.tsv");
  for (std::size_t row = 0; row < criteria.RowCount(); ++row) {
    if (criteria.Text(row, "run") == RunName(run)) {
      thresholds_.emplace(criteria.Text(row, "recipe"),
                          criteria.RequiredNumber(row, criteria.Column("threshold")));
    }
  }
}

const Factor* Inspector::Slider() const {
  const Factor* slider = nullptr;
  for (const DistortionStep& step : options_.distortions) {
    if (!step.factor.empty()) slider = options_.FindFactor(step.factor);
  }
  return slider;
}

cv::Mat Inspector::Picture(const ManifestEntry& stimulus, std::optional<double> level) const {
  RequireOption(stimulus.role == Role::kTest || stimulus.role == Role::kPractice, "--stimulus",
                "must name a test or practice stimulus.");
  RequireOption(!level || Slider() != nullptr, "--level", "needs a factor that sets a distortion.");
  Condition condition = stimulus.condition;
  for (FactorLevel& part : condition.levels) {
    if (level && part.factor == Slider()->name) part.level = FormatNumber(*level);
  }
  const Recipe recipe = options_.RecipeFor(condition);
  const cv::Mat base = manifest_.Load(manifest_.Find(stimulus.base));
  const cv::Mat shown = Render(base, recipe, stimulus.seed).image;
  const cv::Mat input = c1_.Prepare(shown, stimulus.stimulus);
  const C1Pyramid c1 = c1_.Compute(input);
  const std::vector<Match> matches = c2_.Locate(c1);
  const std::vector<float> c2 = c2_.Compute(c1, spec_.hmax.tuning_sigma);
  const std::vector<float> clean_c2 =
      c2_.Compute(c1_.Compute(c1_.Prepare(base, stimulus.base)), spec_.hmax.tuning_sigma);

  const std::vector<double>& weights = model_.classifier.weights;
  const auto area_of = [&](std::size_t i) {
    return PixelsUnder(spec_.hmax, matches[i].band, matches[i].row, matches[i].column,
                       model_.prototypes[i].size);
  };
  const auto moved = [&](std::size_t i) { return weights[i] * (c2[i] - clean_c2[i]); };
  cv::Mat places = InColour(input / 2);
  for (std::size_t i = 0; i < c2.size(); ++i) {
    // A smaller distance is a better match.
    cv::circle(places, (area_of(i).tl() + area_of(i).br()) / 2, 1,
               ColourOfPush(spec_.hmax.tuning_sigma ? weights[i] : -weights[i]), cv::FILLED);
  }
  std::vector<std::size_t> order(c2.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t i) {
    return std::pair(std::abs(moved(i)), std::abs(weights[i]));
  });
  SheetRow movers{
      "The prototypes that moved the score most from the clean picture's, at their best matches"};
  for (const std::size_t i : std::span(order).first(std::min(order.size(), kShownMovers))) {
    cv::Mat& picture = movers.pictures.emplace_back(InColour(input));
    cv::rectangle(picture, area_of(i), ColourOfPush(moved(i)), 2);
    cv::rectangle(picture, cv::Rect(0, picture.rows - 16, picture.cols, 16), cv::Scalar::all(255),
                  cv::FILLED);
    cv::putText(picture,
                fmt::format("#{} size {}: {:+.2f}", i, model_.prototypes[i].size, moved(i)),
                {2, picture.rows - 4}, cv::FONT_HERSHEY_SIMPLEX,
                std::min(0.4, picture.cols / 400.0), cv::Scalar::all(0), 1, cv::LINE_AA);
  }

  // C1 with no pooling is S1, as the larger response of a band's two sizes.
  HmaxOptions unpooled = spec_.hmax;
  std::ranges::fill(unpooled.pool_steps, 1);
  unpooled.pool_overlap = 1;
  const int band = spec_.hmax.patch_band;
  const double score = model_.classifier.Score(c2);
  const auto threshold = thresholds_.find(FormatRecipe(recipe));
  const std::string decision =
      threshold == thresholds_.end()
          ? "no threshold is calibrated here"
          : fmt::format("threshold {:+.2f}, so \"{}\"", threshold->second,
                        score > threshold->second ? "target" : "distractor");
  return ContactSheet(
      {{fmt::format("{}, {}: {} scores {:+.2f} ({:+.2f} when clean); {}", stimulus.stimulus,
                    condition.Name(), spec_.name, score, model_.classifier.Score(clean_c2),
                    decision)},
       {"The clean picture, the stimulus, and the model's input", {base, shown, input}},
       {fmt::format("S1 of band {}, at {} degrees", band,
                    fmt::join(spec_.hmax.orientations_deg, ", ")),
        MapsOf(C1Layer(unpooled).Compute(input)[band - 1])},
       {fmt::format("C1 of band {}", band), MapsOf(c1[band - 1])},
       {"Where each prototype matched best: orange ones speak for the target, blue ones against",
        {places}},
       movers},
      kMapHeightPx);
}

}  // namespace firstsweep
