#include "app/console/widgets.h"

#include <array>

namespace firstsweep {

void ShowText(const std::string& text) { ImGui::TextUnformatted(text.c_str()); }

void ShowProblem(const std::string& text) {
  ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(180, 30, 0, 255));
  ShowText(text);
  ImGui::PopStyleColor();
}

bool EditText(const char* label, std::string& text, ImGuiInputTextFlags flags, float width) {
  std::array<char, 4096> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(width);
  const bool done = ImGui::InputText(label, buffer.data(), buffer.size(), flags);
  text = buffer.data();
  return done;
}

bool Choose(const char* label, std::string& value, const std::vector<std::string>& choices,
            const char* blank) {
  ImGui::SetNextItemWidth(kFieldWidth);
  if (!ImGui::BeginCombo(label, value.empty() ? blank : value.c_str())) return false;
  const std::string before = value;
  for (const std::string& choice : choices) {
    if (ImGui::Selectable(choice.empty() ? blank : choice.c_str(), choice == before)) {
      value = choice;
    }
  }
  ImGui::EndCombo();
  return value != before;
}

void ShowTable(const Table& table) {
  if (table.RowCount() == 0 ||
      !ImGui::BeginTable(table.Columns()[0].c_str(), table.Columns().size(),
                         ImGuiTableFlags_Borders)) {
    return;
  }
  for (const std::string& column : table.Columns()) ImGui::TableSetupColumn(column.c_str());
  ImGui::TableHeadersRow();
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    for (const Cell& cell : table.Row(row)) {
      ImGui::TableNextColumn();
      ShowText(cell.Text());
    }
  }
  ImGui::EndTable();
}

}  // namespace firstsweep
