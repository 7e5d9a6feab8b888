#pragma once

#include <vector>

#include "model/classifier.h"

namespace firstsweep {

// Our own method, from neither paper. Adds the column that most improves a ridge logistic
// regression, `count` times, and then tries to better each choice in the light of the others.
[[nodiscard]] std::vector<int> SelectGreedily(const LabelledFeatures& pool, int count);

}  // namespace firstsweep
