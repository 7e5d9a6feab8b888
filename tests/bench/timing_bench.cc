// A robot's whole session on rig A, held against the frame buffer.
#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "analysis/statistics/descriptive.h"
#include "tests/rig/agreement.h"
#include "workflow/session_files.h"

namespace firstsweep {
namespace {

int MeasureTiming(const std::string& root, const std::string& id) {
  const Study study = OpenStudy(root);
  if (!study.protocol.session.photodiode.enabled) {
    throw InputError("The watcher needs [photodiode] in the protocol.");
  }
  Rig rig(RigKind::kX11);
  const Robot robot = KnowingRobot(study);
  const auto program = rig.Start({"session", root, "--participant", id, "--simulated"});
  const std::vector<SeenTrial> seen = Watch(rig, *program, robot);
  if (program->Wait() != 0) throw std::runtime_error(program->Errors());
  const Agreement found = CompareWithLog(
      rig, seen, ReadJournal(FilesOf(study.folder, id, false).JournalFile()), study.Stimuli());
  fmt::print(
      "{} trials; the watcher saw {} in time. Exact: {} ({:.1f}%), of which the log calls {} ok. "
      "Pictures compared: {}.\n",
      seen.size(), found.judged, found.exact, 100.0 * found.exact / found.judged,
      found.exact_and_ok, found.pictures_compared);
  for (const auto& [name, errors] : {std::pair("Onset", found.onset_errors_ms),
                                     std::pair("Response time", found.response_time_errors_ms)}) {
    fmt::print("{} error, seen less logged: mean {} ms, SD {} ms\n", name, Rounded(Mean(errors), 3),
               Rounded(StandardDeviation(errors), 3));
  }
  fmt::print("Disagreements: {}\n{}\n", found.faults.size(), fmt::join(found.faults, "\n"));
  return found.faults.empty() ? 0 : 1;
}

}  // namespace
}  // namespace firstsweep

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: timing_bench STUDY PARTICIPANT");
  return firstsweep::MeasureTiming(argv[1], argv[2]);
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
