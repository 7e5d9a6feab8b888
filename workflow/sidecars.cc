#include "workflow/sidecars.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "experiment/events.h"
#include "experiment/participants.h"
#include "study/files.h"
#include "study/provenance.h"

namespace firstsweep {
namespace {

std::string DatasetDescription(const Protocol& protocol) {
  const nlohmann::json description = {
      {"Name", protocol.title},
      {"BIDSVersion", "1.8.0"},
      {"DatasetType", "raw"},
      {"GeneratedBy", nlohmann::json::array({{{"Name", "firstsweep"}, {"Version", Version()}}})}};
  return description.dump(2) + "\n";
}

std::string DatasetReadme(const Protocol& protocol) {
  return fmt::format(
      "{}\n\n"
      "A masked rapid categorization study, made with firstsweep. protocol.toml decides every "
      "trial, and\n"
      "stimuli/manifest.tsv holds each stimulus's hash and recipe. Participants of the group "
      "`simulated`\n"
      "are robots, not people.\n",
      protocol.title);
}

// A validator rejects every file that BIDS does not know, and a protocol can name any.
std::string BidsIgnoreList(const Protocol& protocol) {
  std::string list = "*.toml\n*.onnx\n*.csv\nchosen_trials.tsv\nluminance*\nphotographs/\n";
  std::vector<std::string> named = {protocol.stimuli.design.trials,
                                    protocol.session.display.luminance_table};
  for (const ModelSpec& model : protocol.models) named.push_back(model.network.file);
  for (const std::filesystem::path file : named) {
    if (!file.empty() && file.is_relative()) list += "/" + file.lexically_normal().string() + "\n";
  }
  return list;
}

std::string ParticipantsSidecar() {
  nlohmann::json columns;
  for (const auto& [name, description] : std::map<std::string, std::string>{
           {"group", "human, or simulated for a robot"},
           {"age", fmt::format("In years; {0} stands for {0} or older", kHighestListedAge)},
           {"sex", "As the participant gave it"},
           {"handedness", "As the participant gave it"},
           {"yes_hand", "The hand on the YES key"},
           {"slot", "The place in the counterbalancing, from 0"},
           {"excluded", "Why the analysis leaves this participant out, or n/a"}}) {
    columns[name]["Description"] = description;
  }
  columns["age"]["Units"] = "year";
  return columns.dump(2) + "\n";
}

}  // namespace

void WriteSidecars(const Study& study) {
  const Protocol& protocol = study.protocol;
  const auto write_once = [&](const char* name, const std::string& contents) {
    const std::filesystem::path file = PathInside(study.folder.Root(), name);
    if (!exists(file)) WriteFile(file, contents);
  };
  write_once("dataset_description.json", DatasetDescription(protocol));
  write_once("README", DatasetReadme(protocol));
  write_once(".bidsignore", BidsIgnoreList(protocol));
  write_once("participants.tsv",
             "participant_id\tgroup\tage\tsex\thandedness\tyes_hand\tslot\texcluded\n");
  write_once("participants.json", ParticipantsSidecar());
  std::vector<std::string> factors(protocol.stimuli.factors.size());
  std::ranges::transform(protocol.stimuli.factors, factors.begin(), &Factor::name);
  WriteFile(study.folder.EventsSidecar(), EventsSidecar(factors));
}

}  // namespace firstsweep
