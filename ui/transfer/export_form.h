#pragma once

#include "core/export/export_target.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// What the export dialog was told last.
struct ExportChoices {
    std::string target = "pytorch";
    ExportOptions options;
};

/// The export's questions: the target, the real run's length and stepping, and the real model's patterns. An
/// answer goes to `choices`, and then `changed` is called.
std::vector<FormRow> exportRows(const PlanPtr& plan, ExportChoices& choices, QWidget* dialog,
                                const std::function<void()>& changed);

} // namespace lrlab::ui
