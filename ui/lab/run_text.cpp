#include "ui/lab/run_text.h"

#include "core/analysis/seed_results.h"
#include "core/curves/curves.h"
#include "core/forecast/outlook.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/own_task.h"
#include "core/schema/field_text.h"
#include "ui/base/qt_text.h"
#include "ui/document/group_cells.h"
#include "ui/theme/theme.h"

#include <algorithm>

namespace lrlab::ui {
namespace {

/// Empty when it has none, as with a numeric target.
std::string accuracyText(const RunResult& result) {
    const std::optional<double> accuracy = result.series(result.judged(metric::accuracy)).last();
    return accuracy && !std::isnan(*accuracy) ? fixed(100 * *accuracy, 1) + "%" : "";
}

std::string scoreText(const RunResult& result) {
    if (const std::optional<double> validated = result.series(result.judged(metric::validationLoss)).last()) {
        const std::string accuracy = accuracyText(result);
        const std::optional<double> error = result.series(result.judged(metric::rootMeanSquare)).last();
        return cat(result.averageIsBetter() ? "EMA" : "val", " loss ", lossText(*validated),
                   accuracy.empty() ? "" : " · accuracy ", accuracy,
                   error ? " · RMSE " + brief(*error, 4) : "");
    }
    std::string text = result.loss().empty() ? "" : "loss " + brief(result.loss().back());
    for (const auto& [name, value] : result.finalExtras) {
        text += cat(" · ", name, " ", brief(value));
    }
    return text;
}

QString lastingTitle(const RunEntry& entry) {
    if (!entry.title.empty()) {
        return qt(entry.title);
    }
    if (entry.log) {
        return qt(entry.log->content().facts().title);
    }
    if (entry.result->forecast && entry.design) {
        return QObject::tr("Forecast: %1").arg(scheduleTitle(*entry.design));
    }
    return entry.result->plan ? scheduleTitle(*entry.result->plan) : QObject::tr("Untitled");
}

/// Its optimizers, and its average.
std::string methodText(const Plan& plan) {
    Strings labels;
    for (const GroupPlan& group : plan.groups) {
        if (const std::string label = optimizersText(group.stages); std::ranges::count(labels, label) == 0) {
            labels.push_back(label);
        }
    }
    if (plan.project.settings.find("ema")) {
        labels.push_back(cat("EMA ", plan.project.settings.number("ema")));
    }
    return join(labels, " + ");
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
    return entry.current ? QObject::tr("Current design") : lastingTitle(entry);
}

QString methodSuffix(const Lab& lab, const RunEntry& entry) {
    if (!entry.title.empty() || !entry.result->plan) {
        return {};
    }
    const std::string own = methodText(*entry.result->plan);
    const bool differs = std::ranges::any_of(lab.runs(), [&](const RunEntry& other) {
        return other.visible && other.result->plan && methodText(*other.result->plan) != own;
    });
    return differs && lastingTitle(entry) != qt(own) ? ", " + qt(own) : QString();
}

QString reportedName(const Lab& lab, const RunEntry& entry) {
    const auto nameOf = [&](const RunEntry& run) { return lastingTitle(run) + methodSuffix(lab, run); };
    const QString title = nameOf(entry);
    const auto namesakes = std::ranges::count_if(lab.runs(), [&](const RunEntry& other) {
        return (other.visible || &other == &entry) && lastingTitle(other) == lastingTitle(entry) &&
               nameOf(other) == title;
    });
    return namesakes > 1 ? QString("%1 (#%2)").arg(title).arg(entry.number) : title;
}

QString baselineName(const Lab& lab, const Baseline& baseline, bool reported) {
    const RunEntry* entry = lab.runs().entry(baseline.number);
    return reported && entry ? reportedName(lab, *entry) : qt(baseline.name());
}

QString setupText(const Plan& plan) {
    Strings parts{methodText(plan)};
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
    if (const std::optional<double> decay = layerDecayOf(plan.project); decay && hasDepths(plan.project)) {
        parts.insert(parts.begin() + 1, "layer decay " + brief(*decay));
    } else if (plan.groups.size() > 1) {
        const auto frozen =
            std::ranges::count_if(plan.groups, [](const GroupPlan& group) { return group.thawsAt > 0; });
        parts.push_back(frozen > 0 ? cat(frozen, "/", plan.groups.size(), " frozen")
                                   : counted(std::ssize(plan.groups), "group"));
    } else {
        parts.push_back(counted(plan.timeline.steps, "step"));
    }
    return qt(join(parts, " · "));
}

QString setupText(const RunEntry& entry) {
    const RunResult& result = *entry.settled().result;
    if (result.forecast) {
        return QObject::tr("not trained · %1").arg(qt(counted(result.steps(), "step")));
    }
    if (!entry.log) {
        return result.plan ? setupText(*result.plan) : qt(counted(result.steps(), "step"));
    }
    const bool countsEpochs = entry.log->roles().countsEpochs;
    return qt(cat(entry.log->content().facts().format, " · ",
                  counted(result.steps() / entry.log->placing().stride, countsEpochs ? "epoch" : "step")));
}

QString resultText(const RunResult& result) {
    const std::string accuracy = accuracyText(result);
    if (result.forecast) {
        return qt(forecastText(result));
    }
    if (result.failure) {
        return qt(result.steps() == 0 ? "could not start"
                                      : "failed after " + counted(result.steps(), "step"));
    }
    if (result.status == RunStatus::Diverged) {
        return qt("diverged at step " + grouped(result.steps() - 1));
    }
    if (result.status == RunStatus::Stopped) {
        return qt(
            cat("stopped after ", counted(result.steps(), "step"), accuracy.empty() ? "" : " · " + accuracy));
    }
    if (collapsed(result)) {
        return qt("collapsed · " + (accuracy.empty() ? scoreText(result) : "accuracy " + accuracy));
    }
    return qt(result.steps() == 0 ? "starting…" : scoreText(result));
}

QString resultText(const RunEntry& entry) {
    const RunResult& result = *entry.settled().result;
    if (entry.queued && !result.started && !result.done()) {
        return QObject::tr("waiting…");
    }
    if (entry.log && result.status != RunStatus::Diverged) {
        return result.steps() == 0 ? QObject::tr("no values yet") : qt(scoreText(result));
    }
    const SeedResults results = resultsOf(entry.seeds());
    const Step toCome = entry.seedsToCome();
    if (results.loss.count == 0 || (entry.seeds().size() == 1 && toCome == 0)) {
        return resultText(result);
    }
    const Step all = results.loss.count + results.diverged;
    return qt(cat(result.averageIsBetter() ? "EMA " : "", spreadText(results.loss), " · ",
                  results.diverged > 0 ? cat(results.diverged, " of ", all, " diverged")
                                       : cat(all, toCome > 0 ? cat(" of ", all + toCome) : "", " seeds")));
}

QString healthText(const RunEntry& entry, const std::vector<std::optional<GroupHealth>>& healths) {
    const Plan& plan = *entry.settled().result->plan;
    std::map<std::string, Strings> byVerdict;
    for (std::size_t i = 0; i < healths.size(); ++i) {
        if (const auto& health = healths[i]; health || plan.groups[i].thawsAt == never) {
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
        parts.emplace_back("to see each layer, split by block or layer and train again");
    }
    return qt(join(parts, "  ·  "));
}

bool wentWrong(const RunResult& result) {
    return result.failure || result.status == RunStatus::Diverged || collapsed(result);
}

std::vector<NamedRun> namedRuns(const std::vector<const RunEntry*>& entries) {
    std::vector<NamedRun> runs;
    for (const RunEntry* entry : entries) {
        for (const ResultPtr& seed : entry->seeds()) {
            runs.push_back({entry->number, runTitle(*entry).toStdString(), seed.get()});
        }
    }
    std::ranges::stable_sort(runs, {}, &NamedRun::number);
    return runs;
}

QColor runColor(const Lab& lab, const RunEntry& entry) {
    if (const QColor chosen(qt(entry.color)); chosen.isValid()) {
        return chosen;
    }
    if (entry.number == lab.runs().runOfDesign()) {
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
