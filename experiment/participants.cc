#include "experiment/participants.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiment/journal.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::string_view kIdColumn = "participant_id";

Table ReadIdTable(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? ReadTable(file) : Table({std::string(kIdColumn)});
}

std::string IdAt(const Table& table, std::size_t row) {
  try {
    return ParseParticipantId(table.Text(row, table.Column(kIdColumn)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", table.Where(row), error.what()));
  }
}

std::filesystem::path WithdrawnFile(const StudyFolder& folder) {
  return folder.SourceData() / "withdrawn.tsv";
}

}  // namespace

void Demographics::Check() const {
  RequireWithin(age.value_or(0), 0, 120, "age");
  RequireOption(sex.empty() || sex == "female" || sex == "male" || sex == "other", "sex",
                "must be female, male or other");
  RequireOption(handedness.empty() || handedness == "left" || handedness == "right" ||
                    handedness == "ambidextrous",
                "handedness", "must be left, right or ambidextrous");
}

std::string ParseParticipantId(std::string_view text) {
  const std::string_view id = text.substr(text.starts_with("sub-") ? 4 : 0);
  if (IsBidsLabel(id)) return std::string(id);
  throw InputError(
      fmt::format("'{}' is no participant ID. Use only letters and digits, as in 01.", text));
}

void AddParticipant(const StudyFolder& folder, const Enrolment& enrolment,
                    const Demographics& demographics) {
  const std::vector<std::pair<std::string, Cell>> values = {
      {std::string(kIdColumn), "sub-" + enrolment.id},
      {"group", enrolment.Group()},
      {"age", std::min(demographics.age, std::optional(kHighestListedAge))},
      {"sex", demographics.sex},
      {"handedness", demographics.handedness},
      {"yes_hand", NameOf(kHands, enrolment.yes_hand)},
      {"slot", enrolment.slot},
      {"excluded", std::nullopt}};
  const Table old = ReadIdTable(folder.Participants());
  std::vector<std::string> columns = old.Columns();
  for (const auto& value : values) {
    if (!old.FindColumn(value.first)) columns.push_back(value.first);
  }
  Table table(columns);
  std::vector<Cell> own(columns.size(), std::nullopt);
  for (std::size_t row = 0; row < old.RowCount(); ++row) {
    std::vector<Cell> cells = old.Row(row);
    cells.resize(columns.size(), std::nullopt);
    IdAt(old, row) == enrolment.id ? static_cast<void>(own = cells) : table.AddRow(cells);
  }
  for (const auto& [name, value] : values) {
    if (!value.Text().empty() && value.Text() != kMissing) own[table.Column(name)] = value;
  }
  table.AddRow(own);
  WriteTable(folder.Participants(), table);
}

void RemoveParticipant(const StudyFolder& folder, const std::string& id) {
  const Table old = ReadIdTable(folder.Participants());
  Table table(old.Columns());
  for (std::size_t row = 0; row < old.RowCount(); ++row) {
    if (IdAt(old, row) != id) table.AddRow(old.Row(row));
  }
  WriteTable(folder.Participants(), table);
}

std::map<std::string, std::string> ListedParticipants(const StudyFolder& folder) {
  const Table table = ReadIdTable(folder.Participants());
  std::map<std::string, std::string> listed;
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    const std::string reason = table.TextOrEmpty(row, table.FindColumn("excluded"));
    const bool denied =
        std::set<std::string>{"no", "n", "false", "0", "-"}.contains(LowerCase(reason));
    if (!listed.emplace(IdAt(table, row), denied ? "" : reason).second) {
      throw InputError(
          fmt::format("{}: lists this participant again. Keep one row.", table.Where(row)));
    }
  }
  return listed;
}

std::vector<std::string> RecordedParticipants(const StudyFolder& folder) {
  std::set<std::string> ids;
  for (const auto& parent : {folder.Root(), folder.SourceData()}) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(parent, absent)) {
      const std::string name = entry.path().filename();
      if (name.starts_with("sub-") && IsBidsLabel(name.substr(4)) &&
          exists(entry.path() / (parent == folder.Root() ? "beh" : kJournalFile))) {
        ids.insert(name.substr(4));
      }
    }
  }
  return {ids.begin(), ids.end()};
}

std::vector<std::string> WithdrawnParticipants(const StudyFolder& folder) {
  const Table table = ReadIdTable(WithdrawnFile(folder));
  std::vector<std::string> ids;
  for (std::size_t row = 0; row < table.RowCount(); ++row) ids.push_back(IdAt(table, row));
  return ids;
}

void MarkWithdrawn(const StudyFolder& folder, const std::string& id) {
  Table table({std::string(kIdColumn)});
  for (const std::string& other : WithdrawnParticipants(folder)) {
    if (other != id) table.AddRow({"sub-" + other});
  }
  table.AddRow({"sub-" + id});
  WriteTable(WithdrawnFile(folder), table);
}

std::string NextFreeId(const StudyFolder& folder) {
  std::vector<std::string> taken = RecordedParticipants(folder);
  std::ranges::copy(WithdrawnParticipants(folder), std::back_inserter(taken));
  for (int number = 1;; ++number) {
    std::string id = fmt::format("{:02}", number);
    if (std::ranges::count(taken, id) == 0) return id;
  }
}

}  // namespace firstsweep
