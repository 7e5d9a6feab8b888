#include "model/training.h"

#include <libsvm/svm.h>

#include "model/extractor.h"
#include "model/learning/greedy.h"
#include "model/learning/sampling.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

ModelSpec SmallModel(Method method, int features = 8) {
  return {.name = std::string(NameOf(kMethodNames, method)),
          .method = method,
          .features = features,
          .pool = method >= Method::kGenetic ? std::optional(40) : std::nullopt,
          .hmax = {.image_height_px = 64, .patch_sizes = {4, 8}},
          .genetic = {.generations = 4}};
}

const Examples& SmallExamples() {
  static const Examples kExamples = [] {
    std::vector<SourceImage> images = ListImages(GeneratedFolder() / "faces", "face");
    std::ranges::move(ListImages(GeneratedFolder() / "clutter", "clutter"),
                      std::back_inserter(images));
    return Extractor(SmallModel(Method::kRandom)).Load(images, "face", {});
  }();
  return kExamples;
}

// Of noise, in which only `telling` columns differ between the classes.
LabelledFeatures PlantedFeatures(int rows, int columns, const std::vector<int>& telling,
                                 Seed seed) {
  Random random(seed);
  LabelledFeatures features{cv::Mat1f(rows, columns)};
  for (float& value : features.rows) value = 5 + random.Normal();
  for (int row = 0; row < rows; ++row) {
    features.is_target.push_back(row % 2 == 1);
    for (const int column : telling) features.rows(row, column) -= 1.5F * (row % 2);
  }
  return features;
}

TEST(Classifier, EqualsLibsvmOnAllRowsAndScoresTargetsHigh) {
  const LabelledFeatures features = PlantedFeatures(600, 3, {0, 1}, Seed{1});
  std::vector<std::array<svm_node, 4>> nodes(600);
  std::vector<svm_node*> rows;
  std::vector<double> labels;
  for (int i = 0; i < 600; ++i) {
    nodes[i] = {
        {{1, features.rows(i, 0)}, {2, features.rows(i, 1)}, {3, features.rows(i, 2)}, {-1, 0}}};
    rows.push_back(nodes[i].data());
    labels.push_back(features.is_target[i] ? 1 : -1);
  }
  const LinearClassifier ours = FitLinearSvm(features, 1).classifier;
  const svm_problem problem{600, labels.data(), rows.data()};
  const svm_parameter parameter{
      .svm_type = C_SVC, .kernel_type = LINEAR, .cache_size = 10, .eps = 1e-4, .C = 1};
  svm_model* model = svm_train(&problem, &parameter);
  for (int i = 0; i < 20; ++i) {
    double theirs = 0;
    svm_predict_values(model, rows[i], &theirs);
    EXPECT_NEAR(ours.Scores(features.rows)[i], theirs * model->label[0], 0.02);
  }
  svm_free_and_destroy_model(&model);
  EXPECT_GT(MeasureRoc(ours.Scores(features))->auc, 0.9);
}

TEST(Slow, AnSvmThatLibsvmGivesUpOnIsAnError) {
  EXPECT_THAT([] { static_cast<void>(FitLinearSvm(PlantedFeatures(100, 10, {}, Seed{1}), 1e6)); },
              ThrowsInputError("svm_cost"));
}

TEST(Selection, BothMethodsFindPlantedColumns) {
  const LabelledFeatures fit = PlantedFeatures(150, 16, {3, 7, 11}, Seed{1});
  EXPECT_THAT(SelectGreedily(fit, 3), testing::UnorderedElementsAre(3, 7, 11));
  const Evolution evolution =
      Evolve(std::vector<FitnessFold>{{fit, PlantedFeatures(300, 16, {3, 7, 11}, Seed{2})}},
             {.generations = 15}, {}, 1, Seed{3});
  EXPECT_THAT(SelectedColumns(evolution.last_population[0]), testing::IsSupersetOf({3, 7, 11}));
}

TEST(Selection, ACappedSearchNeverExceedsItsBudgetAndAFreeOneDoes) {
  const std::vector<FitnessFold> folds = {{PlantedFeatures(150, 30, {3, 7, 11}, Seed{1}),
                                           PlantedFeatures(300, 30, {3, 7, 11}, Seed{2})}};
  const Evolution capped = Evolve(folds, {}, 3, 1, Seed{3});
  EXPECT_THAT(SelectedColumns(capped.last_population[0]), testing::ElementsAre(3, 7, 11));
  for (const auto* population : {&capped.first_population, &capped.last_population}) {
    for (const Chromosome& genes : *population) EXPECT_LE(SelectedColumns(genes).size(), 3);
  }
  const Evolution free =
      Evolve(folds, {.budget = GeneticBudget::kHalf, .generations = 1}, 3, 1, Seed{3});
  EXPECT_EQ(SelectedColumns(free.first_population[0]).size(), 15);
}

TEST(Art, AKnownImageResonatesAndLearningCanBeResumed) {
  const Examples faces = TargetsOf(SmallExamples());
  const HmaxOptions hmax = SmallModel(Method::kArt).hmax;
  ArtPool once({}, hmax, Seed{1});
  once.Learn(faces[0]);
  once.Learn(faces[0]);
  ASSERT_EQ(once.Prototypes().size(), 6);
  EXPECT_THAT(once.Ranked(), testing::Each(testing::Field(&Prototype::count, 2)));

  ArtPool resumed({}, hmax, Seed{1}, once.Ranked());
  for (const Example& face : std::span(faces).subspan(1, 20)) {
    once.Learn(face);
    resumed.Learn(face);
  }
  EXPECT_EQ(HashOfPrototypes(resumed.Ranked()), HashOfPrototypes(once.Ranked()));
  EXPECT_EQ(once.Ranked()[0].size, 8);
  EXPECT_GT(LearnByResonance(faces, {.vigilance = 0.95}, {}, hmax, Seed{1}).size(),
            LearnByResonance(faces, {.vigilance = 0.7}, {}, hmax, Seed{1}).size());
  EXPECT_NEAR(LearnByResonance(faces, {.budget = ArtBudget::kVigilance}, 9, hmax, Seed{1}).size(),
              8, 1);
}

TEST(Training, AModelIsTheSameAloneAndInCompanyAndLearnsFromTargetsOnly) {
  const std::vector<Examples> halves = SplitExamples(SmallExamples(), {{}, {}}, Seed{1});
  const std::vector<ModelSpec> models = {SmallModel(Method::kRandom), SmallModel(Method::kArt),
                                         SmallModel(Method::kGenetic), SmallModel(Method::kGreedy)};
  const ModelBank bank = TrainModels(models, {halves[0]}, Seed{2});
  const auto scores = bank.Score(halves[1]);
  for (std::size_t i = 0; i < models.size(); ++i) {
    EXPECT_EQ(TrainModels({&models[i], 1}, {halves[0]}, Seed{2}).Score(halves[1])[0], scores[i])
        << models[i].name;
    EXPECT_GT(MeasureRoc(ByClass(scores[i], halves[1]))->auc, 0.7) << models[i].name;
  }
  const Examples sources = TargetsOf(halves[0]);
  for (const Prototype& prototype : bank.prototypes) {
    EXPECT_EQ(std::ranges::count(sources, prototype.image, &Example::Name), 1);
  }
}

TEST(Training, ShuffledLabelsGiveChance) {
  for (const Method method : {Method::kArt, Method::kGenetic, Method::kGreedy}) {
    std::vector<double> aucs;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      Examples examples = SmallExamples();
      Random(Seed{seed}).Shuffle(examples);
      for (std::size_t i = 0; i < examples.size(); ++i) {
        examples[i].is_target = i % 2 == 0;
        examples[i].image.label = i % 2 == 0 ? "a" : "b";
      }
      const std::vector<Examples> halves = SplitExamples(examples, {{}, {}}, Seed{seed});
      aucs.push_back(
          MeasureRoc(ByClass(TrainModels(std::vector{SmallModel(method)}, {halves[0]}, Seed{seed})
                                 .Score(halves[1])[0],
                             halves[1]))
              ->auc);
    }
    EXPECT_NEAR(*Mean(aucs), 0.5, 0.08);
  }
}

}  // namespace
}  // namespace firstsweep
