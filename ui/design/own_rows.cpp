#include "core/project/own_task.h"
#include "core/project/run_cost.h"
#include "ui/base/qt_text.h"
#include "ui/design/design_rows.h"
#include "ui/user_data/data_preview.h"
#include "ui/user_data/task_setup.h"

namespace lrlab::ui {
namespace {

QString scriptText(const Plan& plan) {
    const double weights = std::min(parameterCount(plan.taskInfo.model.parameters), limits::wholeNumber);
    QString text = qt(counted(static_cast<std::int64_t>(weights), "weight")) + QObject::tr(" to train");
    if (const std::optional<double> step = measuredSeconds(plan, 1)) {
        text += '\n' + QObject::tr("%1 a step, so a run takes about %2")
                           .arg(*step < 1 ? qt(brief(1000 * *step, *step < 0.1 ? 2 : 3)) + " ms"
                                          : qt(timeSpan(*step)),
                                qt(timeSpan(*expectedSeconds(plan))));
    }
    return text;
}

} // namespace

void addOwnRows(RowList& list, TaskSetup& setup) {
    const Plan& plan = *list.plan();
    const Spec subject = *subjectOf(plan.project);
    const bool script = isScript(plan.project.model);
    QString known = script ? QObject::tr("Not run yet") : QObject::tr("Not read yet");
    if (!plan.awaitsDescription) {
        known = script ? scriptText(plan) : sizeText(plan.taskInfo.data);
    }
    list.add({.id = "own:summary",
              .type = FormRow::Type::Rule,
              .label = qt(fileNameOf(subject)) + '\n' + known,
              .help = qt(subject.text(script ? "script" : "path"))});
    const FormRow::Link reload{"reloadOwn", QObject::tr("Reload"),
                               script ? QObject::tr("Runs the script anew, after you have edited it")
                                      : QObject::tr("Reads the files anew"),
                               [&setup] { setup.reload(); }};
    FormRow links{.id = "own:tools", .type = FormRow::Type::Links};
    if (!script) {
        links.links = {{"previewData", QObject::tr("Preview…"), QObject::tr("See and correct how it is read"),
                        [&setup] { setup.chooseData(); }},
                       reload};
    } else if (setup.awaitsConsent()) {
        links.links = {{"chooseScript", QObject::tr("Run the script…"),
                        QObject::tr("Shows it, and asks before it runs"),
                        [&setup] { setup.chooseScript(); }}};
    } else {
        links.links = {{"chooseScript", QObject::tr("Change…"),
                        QObject::tr("Another script, function or interpreter"),
                        [&setup] { setup.chooseScript(); }},
                       reload};
    }
    list.add(links);
}

} // namespace lrlab::ui
