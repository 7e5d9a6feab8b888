#include "tests/support/test_study.h"

#include "stimuli/generated.h"
#include "study/text.h"
#include "workflow/built_in_protocols.h"
#include "workflow/init.h"
#include "workflow/stimuli_step.h"

namespace firstsweep {

std::string Edited(std::string protocol, const Edits& edits) {
  for (const auto& [path, value] : edits) {
    const std::vector<std::string> keys = SplitAt(path, '.');
    Settings section = Settings::Parse(protocol);
    for (const std::string& key : std::span(keys).first(keys.size() - 1)) {
      section = section.Section(key);
    }
    protocol = section.TextWith(keys.back(), value);
  }
  return protocol;
}

const std::filesystem::path& GeneratedFolder() {
  static const TempFolder kFolder;
  if (is_empty(kFolder.Path())) WriteGeneratedImages(kFolder.Path(), 60, {150, 128}, Seed{1});
  return kFolder.Path();
}

TestStudy::TestStudy(const Edits& edits, const std::string& protocol) {
  Edits small = {{"images.per_condition", "2"},      {"images.practice", "1"},
                 {"images.training", "12"},          {"images.generated", "true"},
                 {"images.width_px", "150"},         {"images.height_px", "128"},
                 {"timing.fixation_ms", "[30, 70]"}, {"timing.feedback_ms", "30"},
                 {"photodiode.enabled", "true"},     {"hmax.image_height_px", "80"}};
  for (const ModelSpec& model : ReadProtocol(Settings::Parse(ProtocolText(protocol))).models) {
    small.emplace_back("models." + model.name + ".runs", "2");
    if (model.method == Method::kRandom) {
      small.emplace_back("models." + model.name + ".features", "24");
    }
  }
  WriteFile(folder_ / "protocol.toml", Edited(Edited(ProtocolText(protocol), small), edits));
  MakeStimuli(InitStudy({Root(), folder_ / "protocol.toml", GeneratedFolder() / "faces",
                         GeneratedFolder() / "clutter"},
                        {}),
              {});
}

void TestStudy::Edit(const Edits& edits) const {
  WriteFile(Root() / "protocol.toml", Edited(ReadFile(Root() / "protocol.toml"), edits));
}

std::vector<std::string> ColumnOf(const Table& table, std::string_view column) {
  std::vector<std::string> values;
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    values.emplace_back(table.Text(row, column));
  }
  return values;
}

double Lookup(const Table& table, const Edits& where, std::string_view column) {
  for (std::size_t row = 0; row < table.RowCount(); ++row) {
    if (std::ranges::all_of(
            where, [&](const auto& part) { return table.Text(row, part.first) == part.second; })) {
      return table.RequiredNumber(row, table.Column(column));
    }
  }
  throw std::runtime_error(table.Source() + " has no row with " + testing::PrintToString(where));
}

}  // namespace firstsweep
