#pragma once

#include <string>

#include "app/console/state.h"

namespace firstsweep {

// Each draws one page. All but the first need an open study.
void StudyPage(ConsoleState& state);
void ParticipantPage(ConsoleState& state);
void ScreenPage(ConsoleState& state);
void PreviewPage(ConsoleState& state);
void RunPage(ConsoleState& state);
void InspectPage(ConsoleState& state);

void ShowProblem(const std::string& text);

}  // namespace firstsweep
