#pragma once

#include "core/forecast/predictor.h"
#include "core/lab/run_list.h"

// The cards of forecasts that have been pinned.
namespace lrlab {

/// Keeps a forecast of the design on screen. Returns its number.
int pinForecast(RunList& runs, const RunResult& forecast);

/// Its final loss, with no band if it was measured; empty when it has none.
std::optional<Estimate> endOf(const RunEntry& entry);

/// A sentence on whether `first`, which ends no higher, does so by more than their bands.
std::string forecastVerdictOn(const RunEntry& first, const RunEntry& second);

/// The forecast's last loss, and how it differs from that of the newest pinned design under the same fit.
std::string forecastEffectText(const RunList& runs, const Predictor& predictor, const RunResult& forecast);

} // namespace lrlab
