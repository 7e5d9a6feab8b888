#include "workflow/protocol.h"

#include <fmt/format.h>

#include "study/provenance.h"

namespace firstsweep {

Protocol ReadProtocol(const Settings& settings) {
  int format = kFormatVersion;
  settings.Read("format", format);
  if (format < 1 || format > kFormatVersion) {
    settings.Fail("format", fmt::format("is {}, and firstsweep {} knows formats 1 to {}. Upgrade "
                                        "firstsweep to open this protocol.",
                                        format, Version(), kFormatVersion));
  }
  Protocol protocol{.settings = settings, .name = "study"};
  const Settings study = settings.Section("study");
  study.Read("name", protocol.name);
  if (!IsBidsLabel(protocol.name)) {
    study.Fail("name", "must be 1 to 64 letters (a to z) and digits, since it names the files.");
  }
  protocol.title = protocol.name;
  study.Read("title", protocol.title);
  study.Read("seed", protocol.seed.value);

#if __has_include("stimuli/stimulus_options.h")
  protocol.stimuli = ReadStimulusOptions(settings);
#endif
#if __has_include("experiment/session_options.h")
  protocol.session = ReadSessionOptions(settings);
#endif
#if __has_include("model/model_options.h")
  protocol.models = ReadModelOptions(settings);
#endif
#if __has_include("analysis/analysis_options.h")
  protocol.analysis = ReadAnalysisOptions(settings);
#endif
  return protocol;
}

Study OpenStudy(const std::filesystem::path& root) {
  const std::filesystem::path file = StudyFolder(root, "").ProtocolFile();
  if (!std::filesystem::exists(file)) {
    throw InputError(fmt::format(
        "{}: is not a study, since it has no protocol.toml. Make one with `firstsweep init`.",
        root.string()));
  }
  Protocol protocol = ReadProtocol(Settings::Load(file));
  return {.folder = StudyFolder(root, protocol.name), .protocol = std::move(protocol)};
}

}  // namespace firstsweep
