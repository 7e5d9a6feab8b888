#include "analysis/trials/trial_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/statistics/descriptive.h"
#include "analysis/trials/trial_columns.h"
#include "study/condition.h"
#include "study/hash.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMaxTrials = 20'000'000;
// No one takes this long over most trials, and no one answers in so few milliseconds.
constexpr double kLongestUsualTimeS = 30;
// These stand for classes that are known only once all files are read.
constexpr NameId kTargetClass = kNoName - 1;
constexpr NameId kOtherThanTarget = kNoName - 2;
constexpr NameId kOtherThanTruth = kNoName - 3;

// model-vs-human starts a name with the trial and observer. ImageNet's own names have two parts.
std::string SharedImageName(const std::string& name) {
  const std::vector<std::string> parts = SplitAt(name, '_');
  if (parts.size() < 2) return std::filesystem::path(name).stem();
  const std::string& before = parts[parts.size() - 2];
  const bool imagenet = before.size() == 9 && before[0] == 'n' && ParseNumber(before.substr(1));
  return std::filesystem::path(imagenet ? before + "_" + parts.back() : parts.back()).stem();
}

std::string ObserverOfFile(const std::filesystem::path& file) {
  const std::string name = file.stem();
  return name.starts_with("sub-") ? name.substr(0, name.find('_')) : name;
}

bool SoundsLikeDistractor(const std::string& label) {
  const std::string key = ValueKey(label);
  return key.starts_with("non") || key.starts_with("not") ||
         key.find("distract") != std::string::npos ||
         std::set<std::string>{"0",     "no",         "false",    "absent", "other",
                               "noise", "background", "negative", "nogo"}
             .contains(key);
}

class TrialReader {
 public:
  explicit TrialReader(const TrialMapping& mapping) : mapping_(mapping), target_(mapping.target) {
    for (const std::string& label : mapping.labels) {
      labels_.emplace(ValueKey(Trim(label.substr(0, label.rfind('=')))),
                      Trim(label.substr(label.rfind('=') + 1)));
    }
  }

  void Read(const Table& file) {
    const TrialColumns columns(file, mapping_);
    const RowFilter filter(file, mapping_.where);
    std::vector<double> times_s;
    for (std::size_t row = 0; row < file.RowCount(); ++row) {
      if (!filter.Keeps(file, row)) {
        ++filtered_;
        continue;
      }
      if (table_.trials.size() == kMaxTrials) {
        throw InputError(fmt::format("{}: passes the limit of {} trials. Analyse fewer.",
                                     file.Where(row), kMaxTrials));
      }
      Trial& trial = table_.trials.emplace_back();
      ReadNames(file, columns, row, trial);
      ReadMeasures(file, columns, row, trial);
      ReadAnswer(file, columns, row, trial);
      if (trial.response_time_s) times_s.push_back(*trial.response_time_s);
    }
    if (mapping_.time_unit.empty() && Median(times_s).value_or(0) > kLongestUsualTimeS) {
      throw InputError(
          fmt::format("{}: the median response time is {}, which looks like milliseconds. Add "
                      "--time-unit ms (or s).",
                      file.Source(), *Median(times_s)));
    }
  }

  TrialTable Finish() {
    std::set<NameId> truths;
    for (const Trial& trial : table_.trials) truths.insert(trial.truth);
    truths.erase(kNoName);
    table_.true_classes.assign(truths.begin(), truths.end());
    std::ranges::sort(table_.true_classes, {}, [&](NameId id) { return table_.classes[id]; });
    ChooseTarget();
    for (const auto& [answer, where] : first_answers_) {
      if (truths.contains(answer)) continue;
      const std::string what = fmt::format("{}: the response '{}' is no trial's true class", where,
                                           table_.classes[answer]);
      const bool none_fits =
          std::ranges::none_of(truths, [&](NameId id) { return first_answers_.contains(id); });
      if (truths.size() == 2 || (none_fits && truths.size() > 1)) {
        throw InputError(
            fmt::format("{}. Mend it, or say what it means: --label '{}=CLASS', with a class such "
                        "as '{}' or '{}'.",
                        what, table_.classes[answer], table_.classes[table_.true_classes[0]],
                        table_.classes[table_.true_classes[1]]));
      }
      if (table_.notes.size() < 10) table_.notes.push_back(what + ", and counts as wrong.");
    }
    for (Trial& trial : table_.trials) ResolveAnswer(trial);
    if (filtered_ > 0) {
      table_.notes.push_back(fmt::format("The filter left out {}.", Counted(filtered_, "row")));
    }
    return std::move(table_);
  }

 private:
  static std::string Required(const Table& file, std::size_t row, std::size_t column) {
    if (!file.IsMissing(row, column)) return std::string(file.Text(row, column));
    throw InputError(
        fmt::format("{0}: '{1}' is empty. Fill it in, or leave such rows out with --where '{1}'.",
                    file.Where(row), file.Columns()[column]));
  }

  // The first spelling stands for all that have its key.
  static NameId AddByKey(NameList& names, NameList& keys, const std::string& name) {
    const NameId id = keys.Add(ValueKey(name));
    if (id == names.Size()) names.Add(name);
    return id;
  }

  [[nodiscard]] std::string Relabelled(const std::string& value) const {
    const auto label = labels_.empty() ? labels_.end() : labels_.find(ValueKey(value));
    return label == labels_.end() ? value : label->second;
  }

  NameId ClassOf(const std::string& value) {
    return AddByKey(table_.classes, class_keys_, Relabelled(value));
  }

  void ReadNames(const Table& file, const TrialColumns& columns, std::size_t row, Trial& trial) {
    std::string observer = mapping_.observer;
    if (observer.empty()) {
      observer =
          columns.observer ? Required(file, row, *columns.observer) : ObserverOfFile(file.Source());
    }
    std::string group = mapping_.group;
    if (group.empty() && columns.group) group = Required(file, row, *columns.group);
    if (group.empty() && columns.model_vs_human && !ValueKey(observer).starts_with("subject") &&
        !ParseNumber(observer)) {
      group = observer;
    }
    for (const std::string_view known : {kSimulatedGroup, kPilotGroup, kHumanGroup}) {
      if (EqualsIgnoringCase(group, known) || (group.empty() && known == kHumanGroup)) {
        group = known;
      }
    }
    const NameId group_id = AddByKey(table_.groups, group_keys_, group);
    trial.observer = observer_keys_.Add(fmt::format("{} {}", group_id, observer));
    if (trial.observer == table_.observers.size()) table_.observers.push_back({observer, group_id});

    std::string condition;
    for (const std::size_t column : columns.condition) {
      // Where model-vs-human has one condition, people's files say 0 and networks' files NaN.
      const std::string_view unnamed = columns.model_vs_human ? "0" : kOnlyCondition;
      const std::string level(file.IsMissing(row, column) && file.Text(row, column) != "None"
                                  ? unnamed
                                  : file.Text(row, column));
      condition +=
          columns.condition.size() == 1
              ? level
              : fmt::format("{}{}={}", condition.empty() ? "" : ",", file.Columns()[column], level);
    }
    const NameId spelling = condition_spellings_.Add(condition);
    if (spelling == conditions_.size()) {
      conditions_.push_back(AddByKey(
          table_.conditions, condition_keys_,
          condition.empty() ? std::string(kOnlyCondition) : ParseCondition(condition).Name()));
    }
    trial.condition = conditions_[spelling];

    std::string stimulus = file.TextOrEmpty(row, columns.stimulus);
    if (columns.model_vs_human) stimulus = SharedImageName(stimulus);
    const std::string image = file.TextOrEmpty(row, columns.image);
    if (stimulus.empty()) stimulus = image;
    if (stimulus.empty()) return;
    trial.stimulus = table_.stimuli.Add(stimulus);
    trial.image = table_.images.Add(image.empty() ? stimulus : image);
    table_.hashes.resize(table_.stimuli.Size());
    std::string& known = table_.hashes[trial.stimulus];
    const std::string hash = file.TextOrEmpty(row, columns.hash);
    if (known.empty()) known = hash;
    if (!hash.empty() && !EqualsIgnoringCase(hash, known)) {
      throw InputError(fmt::format(
          "{}: the stimulus '{}' has another hash here than in earlier rows, so these observers "
          "saw different pixels. Leave out, or make again, the data that belong to older stimuli.",
          file.Where(row), stimulus));
    }
  }

  void ReadMeasures(const Table& file, const TrialColumns& columns, std::size_t row, Trial& trial) {
    const auto number = [&](TrialColumns::Column column) {
      return column ? file.Number(row, *column) : std::nullopt;
    };
    const auto word = [&]<typename Enum>(TrialColumns::Column column, const auto& names,
                                         Enum& value) {
      if (!column || file.IsMissing(row, *column)) return;
      try {
        value = ParseName(names, ValueKey(file.Text(row, *column)), file.Columns()[*column]);
      } catch (const OptionError& error) {
        throw InputError(
            fmt::format("{}: {} To ignore this column, add --column {}=", file.Where(row),
                        error.what(), LowerCase(file.Columns()[*column])));
      }
    };
    trial.response_time_s = number(columns.response_time);
    if (trial.response_time_s && mapping_.time_unit == "ms") *trial.response_time_s /= 1000;
    trial.score = number(columns.score);
    trial.confidence = number(columns.confidence);
    for (std::size_t i = 0; i < trial.planned.size(); ++i) {
      trial.planned[i] = number(columns.planned[i]);
      trial.measured[i] = number(columns.measured[i]);
    }
    word(columns.phase, kTrialPhaseNames, trial.phase);
    word(columns.outcome, kOutcomeNames, trial.outcome);
    const std::string timing = file.TextOrEmpty(row, columns.timing);
    if (!timing.empty() && !EqualsIgnoringCase(timing, kTimingOk)) {
      trial.timing_fault = table_.timing_faults.Add(timing);
    }
  }

  [[nodiscard]] std::string TruthOf(const Table& file, const TrialColumns& columns,
                                    std::size_t row) const {
    if (columns.truth) return Required(file, row, *columns.truth);
    const std::string stimulus =
        Required(file, row, columns.stimulus ? *columns.stimulus : *columns.image);
    std::string truth = mapping_.truth_of(stimulus);
    if (!truth.empty()) return truth;
    throw InputError(
        fmt::format("{}: '{}' is no test stimulus of this study, so its class is unknown. Add a "
                    "column truth, or leave the row out with --where.",
                    file.Where(row), stimulus));
  }

  void ReadAnswer(const Table& file, const TrialColumns& columns, std::size_t row, Trial& trial) {
    if (target_.empty()) target_ = file.TextOrEmpty(row, columns.target);
    if (columns.knows_truth) trial.truth = ClassOf(TruthOf(file, columns, row));
    const std::string response = file.TextOrEmpty(row, columns.response);
    if (mapping_.go_no_go) {
      const bool went = !response.empty() || trial.response_time_s;
      trial.response = went ? kTargetClass : kOtherThanTarget;
      if (!went) trial.outcome = Outcome::kNoGo;
    } else if (!response.empty()) {
      trial.response = ClassOf(response);
      if (!first_answers_.contains(trial.response)) {
        first_answers_[trial.response] = file.Where(row);
      }
    } else if (columns.correct && !file.IsMissing(row, *columns.correct)) {
      static const std::map<std::string, bool> kWords = {
          {"1", true},      {"true", true}, {"yes", true},        {"correct", true}, {"0", false},
          {"false", false}, {"no", false},  {"incorrect", false}, {"wrong", false}};
      const auto found =
          kWords.find(ValueKey(Relabelled(std::string(file.Text(row, *columns.correct)))));
      if (found == kWords.end()) {
        throw InputError(fmt::format(
            "{}: '{}' in column '{}' is neither right nor wrong. Write 1 or 0.", file.Where(row),
            file.Text(row, *columns.correct), file.Columns()[*columns.correct]));
      }
      trial.correct = found->second;
      if (columns.knows_truth) trial.response = trial.correct ? trial.truth : kOtherThanTruth;
    } else if (trial.outcome == Outcome::kNoGo) {
      trial.response = kOtherThanTarget;
    } else if (trial.outcome == Outcome::kAnswered) {
      trial.blank = true;
    }
  }

  void ChooseTarget() {
    const std::vector<NameId>& truths = table_.true_classes;
    if (!target_.empty() && !truths.empty()) {
      table_.target = class_keys_.Find(ValueKey(target_));
      if (table_.target == kNoName && truths.size() > 1) {
        throw InputError(fmt::format("The target '{}' is no class of these trials. {}", target_,
                                     SuggestAmong(target_, table_.classes.All())));
      }
    } else if (truths.size() == 2) {
      const bool first_sounds_so = SoundsLikeDistractor(table_.classes[truths[0]]);
      table_.target = truths[first_sounds_so ? 1 : 0];
      if (first_sounds_so != SoundsLikeDistractor(table_.classes[truths[1]])) return;
      if (mapping_.go_no_go || std::ranges::any_of(table_.trials, [](const Trial& trial) {
            return trial.score.has_value();
          })) {
        throw InputError(
            fmt::format("It is unclear whether a high score or a go means '{0}' or '{1}'. Say so: "
                        "--target '{0}'.",
                        table_.classes[truths[0]], table_.classes[truths[1]]));
      }
      table_.notes.push_back(fmt::format("'{}' counts as the target; --target changes that.",
                                         table_.classes[table_.target]));
    }
  }

  void ResolveAnswer(Trial& trial) const {
    const std::vector<NameId>& truths = table_.true_classes;
    const auto other_than = [&](NameId id) {
      return truths.size() == 2 ? truths[truths[0] == id ? 1 : 0] : kNoName;
    };
    if (trial.response == kTargetClass || trial.response == kOtherThanTarget) {
      if (truths.size() != 2) {
        throw InputError(fmt::format(
            "A go/no-go task has two classes, and these trials have {}. Choose rows with --where.",
            truths.size()));
      }
      trial.response = trial.response == kTargetClass ? table_.target : other_than(table_.target);
    }
    if (trial.response == kOtherThanTruth) trial.response = other_than(trial.truth);
    if (trial.truth != kNoName) trial.correct = trial.response == trial.truth;
  }

  const TrialMapping& mapping_;
  std::string target_;
  std::map<std::string, std::string> labels_;
  TrialTable table_;
  NameList class_keys_;
  NameList group_keys_;
  NameList observer_keys_;
  NameList condition_keys_;
  NameList condition_spellings_;
  std::vector<NameId> conditions_;
  std::map<NameId, std::string> first_answers_;
  std::size_t filtered_ = 0;
};

}  // namespace

TrialTable ReadTrials(std::span<const std::filesystem::path> files, const TrialMapping& mapping,
                      const Progress& progress) {
  mapping.Check();
  TrialReader reader(mapping);
  std::map<std::string, std::filesystem::path> file_with;
  std::vector<std::string> twins;
  ProgressCounter counter(progress, "Reading trials", files.size());
  for (const std::filesystem::path& file : files) {
    const Table table = ReadTable(file);
    if (files.size() > 1 && table.RowCount() > 0) {
      const auto [first, is_new] = file_with.try_emplace(Sha256OfFile(file), file);
      if (!is_new && equivalent(file, first->second)) {
        throw InputError(
            fmt::format("{}: is given twice, and would count twice. Give it once.", file.string()));
      }
      if (!is_new) {
        twins.push_back(fmt::format("{} has the very same contents as {}; both count.",
                                    file.filename().string(), first->second.filename().string()));
      }
    }
    reader.Read(table);
    counter.Advance();
  }
  TrialTable trials = reader.Finish();
  std::ranges::move(twins, std::back_inserter(trials.notes));
  return trials;
}

}  // namespace firstsweep
