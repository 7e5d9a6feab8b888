#include "workflow/analysis_step.h"

#include <fmt/format.h>

#include "analysis/trials/trial_files.h"
#include "analysis/trials/trial_reader.h"
#include "study/provenance.h"
#include "study/text.h"
#include "workflow/design_lock.h"
#include "workflow/output_folder.h"
#include "workflow/report/adaptive_thresholds.h"
#include "workflow/report/cautions.h"
#include "workflow/report/methods.h"
#include "workflow/report/report.h"
#include "workflow/session_files.h"
#include "workflow/study_trials.h"

namespace firstsweep {

std::string AnalyzeStudy(const Study& study, const StudyAnalysisRequest& request,
                         const Invocation& invocation) {
  const StudyFolder& folder = study.folder;
  LogAmendments(study);
  const StimulusIndex index(study);
  RefreshEventsFiles(folder, invocation.progress);
  AnalysisOptions options = study.protocol.analysis;
  options.include_pilots |= request.include_pilots;
  options.pool_timings |= request.pool_timings;
  for (const auto& [id, reason] : ListedParticipants(folder)) {
    if (!reason.empty()) options.excluded_observers["sub-" + id] = reason;
  }
  TrialTable trials = ReadStudyTrials(study, options.include_pilots, invocation.progress);
  index.RequireSameHashes(trials);
  for (const SessionFiles& session : ListSessions(folder)) {
    if (!session.pilot || options.include_pilots || !exists(session.events)) continue;
    trials.notes.push_back(
        fmt::format("Left out: {} of the pilot {}; --include-pilots takes them in.",
                    Counted(ReadTable(session.events).RowCount(), "trial"), session.id));
  }
  const Analysis analysis(trials, options, invocation.progress);

  ReportContext context{.title = study.protocol.title,
                        .cautions = StudyCautions(study, analysis),
                        .methods = StudyMethods(study, analysis),
                        .adaptive_thresholds = AdaptiveThresholds(study, analysis)};
  if (request.with_pictures) {
    context.picture = [&](const std::string& stimulus) { return index.Png(stimulus); };
  }
  const auto write = [&](auto&& output) {
    WriteReport(output.Path(), analysis, context);
    WriteProvenance(output.Path() / kProvenanceFile,
                    ProvenanceOfTrials(StudyTrialFiles(study, options.include_pilots),
                                       folder.Root(), study.protocol.seed, invocation));
    output.Commit();
  };
  if (request.out.empty()) {
    write(StagedFolder(folder.Report()));
  } else {
    write(OutputFolder(request.out, invocation.force));
  }
  return fmt::format(
      "{}\nReport: {}\n", Summarize(analysis, context),
      ((request.out.empty() ? folder.Report() : request.out) / "report.html").string());
}

std::string AnalyzeFiles(const std::vector<std::filesystem::path>& files_or_folders,
                         const TrialMapping& mapping, const AnalysisOptions& options,
                         const std::filesystem::path& out, const Invocation& invocation) {
  RefuseToOverwrite(out, invocation.force);
  const std::vector<std::filesystem::path> files = ListTrialFiles(files_or_folders);
  const TrialTable trials = ReadTrials(files, mapping, invocation.progress);
  if (trials.trials.empty()) {
    throw InputError(
        fmt::format("{}: holds no trials, or --where keeps none. Check both.", files[0].string()));
  }
  const Analysis analysis(trials, options, invocation.progress);
  OutputFolder output(out, invocation.force);
  WriteReport(output.Path(), analysis,
              {.title = files.size() == 1 ? files[0].filename().string()
                                          : Counted(files.size(), "trial file")});
  WriteFile(output.Path() / "mapping.toml", FormatTrialMapping(mapping));
  WriteProvenance(output.Path() / kProvenanceFile,
                  ProvenanceOfTrials(files, files[0].parent_path(), options.seed, invocation));
  output.Commit();
  for (const std::string& note : trials.notes) invocation.progress.Note(note);
  return fmt::format("{}\nReport: {}\n", Summarize(analysis), (out / "report.html").string());
}

}  // namespace firstsweep
