#pragma once

#include <cstdint>
#include <string_view>

#include "study/names.h"

namespace firstsweep {

// The words of trial tables, shared by those who write them and the analysis.

inline constexpr std::string_view kHumanGroup = "human";
inline constexpr std::string_view kSimulatedGroup = "simulated";
inline constexpr std::string_view kPilotGroup = "pilot";
// Ends the group of a model's answers at the SVM's own threshold.
inline constexpr std::string_view kFixedSuffix = "-fixed";
inline constexpr std::string_view kTimingOk = "ok";

enum class TrialPhase : std::uint8_t { kTest, kPractice, kPilot };

inline constexpr Names<TrialPhase, 3> kTrialPhaseNames = {{{TrialPhase::kTest, "test"},
                                                           {TrialPhase::kPractice, "practice"},
                                                           {TrialPhase::kPilot, "pilot"}}};

// Withholding in a go/no-go task is an answer: `response` is then the distractor class.
enum class Outcome : std::uint8_t { kAnswered, kTimeout, kNoGo, kInterrupted };

inline constexpr Names<Outcome, 4> kOutcomeNames = {{{Outcome::kAnswered, "answered"},
                                                     {Outcome::kTimeout, "timeout"},
                                                     {Outcome::kNoGo, "no-go"},
                                                     {Outcome::kInterrupted, "interrupted"}}};

}  // namespace firstsweep
