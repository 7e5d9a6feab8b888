#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "study/trial_terms.h"

namespace firstsweep {

// An index into one of the lists of a TrialTable.
using NameId = std::uint32_t;
// No answer was given, or the table does not say.
inline constexpr NameId kNoName = std::numeric_limits<NameId>::max();

// Distinct names, numbered from 0 in the order in which they first appear.
class NameList {
 public:
  NameId Add(std::string_view name) {
    if (const NameId id = Find(name); id != kNoName) return id;
    names_.emplace_back(name);
    return ids_.emplace(name, names_.size() - 1).first->second;
  }
  [[nodiscard]] NameId Find(std::string_view name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? kNoName : found->second;
  }

  [[nodiscard]] const std::string& operator[](NameId id) const { return names_[id]; }
  [[nodiscard]] const std::vector<std::string>& All() const { return names_; }
  [[nodiscard]] NameId Size() const { return static_cast<NameId>(names_.size()); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> names_;
  std::unordered_map<std::string, NameId, Hash, std::equal_to<>> ids_;
};

// Of the image, the SOA and the mask, in seconds.
using Durations = std::array<std::optional<float>, 3>;

struct Trial {
  NameId observer = 0;
  // kNoName when the table does not name its stimuli: such a trial pairs with no other.
  NameId stimulus = kNoName;
  // The source photograph; the stimulus's own name when the table has no `image`.
  NameId image = kNoName;
  NameId condition = 0;
  // Classes. Both are kNoName in a table that records only `correct`.
  NameId truth = kNoName;
  NameId response = kNoName;
  // The reason why it was not shown as planned, if it was not.
  NameId timing_fault = kNoName;
  TrialPhase phase = TrialPhase::kTest;
  Outcome outcome = Outcome::kAnswered;
  // Whether the answer is missing from a table that gives no outcomes.
  bool blank = false;
  // False without an answer.
  bool correct = false;

  std::optional<double> response_time_s;
  // Higher means "target".
  std::optional<double> score;
  // In the answer given; higher is surer.
  std::optional<float> confidence;
  // Only where the table holds both.
  Durations planned;
  Durations measured;
};

// Two groups may each have an observer of the same name.
struct TrialObserver {
  std::string name;
  NameId group = 0;
};

// The trials of any observers, with each name stored once. Nothing is excluded yet.
struct TrialTable {
  std::vector<Trial> trials;
  std::vector<TrialObserver> observers;
  NameList groups;
  NameList stimuli;
  // For each of `stimuli`; empty where no table gave one.
  std::vector<std::string> hashes;
  NameList images;
  NameList conditions;
  NameList classes;
  // Those of `classes` that are some trial's truth.
  std::vector<NameId> true_classes;
  NameList timing_faults;
  // The class that counts as "yes". Two true classes always have one; more have one only when the
  // mapping names it.
  NameId target = kNoName;

  // What the reader assumed or left out, in sentences for the user.
  std::vector<std::string> notes;
};

}  // namespace firstsweep
