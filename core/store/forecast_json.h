#pragma once

#include "core/base/json.h"
#include "core/results/run_result.h"

// A pinned forecast, as its `run.json` has it.
namespace lrlab {

Json jsonOfForecast(const RunResult& forecast);
/// Throws an InputError or an exception of the JSON library.
RunResult forecastOfJson(const Json& json);

} // namespace lrlab
