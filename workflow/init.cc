#include "workflow/init.h"

#include <fmt/format.h>

#include "experiment/participants.h"
#include "stimuli/stimulus_plan.h"
#include "study/files.h"
#include "workflow/built_in_protocols.h"
#include "workflow/sidecars.h"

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
  if (request.per_condition) {
    text = parsed().Section("images").TextWith("per_condition",
                                               std::to_string(*request.per_condition));
  }
  if (request.seed) {
    text = parsed().Section("study").TextWith("seed", std::to_string(*request.seed));
  }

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

}  // namespace firstsweep
