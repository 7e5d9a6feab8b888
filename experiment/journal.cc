#include "experiment/journal.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "study/files.h"
#include "study/provenance.h"
#include "study/text.h"

namespace firstsweep {
namespace {

using Json = nlohmann::json;

constexpr int kDeepestJournalValue = 4;

template <typename Value>
Json OrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename Value>
std::optional<Value> UnlessNull(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<Value>());
}

std::string LineOf(const Json& record) {
  return record.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json ParseLine(const std::string& line) {
  return Json::parse(
      line, [](int depth, Json::parse_event_t, Json&) { return depth <= kDeepestJournalValue; },
      /*allow_exceptions=*/false);
}

void Replay(const Json& record, SessionLog& log, const std::filesystem::path& file) {
  const std::string type = record.at("type");
  if (type == "sitting") {
    RequireKnownFormat(record.at("format"), file);
    log.sittings.push_back(
        {{record.at("id"), record.at("simulated"), record.at("slot").get<std::uint16_t>(),
          ParseName(kHands, record.at("yes_hand").get<std::string>(),
                    file.string() + ": yes_hand")},
         record.at("pilot"),
         record.at("total"),
         record.at("refresh_hz"),
         record.at("onset_source"),
         record.at("clock_s"),
         record.at("unix_s"),
         record.at("command"),
         record.at("target")});
    return;
  }
  if (log.sittings.empty()) throw std::out_of_range("no sitting");
  if (type == "trial") {
    TrialStart start{record.at("practice"),  record.at("stimulus"),
                     record.at("sha256"),    record.at("mask_file"),
                     record.at("image"),     record.at("truth"),
                     record.at("condition"), {},
                     record.at("time_s")};
    for (const auto& [phase, name] : kPhases) {
      start.frames[phase] = record.at("frames").at(std::string(name)).get<std::uint16_t>();
    }
    log.trials.push_back({log.sittings.size() - 1, std::move(start)});
    return;
  }
  if (type == "note") return;
  TrialRecord& trial = log.trials.at(log.trials.size() - 1);
  if (type == "cancel") {
    log.trials.pop_back();
  } else if (type == "rating") {
    trial.confidence = record.at("confidence");
  } else if (type == "answer") {
    trial.end = {ParseName(kOutcomeNames, record.at("outcome").get<std::string>(),
                           file.string() + ": outcome"),
                 record.at("response"), record.at("key"),
                 UnlessNull<double>(record.at("response_time_s")), record.at("timing")};
    for (const Json& flip : record.at("flips")) {
      trial.end.flips.push_back(
          {UnlessNull<double>(flip.at(0)), UnlessNull<std::int64_t>(flip.at(1))});
    }
  } else {
    throw std::out_of_range("unknown record");
  }
}

}  // namespace

Flip TrialRecord::FirstFlip(Phase phase) const {
  std::size_t index = phase == Phase::kFixation ? 0 : 1;
  for (const Phase earlier : {Phase::kImage, Phase::kBlank, Phase::kMask}) {
    if (earlier < phase) index += start.frames[earlier];
  }
  return start.frames[phase] > 0 && index < end.flips.size() ? end.flips[index] : Flip();
}

std::optional<double> TrialRecord::Measured(Phase from, Phase until) const {
  while (until != Phase::kResponse && start.frames[until] == 0) until = NextPhase(until);
  const std::optional<double> first = FirstFlip(from).onset_s;
  const std::optional<double> last = FirstFlip(until).onset_s;
  return first && last ? std::optional(*last - *first) : std::nullopt;
}

int SessionLog::Count(bool practice) const {
  return std::ranges::count(trials, practice,
                            [](const TrialRecord& trial) { return trial.start.practice; });
}

SessionLog ReadJournal(const std::filesystem::path& file) {
  SessionLog log;
  if (!std::filesystem::exists(file)) return log;
  const std::vector<std::string> lines = SplitAt(ReadFile(file), '\n');
  std::size_t torn_line = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Json record = ParseLine(lines[i]);
    if (record.is_discarded()) {
      if (torn_line == 0 && !Trim(lines[i]).empty()) torn_line = i + 1;
      continue;
    }
    try {
      // After a crash, the next thing to be written is the start of a sitting.
      if (torn_line > 0 && record.at("type") != "sitting") throw std::out_of_range("torn");
      Replay(record, log, file);
      torn_line = 0;
    } catch (const InputError&) {
      throw;
    } catch (const std::exception&) {
      throw InputError(fmt::format("{}, line {}: is damaged. Copy the file from your backup.",
                                   file.string(), torn_line > 0 ? torn_line : i + 1));
    }
  }
  return log;
}

Journal::Journal(std::filesystem::path file) : file_(std::move(file)), log_(ReadJournal(file_)) {}

// The log in memory comes from the very line that is stored, so a resumed session sees the same.
void Journal::Append(const std::string& line) {
  AppendToFile(file_, line + "\n");
  Replay(ParseLine(line), log_, file_);
}

void Journal::BeginSitting(const SittingRecord& sitting) {
  const bool torn = std::filesystem::exists(file_) && !ReadFile(file_).ends_with('\n');
  Append((torn ? "\n" : "") + LineOf({{"type", "sitting"},
                                      {"format", kFormatVersion},
                                      {"version", Version()},
                                      {"id", sitting.enrolment.id},
                                      {"simulated", sitting.enrolment.simulated},
                                      {"slot", sitting.enrolment.slot},
                                      {"yes_hand", NameOf(kHands, sitting.enrolment.yes_hand)},
                                      {"pilot", sitting.pilot},
                                      {"total", sitting.total},
                                      {"refresh_hz", sitting.refresh_hz},
                                      {"onset_source", sitting.onset_source},
                                      {"clock_s", sitting.clock_s},
                                      {"unix_s", sitting.unix_s},
                                      {"command", sitting.command},
                                      {"target", sitting.target}}));
}

void Journal::BeginTrial(const TrialStart& start) {
  Json frames;
  for (const auto& [phase, name] : kPhases) frames[std::string(name)] = start.frames[phase];
  Append(LineOf({{"type", "trial"},
                 {"practice", start.practice},
                 {"stimulus", start.stimulus},
                 {"sha256", start.sha256},
                 {"mask_file", start.mask_file},
                 {"image", start.image},
                 {"truth", start.truth},
                 {"condition", start.condition},
                 {"frames", frames},
                 {"time_s", start.time_s}}));
}

void Journal::CancelTrial() { Append(LineOf({{"type", "cancel"}})); }

void Journal::EndTrial(const TrialEnd& end) {
  Json flips = Json::array();
  for (const Flip& flip : end.flips) flips.push_back({OrNull(flip.onset_s), OrNull(flip.refresh)});
  Append(LineOf({{"type", "answer"},
                 {"outcome", NameOf(kOutcomeNames, end.outcome)},
                 {"response", end.response},
                 {"key", end.key},
                 {"response_time_s", OrNull(end.response_time_s)},
                 {"timing", end.timing},
                 {"flips", flips}}));
}

void Journal::RateTrial(int confidence) {
  Append(LineOf({{"type", "rating"}, {"confidence", confidence}}));
}

void Journal::Note(std::string_view what, double time_s) {
  Append(LineOf({{"type", "note"}, {"what", what}, {"time_s", time_s}}));
}

}  // namespace firstsweep
