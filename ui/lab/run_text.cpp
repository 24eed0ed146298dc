#include "ui/lab/run_text.h"

#include "core/analysis/smoothing.h"
#include "core/curves/curves.h"
#include "core/schema/field_text.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"

#include <algorithm>

namespace lrlab::ui {
namespace {

bool collapsed(const Run& run) {
    return run.record().status == RunStatus::Finished && hasCollapsed(run.record().loss);
}

std::string accuracyText(const RunRecord& record) {
    return fixed(100 * record.validations.back().accuracy, 1) + "%";
}

std::string scoreText(const RunRecord& record) {
    if (!record.validations.empty()) {
        const event::Validation& last = record.validations.back();
        const std::string loss = last.loss < 100 ? fixed(last.loss, 3) : brief(last.loss);
        return cat("val loss ", loss, " · accuracy ", accuracyText(record));
    }
    std::string text = record.loss.empty() ? "" : "loss " + brief(record.loss.back());
    for (const auto& [name, value] : record.finalExtras) {
        text += cat(" · ", name, " ", brief(value));
    }
    return text;
}

} // namespace

QString scheduleTitle(const Plan& plan) {
    std::size_t highest = 0;
    const auto applied = [&](std::size_t group) {
        return plan.groups[group].thawsAt == never ? 0 : plan.peakRate(group);
    };
    for (std::size_t group = 1; group < plan.groups.size(); ++group) {
        highest = applied(group) > applied(highest) ? group : highest;
    }
    const Spec& rate = plan.rate(highest).spec;
    const std::string& label = rate.kind().label;
    return qt(
        cat(label.substr(0, label.find(" (")), isConstant(rate) ? " " : ", peak ", brief(applied(highest))));
}

QString setupText(const Plan& plan) {
    Strings parts{plan.groups.front().optimizer.kind().label};
    if (plan.task) {
        const Kind& model = plan.task->model.kind();
        parts.push_back(model.label + " " + fieldText(plan.task->model, model.fields.front()));
    }
    if (plan.groups.size() > 1) {
        const auto frozen =
            std::ranges::count_if(plan.groups, [](const GroupPlan& group) { return group.thawsAt > 0; });
        parts.push_back(frozen > 0 ? cat(frozen, "/", plan.groups.size(), " frozen")
                                   : counted(std::ssize(plan.groups), "group"));
    } else {
        parts.push_back(counted(plan.timeline.steps, "step"));
    }
    return qt(join(parts, " · "));
}

QString resultText(const Run& run) {
    const RunRecord& record = run.record();
    if (run.failure()) {
        return qt(record.loss.empty() ? "could not start"
                                      : "failed after " + counted(record.steps(), "step"));
    }
    if (record.status == RunStatus::Diverged) {
        return qt("diverged at step " + grouped(record.steps() - 1));
    }
    if (record.status == RunStatus::Stopped) {

        return qt(cat("stopped after ", counted(record.steps(), "step"),
                      record.validations.empty() ? "" : " · " + accuracyText(record)));
    }
    if (collapsed(run)) {
        return qt("collapsed · " +
                  (record.validations.empty() ? scoreText(record) : "accuracy " + accuracyText(record)));
    }
    return qt(record.loss.empty() ? "starting…" : scoreText(record));
}

bool wentWrong(const Run& run) {
    return run.failure() || run.record().status == RunStatus::Diverged || collapsed(run);
}

QColor runColor(const Lab& lab, std::size_t index) {
    const auto& others = colors().runs;
    return lab.runs()[index].number == lab.runOfDesign()
               ? colors().accent
               : others[static_cast<std::size_t>(lab.runs()[index].number - 1) % others.size()];
}

} // namespace lrlab::ui
