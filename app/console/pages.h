#pragma once

#include "app/console/state.h"

namespace firstsweep {

// The pages that lead to a session. All but the first need an open study.
void StudyPage(ConsoleState& state);
void ParticipantPage(ConsoleState& state);
void ScreenPage(ConsoleState& state);
void RunPage(ConsoleState& state);

}  // namespace firstsweep
