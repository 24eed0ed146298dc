#pragma once

#include "ui/document/document.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// The form of the document's task, and of the selected group's optimizer and curves, made from the
/// registries. Advanced fields appear with `everything`, or when the project sets them.
std::vector<FormRow> designRows(Document& document, bool everything);

} // namespace lrlab::ui
