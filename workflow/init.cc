#include "workflow/init.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiment/events.h"
#include "stimuli/stimulus_plan.h"
#include "study/provenance.h"
#include "workflow/built_in_protocols.h"

namespace firstsweep {

Study InitStudy(const InitRequest& request, const Invocation& invocation) {
  namespace fs = std::filesystem;
  RefuseToOverwrite(request.study, invocation.force);
  if (!RecordedParticipants(StudyFolder(request.study, "")).empty()) {
    throw InputError(fmt::format(
        "{}: holds participants' data, which even --force does not replace. Choose another name.",
        request.study.string()));
  }
  std::string text = ProtocolText(request.protocol);
  const auto parsed = [&] { return Settings::Parse(text, request.protocol); };
  // First as it is, so that errors have the lines of the user's own file.
  const ImageOptions given = ReadProtocol(parsed()).stimuli.images;
  const fs::path beside = fs::path(request.protocol).parent_path();
  const auto set_path = [&](const char* key, const fs::path& flag, const std::string& in_file,
                            bool replaced) {
    if (flag.empty() && in_file.empty()) return;
    const fs::path path = fs::absolute(flag.empty() ? beside / in_file : flag).lexically_normal();
    text = parsed().Section("images").TextWith(
        key, TomlString(flag.empty() && replaced ? "" : path.string()));
  };
  set_path("targets", request.targets, given.targets, !request.table.empty());
  set_path("distractors", request.distractors, given.distractors, !request.table.empty());
  set_path("table", request.table, given.table, !request.targets.empty());
  set_path("groups", request.groups, given.groups, !request.table.empty());
  if (request.seed)
    text = parsed().Section("study").TextWith("seed", std::to_string(*request.seed));

  const Protocol protocol = ReadProtocol(parsed());
  RequireEnoughPhotographs(protocol.stimuli,
                           ListPhotographs(protocol.stimuli.images, request.study));
  // Small files that the protocol names travel with the study.
  std::vector<std::string> companions = {protocol.session.display.luminance_table};
  for (const ModelSpec& model : protocol.models) companions.push_back(model.network.file);
  for (const fs::path name : companions) {
    if (name.empty() || name.is_absolute() || !fs::is_regular_file(beside / name)) continue;
    WriteFile(PathInside(request.study, name), ReadFile(beside / name, 2047 * kMebibyte));
  }
  return CreateStudy(request.study, text);
}

Study CreateStudy(const std::filesystem::path& root, const std::string& protocol) {
  WriteFile(StudyFolder(root, "").ProtocolFile(), protocol);
  Study study = OpenStudy(root);
  WriteSidecars(study);
  return study;
}

void WriteSidecars(const Study& study) {
  using Json = nlohmann::json;
  const Protocol& protocol = study.protocol;
  const auto write_once = [&](const char* name, const std::string& contents) {
    const std::filesystem::path file = PathInside(study.folder.Root(), name);
    if (!exists(file)) WriteFile(file, contents);
  };
  write_once(
      "dataset_description.json",
      Json({{"Name", protocol.title},
            {"BIDSVersion", "1.8.0"},
            {"DatasetType", "raw"},
            {"GeneratedBy", Json::array({{{"Name", "firstsweep"}, {"Version", Version()}}})}})
              .dump(2) +
          "\n");
  write_once("README", fmt::format("{}\n\nA masked rapid categorization study, made with "
                                   "firstsweep. protocol.toml decides every "
                                   "trial, and\nstimuli/manifest.tsv holds each stimulus's hash "
                                   "and recipe. Participants of the group "
                                   "`simulated`\nare robots, not people.\n",
                                   protocol.title));
  write_once(".bidsignore", "*.toml\n*.onnx\n*.csv\nchosen_trials.tsv\nluminance*\nphotographs/\n");
  write_once("participants.tsv",
             "participant_id\tgroup\tage\tsex\thandedness\tyes_hand\tslot\texcluded\n");
  Json columns;
  for (const auto& [name, description] : std::map<std::string, std::string>{
           {"group", "human, or simulated for a robot"},
           {"age", "In years"},
           {"sex", "As the participant gave it"},
           {"handedness", "As the participant gave it"},
           {"yes_hand", "The hand on the YES key"},
           {"slot", "The place in the counterbalancing, from 0"},
           {"excluded", "Why the analysis leaves this participant out, or n/a"}}) {
    columns[name]["Description"] = description;
  }
  write_once("participants.json", columns.dump(2) + "\n");
  std::vector<std::string> factors(protocol.stimuli.factors.size());
  std::ranges::transform(protocol.stimuli.factors, factors.begin(), &Factor::name);
  WriteFile(study.folder.EventsSidecar(), EventsSidecar(factors));
}

}  // namespace firstsweep
