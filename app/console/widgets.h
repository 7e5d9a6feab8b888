#pragma once

#include <imgui.h>

#include <string>
#include <vector>

#include "study/table.h"

namespace firstsweep {

inline constexpr float kFieldWidth = 300;

// As it is: '%' and "##" mean nothing here.
void ShowText(const std::string& text);
void ShowProblem(const std::string& text);
void ShowTable(const Table& table);

// Returns what ImGui::InputText does.
bool EditText(const char* label, std::string& text, ImGuiInputTextFlags flags = 0,
              float width = kFieldWidth);
// Whether `value` changed. An empty choice is shown as `blank`.
bool Choose(const char* label, std::string& value, const std::vector<std::string>& choices,
            const char* blank = "not given");

}  // namespace firstsweep
