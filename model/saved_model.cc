#include "model/saved_model.h"

#include <fmt/format.h>

#include "study/table.h"

namespace firstsweep {

void WriteModel(const std::filesystem::path& folder, const ModelBank& bank,
                const TrainedModel& model) {
  const PrototypeSet prototypes = bank.PrototypesAt(model.columns);
  if (!prototypes.empty()) WritePrototypes(folder, prototypes);
  const std::vector<int> order = FolderOrder(prototypes);
  Table table({"feature", "weight"});
  table.AddRow({"bias", model.classifier.bias});
  for (std::size_t i = 0; i < model.classifier.weights.size(); ++i) {
    table.AddRow({i, model.classifier.weights[order.empty() ? i : order[i]]});
  }
  WriteTable(folder / "classifier.tsv", table);
}

SavedModel ReadModel(const std::filesystem::path& folder) {
  SavedModel model{ReadPrototypes(folder)};
  const Table table = ReadTable(folder / "classifier.tsv");
  if (table.RowCount() != model.prototypes.size() + 1) {
    throw InputError(fmt::format("{}: does not fit its prototypes. Run `firstsweep model --force`.",
                                 table.Source()));
  }
  model.classifier.bias = table.RequiredNumber(0, table.Column("weight"));
  for (std::size_t row = 1; row < table.RowCount(); ++row) {
    model.classifier.weights.push_back(table.RequiredNumber(row, table.Column("weight")));
  }
  return model;
}

}  // namespace firstsweep
