#include "workflow/export.h"

#include <fmt/format.h>

#include "analysis/report/page.h"
#include "study/hash.h"
#include "study/provenance.h"
#include "study/table_views.h"
#include "study/text.h"
#include "workflow/analysis_step.h"
#include "workflow/init.h"
#include "workflow/model_step.h"
#include "workflow/observer_rows.h"
#include "workflow/session_files.h"
#include "workflow/study_trials.h"

namespace firstsweep {
namespace {

// Comments can hold anything, so they go too.
std::string PublicProtocol(const Study& study) {
  std::string text = study.protocol.settings.WithoutComments();
  const auto blank = [&](const std::string& name, const char* key) {
    const Settings section = Settings::Parse(text).Section(name);
    if (section.Has(key)) text = section.TextWith(key, "\"\"");
  };
  for (const char* key : {"targets", "distractors", "table", "groups"}) blank("images", key);
  for (const char* key : {"trigger_port", "response_port"}) blank("serial", key);
  for (const ModelSpec& model : study.protocol.models) {
    if (model.method != Method::kOnnx) continue;
    text = Settings::Parse(text)
               .Section("models")
               .Section(model.name)
               .TextWith("file", TomlString(std::filesystem::path(model.network.file).filename()));
  }
  return text;
}

Table WithColumnChanged(const Table& table, std::string_view name,
                        const std::function<Cell(std::size_t row)>& value) {
  Table changed(table.Columns());
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    std::vector<Cell> cells = table.Row(row);
    cells[table.Column(name)] = value(row);
    changed.AddRow(cells);
  }
  return changed;
}

class Exporter {
 public:
  Exporter(const Study& study, const ExportRequest& request, std::filesystem::path copy)
      : study_(study), folder_(study.folder), request_(request), copy_(std::move(copy)) {}

  void CopyDescriptions() const {
    for (const std::string& name :
         {std::string("README"), std::string("CHANGES"), std::string("LICENSE"),
          std::string(".bidsignore"), std::string("dataset_description.json"),
          study_.protocol.stimuli.design.trials, study_.protocol.session.display.luminance_table}) {
      if (!name.empty()) Copy(PathInside(folder_.Root(), name));
    }
  }

  void CopyStimuli(const Manifest& manifest) const {
    Copy(manifest.folder / kManifestFile);
    CopyProvenance(manifest.folder);
    for (const char* name : {"shortcuts.tsv", "matching.tsv", "near_twins.tsv"}) {
      Copy(manifest.folder / "checks" / name);
    }
    if (!request_.with_photographs) return;
    RequireUnchangedFiles(manifest);
    for (const ManifestEntry& entry : manifest.entries) Copy(manifest.folder / entry.stimulus);
  }

  // BIDS requires that a file named in `stim_file` be there; `stimulus` keeps the name.
  void CopyParticipants() const {
    const std::map<std::string, std::string> listed = ListedParticipants(folder_);
    const std::vector<std::string> withdrawn = WithdrawnParticipants(folder_);
    for (const SessionFiles& files : ListSessions(folder_)) {
      if (files.pilot || !exists(files.events) || std::ranges::count(withdrawn, files.id) > 0) {
        continue;
      }
      const Table events = ReadTable(files.events);
      WriteTable(Place(files.events), request_.with_photographs
                                          ? events
                                          : WithColumnChanged(events, "stim_file", [](std::size_t) {
                                              return std::nullopt;
                                            }));
    }
    Table people = ReadTable(folder_.Participants());
    std::vector<std::string> columns = {"participant_id", "group", "yes_hand", "slot", "excluded"};
    if (request_.with_demographics) columns.insert(columns.end(), {"age", "sex", "handedness"});
    std::erase_if(columns, [&](const std::string& column) { return !people.FindColumn(column); });
    people = SelectColumns(people, columns);
    // A reason can be about someone's health.
    if (people.FindColumn("excluded")) {
      people = WithColumnChanged(people, "excluded", [&](std::size_t row) {
        return listed.at(ParseParticipantId(people.Text(row, 0))).empty() ? "" : "yes";
      });
    }
    WriteTable(Place(folder_.Participants()), people);
  }

  void CopyOtherObservers(const Study& exported) const {
    std::vector<std::filesystem::path> folders = {folder_.Simulated()};
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.Imported(), absent)) {
      folders.push_back(entry.path());
    }
    for (const std::filesystem::path& folder : folders) {
      if (!exists(folder / kTrialsFile) || folder.filename().string().starts_with('.')) continue;
      const Table trials = ReadTable(folder / kTrialsFile);
      const auto without_path = [](const Table& table, const char* column) {
        return WithColumnChanged(table, column, [&](std::size_t row) {
          const std::filesystem::path name = ReplaceAll(table.Text(row, column), "\\", "/");
          return (name.is_absolute() || name.string().find(":/") == 1 ? name.filename() : name)
              .string();
        });
      };
      WriteTable(Place(folder / kTrialsFile),
                 without_path(without_path(trials, "stimulus"), "image"));
      CopyProvenance(folder);
    }
    for (const ModelSpec& model : study_.protocol.models) {
      if (StateOf(study_, model) == ModelState::kNotRun) continue;
      const std::filesystem::path folder = ModelFolder(study_, model);
      Copy(folder / kTrialsFile);
      Copy(folder / "criteria.tsv");
      CopyProvenance(folder,
                     {{"settings", Sha256(FindModel(exported.protocol.models, model.name).key)}});
    }
  }

 private:
  [[nodiscard]] std::filesystem::path Place(const std::filesystem::path& file) const {
    return PathInside(
        copy_, file.lexically_normal().lexically_proximate(folder_.Root().lexically_normal()));
  }

  void Copy(const std::filesystem::path& file) const {
    if (exists(file)) WriteFile(Place(file), ReadFile(file), Durability::kLazy);
  }

  // Of the command only its name stays, since its arguments are paths.
  void CopyProvenance(const std::filesystem::path& folder,
                      std::map<std::string, std::string> inputs = {}) const {
    std::optional<Provenance> provenance = ReadProvenance(folder / kProvenanceFile);
    if (!provenance) return;
    provenance->command = "firstsweep " + SplitAt(provenance->command + " ", ' ')[1];
    std::erase_if(provenance->inputs, [](const auto& input) {
      return input.first.find_first_of("/.") != std::string::npos;
    });
    inputs.merge(provenance->inputs);
    provenance->inputs = std::move(inputs);
    WriteProvenance(Place(folder / kProvenanceFile), *provenance);
  }

  const Study& study_;
  const StudyFolder& folder_;
  const ExportRequest& request_;
  std::filesystem::path copy_;
};

}  // namespace

std::string ExportStudy(const Study& study, const ExportRequest& request,
                        const Invocation& invocation) {
  RefuseToOverwrite(request.out, invocation.force);
  const bool earlier_export = exists(request.out / "derivatives/export.json") &&
                              !equivalent(request.out, study.folder.Root());
  if (exists(request.out) && !is_empty(request.out) && !earlier_export) {
    throw InputError(
        fmt::format("{}: is no earlier export, so even --force leaves it alone. Name a new folder.",
                    request.out.string()));
  }
  const Manifest manifest = study.Stimuli();
  RefreshEventsFiles(study.folder, invocation.progress);
  static_cast<void>(ReadStudyTrials(study, false, invocation.progress));

  StagedFolder staged(request.out);
  const Exporter exporter(study, request, staged.Path());
  exporter.CopyDescriptions();
  const Study exported = CreateStudy(staged.Path(), PublicProtocol(study));
  exporter.CopyStimuli(manifest);
  for (const Manifest& own : AdaptiveManifests(study.folder)) exporter.CopyStimuli(own);
  exporter.CopyParticipants();
  exporter.CopyOtherObservers(exported);
  const Invocation anonymous{"firstsweep export", invocation.progress};
  AnalyzeStudy(exported, {.with_pictures = request.with_photographs}, anonymous);
  WriteProvenance(exported.folder.Derivatives() / "export.json",
                  {anonymous.command_line, study.protocol.seed});
  staged.Commit();
  return fmt::format("Exported to {}, without pilots, journals or local paths{}{}.\n{}",
                     request.out.string(), request.with_demographics ? "" : ", demographics",
                     request.with_photographs ? "" : " or photographs",
                     request.with_photographs
                         ? ""
                         : "Whoever has the photographs names their folders in its protocol.toml "
                           "and runs `firstsweep stimuli`.\n");
}

}  // namespace firstsweep
