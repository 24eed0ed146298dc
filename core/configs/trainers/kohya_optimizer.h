#pragma once

#include "core/configs/wish.h"

namespace lrlab::kohya_trainer {

/// The `name=value` texts of `optimizer_args` or `lr_scheduler_args`.
Section argumentsOf(const Section& settings, const std::string& key);
/// What stands after the `=` of such a text.
std::string argumentText(const Json& value);

bool isScheduleFree(const Section& settings);
/// Adafactor with `relative_step`.
bool followsOwnSchedule(const Section& settings);

/// Sets the project's optimizer, clipping and accumulation.
void readOptimizer(const Section& settings, Imported& imported);
/// Adds nothing for an optimizer that sd-scripts lacks.
void putOptimizer(Keys& keys, const Wish& wish);

} // namespace lrlab::kohya_trainer
