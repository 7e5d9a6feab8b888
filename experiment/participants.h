#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "study/names.h"
#include "study/study_folder.h"
#include "study/trial_terms.h"

namespace firstsweep {

enum class Hand { kLeft, kRight };
inline constexpr Names<Hand, 2> kHands{{{Hand::kLeft, "left"}, {Hand::kRight, "right"}}};

// BIDS caps ages, since higher ones can identify a person.
inline constexpr int kHighestListedAge = 89;

// All are optional.
struct Demographics {
  std::optional<int> age;
  // "female", "male" or "other".
  std::string sex;
  // "left", "right" or "ambidextrous".
  std::string handedness;

  void Check() const;
};

// Who a session belongs to.
struct Enrolment {
  // Without "sub-".
  std::string id;
  bool simulated = false;
  // The place in the counterbalancing, from 0. People and robots are counted apart.
  int slot = 0;
  Hand yes_hand = Hand::kLeft;

  [[nodiscard]] std::string_view Group() const { return simulated ? kSimulatedGroup : kHumanGroup; }
};

// Takes off "sub-"; an InputError unless what is left is a BIDS label.
[[nodiscard]] std::string ParseParticipantId(std::string_view text);

// These two keep every other row, the columns that users have added, and the values that they have
// entered.
void AddParticipant(const StudyFolder& folder, const Enrolment& enrolment,
                    const Demographics& demographics);
void RemoveParticipant(const StudyFolder& folder, const std::string& id);

// Everyone in participants.tsv by ID, with the reason for their exclusion or else nothing.
[[nodiscard]] std::map<std::string, std::string> ListedParticipants(const StudyFolder& folder);
// The IDs that have a journal or an events folder, sorted.
[[nodiscard]] std::vector<std::string> RecordedParticipants(const StudyFolder& folder);

// sourcedata/withdrawn.tsv holds the IDs that are never used again, and nothing about the people.
[[nodiscard]] std::vector<std::string> WithdrawnParticipants(const StudyFolder& folder);
void MarkWithdrawn(const StudyFolder& folder, const std::string& id);

// The first of "01", "02", ... that has no data and was not withdrawn.
[[nodiscard]] std::string NextFreeId(const StudyFolder& folder);

}  // namespace firstsweep
