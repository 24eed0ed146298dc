#pragma once

#include "core/project/variables.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/form.h"

namespace lrlab::ui {

/// Those of the plan's variables that `wanted` accepts, for a form.
inline QList<FormRow::Choice> variableChoices(const Plan& plan,
                                              const std::function<bool(const Variable&)>& wanted) {
    QList<FormRow::Choice> choices;
    for (const Variable& variable : variablesOf(plan)) {
        if (wanted(variable)) {
            choices.push_back({qt(variable.name), qt(variable.label), qt(variable.label)});
        }
    }
    return choices;
}

} // namespace lrlab::ui
