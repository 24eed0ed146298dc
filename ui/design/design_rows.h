#pragma once

#include "ui/forms/row_list.h"

// The sections of the design's form.
namespace lrlab::ui {

class TaskSetup;

void addTaskRows(RowList& list, TaskSetup& setup);
/// What is known of the user's own data or script, and the links that change or reload it.
void addOwnRows(RowList& list, TaskSetup& setup);
/// `toggleOptions` shows or hides the options with their help.
void addOptimizerRows(RowList& list, bool withOptions, const std::function<void()>& toggleOptions);
void addCurveRows(RowList& list, Channel channel);

} // namespace lrlab::ui
