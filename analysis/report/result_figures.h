#pragma once

#include <string>

#include "analysis/analysis.h"
#include "analysis/report/figure.h"

namespace firstsweep {

// Each has no panels if the data hold nothing for it.

enum class Plotted { kDPrime, kAccuracy, kCriterion, kResponseTime };

// Against the conditions, with each observer beside the group's mean. For d' over noise this is
// figure 3D of Rajaei et al. 2012.
[[nodiscard]] Figure PerformanceFigure(const Analysis& analysis, Plotted plotted);
// Their figure 5: in each condition, each model's mean, lowest and highest ROC, and people as
// points.
[[nodiscard]] Figure RocFigure(const Analysis& analysis);
[[nodiscard]] Figure CurveFigure(const Analysis& analysis);
[[nodiscard]] Figure ConsistencyFigure(const Analysis& analysis);
// Measured less planned durations.
[[nodiscard]] Figure TimingFigure(const Analysis& analysis);

// The mean of `curves` at fixed false-alarm rates, which lie closer together near 0.
[[nodiscard]] std::vector<FigurePoint> MeanRoc(std::span<const Roc> curves);
[[nodiscard]] Panel RocPanel(std::string title);

}  // namespace firstsweep
