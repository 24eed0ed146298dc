#include "ui/widgets/budget_row.h"

#include "core/project/run_cost.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"

#include <cmath>

namespace lrlab::ui {

FormRow budgetRow(const QString& id, const std::optional<Duration>& budget, Step usual,
                  const std::function<void(std::optional<Duration>)>& set) {
    return {.id = id,
            .label = QObject::tr("Budget"),
            .help = QObject::tr("The most training steps in all, such as 5000, or 600% of the run. Leave it "
                                "empty for the usual."),
            .value = budget ? qt(budget->text()) : QString(),
            .placeholder = usual > 0 ? qt(grouped(usual)) : QString(),
            .commit = [set](const QString& text) {
                set(text.trimmed().isEmpty() ? std::nullopt
                                             : std::optional(typedDuration(text.toStdString())));
            }};
}

QString waitText(const Plan& plan, Step steps) {
    const double seconds = plan.task ? trialSeconds(plan, steps) : 0;
    const bool tells = std::isfinite(seconds) && (seconds >= 5 || measuredSeconds(plan, 1));
    return tells ? QObject::tr(" (about %1)").arg(qt(timeSpan(seconds))) : QString();
}

} // namespace lrlab::ui
