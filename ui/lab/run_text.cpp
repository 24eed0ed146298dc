#include "ui/lab/run_text.h"

#include "core/analysis/group_health.h"
#include "core/curves/curves.h"
#include "core/experiments/seed_results.h"
#include "core/project/edits.h"
#include "core/project/own_task.h"
#include "core/schema/field_text.h"
#include "ui/models/group_cells.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"

#include <algorithm>

namespace lrlab::ui {
namespace {

/// Empty when it has none, as with a numeric target.
std::string accuracyText(const RunRecord& record) {
    const bool has = !record.validations.empty() && !std::isnan(record.validations.back().accuracy);
    return has ? fixed(100 * record.validations.back().accuracy, 1) + "%" : "";
}

std::string scoreText(const RunRecord& record) {
    if (!record.validations.empty()) {
        const event::Validation& last = record.validations.back();
        return cat("val loss ", lossText(last.loss), std::isnan(last.accuracy) ? "" : " · accuracy ",
                   accuracyText(record));
    }
    std::string text = record.loss.empty() ? "" : "loss " + brief(record.loss.back());
    for (const auto& [name, value] : record.finalExtras) {
        text += cat(" · ", name, " ", brief(value));
    }
    return text;
}

bool looksLike(const QColor& a, const QColor& b) {
    return std::abs(a.red() - b.red()) + std::abs(a.green() - b.green()) + std::abs(a.blue() - b.blue()) <
           120;
}

} // namespace

QString scheduleTitle(const Plan& plan) {
    const std::size_t highest = fastestGroup(plan);
    if (!whyUnused(plan.groups[highest], Channel::Lr).empty()) {
        return qt(plan.groups[highest].stages.front().kind().label);
    }
    const Spec& rate = plan.rate(highest).spec;
    const std::string& label = rate.kind().label;
    return qt(cat(label.substr(0, label.find(" (")), isConstant(rate) ? " " : ", peak ",
                  brief(appliedPeak(plan, highest))));
}

QString runTitle(const RunEntry& entry) {
    if (entry.current) {
        return QObject::tr("Current design");
    }
    return entry.title.empty() ? scheduleTitle(*entry.run->plan()) : qt(entry.title);
}

QString setupText(const Plan& plan) {
    Strings labels;
    for (const GroupPlan& group : plan.groups) {
        if (const std::string label = optimizersText(group.stages); std::ranges::count(labels, label) == 0) {
            labels.push_back(label);
        }
    }
    Strings parts{join(labels, " + ")};
    if (plan.task) {
        const Kind& model = plan.task->model.kind();
        parts.push_back(plan.task->model.find("weights")
                            ? "pretrained"
                            : (isScript(plan.task->model)
                                   ? fileNameOf(plan.task->model)
                                   : model.label + " " + fieldText(plan.task->model, model.fields.front())));
    }
    if (plan.task && plan.task->data && dataSource(*plan.task->data).isOwn()) {
        parts.push_back(fileNameOf(*plan.task->data));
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
                      accuracyText(record).empty() ? "" : " · " + accuracyText(record)));
    }
    if (run.record().collapsed()) {
        return qt("collapsed · " +
                  (accuracyText(record).empty() ? scoreText(record) : "accuracy " + accuracyText(record)));
    }
    return qt(record.loss.empty() ? "starting…" : scoreText(record));
}

QString resultText(const RunEntry& entry) {
    const Run& run = *entry.settled().run;
    if (entry.queued && !run.started() && !run.done()) {
        return QObject::tr("waiting…");
    }
    const SeedResults results = resultsOf(entry.seeds());
    const Step toCome = entry.seedsToCome();
    if (results.loss.count == 0 || (entry.seeds().size() == 1 && toCome == 0)) {
        return resultText(run);
    }
    const Step all = results.loss.count + results.diverged;
    return qt(cat(spreadText(results.loss), " · ",
                  results.diverged > 0 ? cat(results.diverged, " of ", all, " diverged")
                                       : cat(all, toCome > 0 ? cat(" of ", all + toCome) : "", " seeds")));
}

QString healthText(const RunEntry& entry) {
    const Plan& plan = *entry.settled().run->plan();
    const auto& samples = entry.settled().run->record().groupSamples;
    std::map<std::string, Strings> byVerdict;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (const auto health = healthOf(samples[i]); health || plan.groups[i].thawsAt == never) {
            byVerdict[health ? healthWord(health->verdict) : "frozen"].push_back(plan.groups[i].name);
        }
    }
    Strings parts{cat("Run #", entry.number)};
    if (byVerdict.erase("") > 0 && byVerdict.size() == byVerdict.count("frozen")) {
        parts.emplace_back("none starved or overdriven");
    }
    for (const auto& [verdict, names] : byVerdict) {
        parts.push_back(cat(verdict, verdict == healthWord(Health::Dead) ? " (no gradient): " : ": ",
                            names.size() > 3 ? counted(std::ssize(names), "group") : join(names, ", ")));
    }
    if (plan.groups.size() == 1) {
        parts.emplace_back("to see each layer, split by layer and train again");
    }
    return qt(join(parts, "  ·  "));
}

bool wentWrong(const Run& run) {
    return run.failure() || run.record().status == RunStatus::Diverged || run.record().collapsed();
}

std::vector<NamedRun> namedRuns(const Lab& lab, bool onlyShown) {
    std::vector<NamedRun> runs;
    for (const RunEntry& entry : lab.runs()) {
        for (const RunPtr& seed : entry.visible || !onlyShown ? entry.seeds() : std::vector<RunPtr>()) {
            runs.push_back({entry.number, runTitle(entry).toStdString(), seed.get()});
        }
    }
    std::ranges::stable_sort(runs, {}, &NamedRun::number);
    return runs;
}

QColor runColor(const Lab& lab, const RunEntry& entry) {
    if (const QColor chosen(qt(entry.color)); chosen.isValid()) {
        return chosen;
    }
    if (entry.number == lab.runOfDesign()) {
        return colors().accent;
    }
    const auto& palette = colors().runs;
    const auto usual = [&](const RunEntry& run) {
        return palette.at(static_cast<std::size_t>(run.number - 1) % palette.size());
    };
    const auto isTaken = [&](const QColor& color, bool byChoice) {
        return std::ranges::any_of(lab.runs(), [&](const RunEntry& other) {
            return other.color.empty() ? !byChoice && usual(other) == color
                                       : looksLike(QColor(qt(other.color)), color);
        });
    };
    if (!isTaken(usual(entry), true)) {
        return usual(entry);
    }
    // From the end, which later runs reach last.
    const auto free = std::find_if(palette.rbegin(), palette.rend(),
                                   [&](const QColor& color) { return !isTaken(color, false); });
    return free == palette.rend() ? usual(entry) : *free;
}

} // namespace lrlab::ui
