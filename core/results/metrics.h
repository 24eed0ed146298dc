#pragma once

#include "core/base/text.h"

#include <algorithm>
#include <array>

// The names of the series that lrlab gives a meaning. They are the columns of metrics.csv, so they are
// released. A series of any other name is kept, stored and read back all the same.
namespace lrlab::metric {

/// Before the step's update.
inline constexpr std::string_view loss = "loss";
/// After the step's update. The accuracy is NaN where the targets are numbers.
inline constexpr std::string_view validationLoss = "val_loss";
inline constexpr std::string_view accuracy = "val_accuracy";

/// Of numeric targets, in their own units.
inline constexpr std::string_view rootMeanSquare = "val_rmse";
inline constexpr std::string_view meanAbsolute = "val_mae";
inline constexpr std::string_view explained = "val_r2";
inline constexpr std::array ofRegression{rootMeanSquare, meanAbsolute, explained};

/// These have a series for each group.
inline constexpr std::string_view gradientNorm = "grad_norm";
inline constexpr std::string_view updateRatio = "update_ratio";
/// The root mean square of an update, and the rate that an optimizer found for itself.
inline constexpr std::string_view stepSize = "step_size";
inline constexpr std::string_view chosenRate = "chosen_lr";
inline constexpr std::array sampled{gradientNorm, updateRatio, stepSize, chosenRate};

/// The rate that a log from elsewhere gives. Those of its other groups have `lr/` before their names too.
inline constexpr std::string_view loggedRate = "lr/logged";

/// The only series of a forecast: the loss that is expected, and the edges of its band.
inline constexpr std::string_view forecast = "forecast";
inline constexpr std::string_view forecastLow = "low";
inline constexpr std::string_view forecastHigh = "high";
inline constexpr std::array ofForecast{forecast, forecastLow, forecastHigh};

inline std::string ofGroup(std::string_view name, std::string_view group) { return cat(name, "/", group); }

/// What a series of validation is called when it is of the run's `ema`.
inline constexpr std::string_view averagedSuffix = "_ema";
inline std::string averaged(std::string_view name) { return cat(name, averagedSuffix); }

/// False for a name that an engine may give a value of its own, such as a surface's `x`.
inline bool isReserved(std::string_view name) {
    const std::string_view kind = name.substr(0, name.find('/'));
    return name == loss || name == validationLoss || name == accuracy ||
           (kind != name && (std::ranges::count(sampled, kind) > 0 || kind == "lr" || kind == "momentum"));
}

} // namespace lrlab::metric
