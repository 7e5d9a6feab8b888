#include "workflow/protocol.h"

#include <fmt/format.h>

#include "experiment/frame_plan.h"
#include "stimuli/study_stimuli.h"
#include "study/provenance.h"

namespace firstsweep {
namespace {

void CheckSoas(const Protocol& protocol) {
  const WantedTiming wanted = TimingOf(protocol.session.timing, protocol.stimuli);
  if (wanted.soas_ms.empty() || wanted.soas_ms.front() >= wanted.timing.image_ms) return;
  protocol.settings.Section(wanted.soa_is_factor ? "factors" : "timing")
      .Fail(wanted.soa_is_factor ? "soa" : "soa_ms",
            fmt::format("runs from the image's onset to the mask's, so {} ms cannot be less than "
                        "image_ms ({}).",
                        wanted.soas_ms.front(), wanted.timing.image_ms));
}

}  // namespace

void ReadFormat(const Settings& settings) {
  int format = kFormatVersion;
  settings.Read("format", format);
  if (format >= 1 && format <= kFormatVersion) return;
  settings.Fail("format", fmt::format("is {}, and firstsweep {} knows formats 1 to {}. Upgrade "
                                      "firstsweep to open this protocol.",
                                      format, Version(), kFormatVersion));
}

Protocol ReadProtocol(const Settings& settings) {
  ReadFormat(settings);
  Protocol protocol{.settings = settings, .name = "study"};
  const Settings study = settings.Section("study");
  study.Read("name", protocol.name);
  if (!IsBidsLabel(protocol.name)) {
    study.Fail("name", "must be 1 to 64 letters (a to z) and digits, since it names the files.");
  }
  protocol.title = protocol.name;
  study.Read("title", protocol.title);
  study.Read("seed", protocol.seed.value);

  protocol.stimuli = ReadStimulusOptions(settings);
  protocol.session = ReadSessionOptions(settings);
  protocol.models = ReadModels(settings);
  protocol.analysis = ReadAnalysisOptions(settings, {.seed = protocol.seed.Derive("analysis")});
  settings.RejectUnknownKeys();
  CheckSoas(protocol);
  return protocol;
}

Manifest Study::Stimuli() const { return OpenStimuli(folder, protocol.stimuli, protocol.seed); }

bool IsStudy(const std::filesystem::path& root) {
  return std::filesystem::exists(root / "protocol.toml");
}

Study OpenStudy(const std::filesystem::path& root) {
  if (!IsStudy(root)) {
    throw InputError(fmt::format(
        "{}: is not a study, since it has no protocol.toml. Make one with `firstsweep init`.",
        root.string()));
  }
  Protocol protocol = ReadProtocol(Settings::Load(StudyFolder(root, "").ProtocolFile()));
  const StudyFolder folder(root, protocol.name);
  return {folder, std::move(protocol)};
}

}  // namespace firstsweep
