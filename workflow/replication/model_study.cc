#include "workflow/replication/model_study.h"

#include "analysis/report/result_figures.h"
#include "workflow/analysis_step.h"
#include "workflow/built_in_protocols.h"
#include "workflow/init.h"
#include "workflow/model_step.h"
#include "workflow/stimuli_step.h"
#include "workflow/study_trials.h"

namespace firstsweep {

void AddStudy(Page& page, const Plan& plan, const std::filesystem::path& root,
              Invocation invocation) {
  const Dataset& dataset = plan.FindDataset(plan.study_dataset);
  page.AddHeading("The study with people: the models' side");
  if (dataset.images.empty()) return page.AddParagraph("Not run, since its data set is missing.");
  std::string text = ProtocolText(plan.study_protocol);
  const auto set = [&](const std::vector<std::string>& tables, const char* key,
                       const std::string& value) {
    Settings section = Settings::Parse(text);
    for (const std::string& table : tables) section = section.Section(table);
    text = section.TextWith(key, value);
  };
  set({"study"}, "seed", std::to_string(plan.seed.value));
  set({"images"}, "targets", TomlString(std::filesystem::absolute(dataset.targets[0])));
  set({"images"}, "distractors", TomlString(std::filesystem::absolute(dataset.distractors[0])));
  if (plan.quick) {
    set({"images"}, "per_condition", "10");
    set({"images"}, "training", "30");
    for (const std::string& model : Settings::Parse(text).Section("models").Keys()) {
      set({"models", model}, "runs", "2");
    }
  }
  invocation.force = !IsStudy(root) || ReadFile(root / "protocol.toml") != text;
  const bool has_people = !RecordedParticipants(StudyFolder(root, "")).empty();
  invocation.force = invocation.force && !has_people;
  const Study study = invocation.force ? CreateStudy(root, text) : OpenStudy(root);
  MakeStimuli(study, invocation);
  RunModels(study, {}, invocation);
  AnalyzeStudy(study, {}, invocation);
  const TrialTable trials = ReadStudyTrials(study, false, {});
  const Analysis analysis(trials, study.protocol.analysis);
  page.AddParagraph(
      "The paper's participants' answers were not published. The folder study/ has its own report, "
      "and is ready for your participants.");
  page.AddFigure(PerformanceFigure(analysis, Plotted::kDPrime));
  page.AddFigure(RocFigure(analysis));
}

}  // namespace firstsweep
