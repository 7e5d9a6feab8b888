#include "workflow/design_lock.h"

#include <fmt/format.h>

#include <set>

#include "study/hash.h"
#include "study/provenance.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {
namespace {

std::filesystem::path DesignFile(const StudyFolder& folder, const std::string& name) {
  return PathInside(folder.Root(), "sourcedata/design/" + name);
}

std::filesystem::path ProtocolVersion(const StudyFolder& folder, std::size_t number) {
  return DesignFile(folder, fmt::format("protocol-{}.toml", number));
}

std::optional<Provenance> ReadLock(const StudyFolder& folder) {
  return ReadProvenance(DesignFile(folder, "lock.json"));
}

std::map<std::string, std::string> LockedSettings(const Study& study) {
  const Protocol& protocol = study.protocol;
  const TimingOptions& timing = protocol.session.timing;
  const TaskOptions& task = protocol.session.task;
  const DisplayOptions& display = protocol.session.display;
  const std::string& chosen = protocol.stimuli.design.trials;
  const auto text = [](const Cell& cell) { return cell.Text(); };
  return {
      {"study.name", protocol.name},
      {"study.seed", text(protocol.seed.value)},
      {"[images], [factors], [[distortions]], [mask] or [design]", protocol.stimuli.Fingerprint()},
      {"design.trials",
       chosen.empty() ? "" : Sha256OfFile(PathInside(study.folder.Root(), chosen))},
      {"design.easier_when_higher", text(protocol.stimuli.design.easier_when_higher)},
      {"timing.fixation_ms", fmt::format("{}", fmt::join(timing.fixation_ms, " to "))},
      {"timing.image_ms", text(timing.image_ms)},
      {"timing.soa_ms", text(timing.soa_ms)},
      {"timing.mask_ms", text(timing.mask_ms)},
      {"timing.deadline_ms", text(timing.deadline_ms)},
      {"timing.intertrial_ms", text(timing.intertrial_ms)},
      {"timing.tolerance_ms", text(timing.tolerance_ms)},
      {"task.kind", text(NameOf(kTaskKinds, task.kind))},
      {"task.block_trials", text(task.block_trials)},
      {"task.confidence_levels", text(task.confidence_levels)},
      {"display.background", text(display.background)},
      {"display.distance_cm", text(display.distance_cm)},
      {"display.width_px", text(display.width_px)},
      {"display.width_deg", text(display.width_deg)}};
}

std::string FrameCounts(const FramePlan& plan) {
  std::string text = fmt::format("image {}", plan.image.frames);
  for (const PlannedDuration& soa : plan.soas) text += fmt::format(", SOA {}", soa.frames);
  return text + fmt::format(", mask {}", plan.mask.frames);
}

}  // namespace

bool IsDesignLocked(const StudyFolder& folder) { return ReadLock(folder).has_value(); }

void RequireLockedDesignUnchanged(const Study& study) {
  std::optional<Provenance> lock = ReadLock(study.folder);
  if (!lock) return;
  std::vector<std::string> changes;
  for (const auto& [key, value] : LockedSettings(study)) {
    const std::string& locked = lock->inputs[key];
    if (locked != value) {
      changes.push_back(locked.size() < 64 ? fmt::format("{} (it was {})", key, locked) : key);
    }
  }
  if (changes.empty()) return;
  throw InputError(
      fmt::format("{}: the design was locked by the first participant, and this has changed since: "
                  "{}. Change it back (the first version is {}), or start a new study.",
                  study.folder.ProtocolFile().string(), fmt::join(changes, "; "),
                  ProtocolVersion(study.folder, 1).string()));
}

void RequireLockedManifest(const StudyFolder& folder, const std::filesystem::path& manifest) {
  std::optional<Provenance> lock = ReadLock(folder);
  if (!lock || lock->inputs["manifest"] == Sha256OfFile(manifest)) return;
  throw InputError(fmt::format(
      "{}: is locked to the stimuli that the first participant saw, and these differ. Restore the "
      "original photographs or stimuli/ from your backup, or start a new study.",
      folder.Root().string()));
}

std::string ExplainLockedFrames(const StudyFolder& folder, const FramePlan& plan) {
  std::optional<Provenance> lock = ReadLock(folder);
  if (!lock || lock->inputs["frames"] == FrameCounts(plan)) return "";
  return fmt::format(
      "Earlier participants saw these numbers of frames at {0} Hz: {1}. At {2:.1f} Hz they would "
      "be: {3}. Set the screen to {0} Hz, or start a new study.",
      lock->inputs["refresh_hz"], lock->inputs["frames"], plan.refresh_hz, FrameCounts(plan));
}

void LockDesign(const Study& study, const FramePlan& plan) {
  if (IsDesignLocked(study.folder)) return;
  Provenance lock{"firstsweep session", study.protocol.seed, LockedSettings(study)};
  lock.inputs["manifest"] = Sha256OfFile(study.folder.Manifest());
  lock.inputs["frames"] = FrameCounts(plan);
  lock.inputs["refresh_hz"] = Rounded(plan.refresh_hz, 0);
  WriteFile(ProtocolVersion(study.folder, 1), ReadFile(study.folder.ProtocolFile()));
  WriteProvenance(DesignFile(study.folder, "lock.json"), lock);
}

void LogAmendments(const Study& study) {
  RequireLockedDesignUnchanged(study);
  if (!IsDesignLocked(study.folder)) return;
  const std::filesystem::path log = DesignFile(study.folder, "amendments.tsv");
  Table amendments = exists(log) ? ReadTable(log) : Table({"date", "sections", "protocol"});
  const Settings before = Settings::Load(ProtocolVersion(study.folder, amendments.RowCount() + 1));
  const Settings& now = study.protocol.settings;
  if (before.Canonical() == now.Canonical()) return;
  std::set<std::string> changed;
  for (const Settings* version : {&before, &now}) {
    for (const std::string& key : version->Keys()) {
      if (before.Canonical(key) != now.Canonical(key)) changed.insert(key);
    }
  }
  const std::filesystem::path copy = ProtocolVersion(study.folder, amendments.RowCount() + 2);
  WriteFile(copy, ReadFile(study.folder.ProtocolFile()));
  amendments.AddRow(
      {UtcNow(), fmt::format("{}", fmt::join(changed, ", ")), copy.filename().string()});
  WriteTable(log, amendments);
}

}  // namespace firstsweep
