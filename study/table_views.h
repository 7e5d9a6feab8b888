#pragma once

#include <string>
#include <vector>

#include "study/table.h"

namespace firstsweep {

// `columns` of `table`, in that order.
[[nodiscard]] Table SelectColumns(const Table& table, const std::vector<std::string>& columns);
// Numbers with three decimals, tiny ones with an exponent, and no column that is all missing.
[[nodiscard]] Table Readable(const Table& table);

// Padded columns for a terminal.
[[nodiscard]] std::string FormatAligned(const Table& table);

}  // namespace firstsweep
