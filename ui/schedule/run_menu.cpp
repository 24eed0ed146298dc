#include "ui/schedule/run_menu.h"

#include "core/analysis/smoothing.h"
#include "core/project/forks.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"

namespace lrlab::ui {
namespace {

/// A step of a run to start from.
struct Stem {
    int number = 0;
    PlanPtr plan;
    Step step = 0;
    double distance = 0;
};

struct Ending {
    SegmentShape shape;
    const char* entry;
    const char* title;
};

constexpr std::array cooldowns{Ending{SegmentShape::Linear, "&Linear Cooldown", "Linear"},
                               Ending{SegmentShape::Cosine, "C&osine Cooldown", "Cosine"},
                               Ending{SegmentShape::Sqrt, "1 − S&quare Root Cooldown", "1−sqrt"}};
constexpr Ending hold{SegmentShape::Hold, "&Hold the Rate", "Held"};

/// The roundest step within a few pixels, so that a second click finds the first one's.
Step roundStep(const RunEntry& entry, const MenuSpot& spot) {
    const Step step = spot.scale.stepAt(entry, spot.place);
    const Step reach = spot.scale.stepAt(entry, spot.place + 5 * spot.pixel) - step;
    Step best = step;
    for (Step power = 1; power <= step; power *= 10) {
        for (const Step unit : {5 * power, 10 * power}) {
            const Step rounded = (step + unit / 2) / unit * unit;
            best = std::abs(rounded - step) <= reach ? rounded : best;
        }
    }
    return best;
}

std::vector<Stem> stemsAt(const Lab& lab, const MenuSpot& spot) {
    std::vector<Stem> stems;
    for (const RunEntry& entry : lab.runs()) {
        const std::span<const double> losses = finiteStart(entry.result->loss());
        const Step step = roundStep(entry, spot);
        if (!entry.visible || !entry.design || !entry.design->task || entry.isTryOut() || step < 1 ||
            step >= std::ssize(losses)) {
            continue;
        }
        const std::span<const double> before = losses.first(step).last(std::min<Step>(step, 20));
        stems.push_back({entry.number, entry.result->plan, step,
                         spot.onResults ? std::abs(mean(before) - spot.loss) : 0});
    }
    // A fork lies on its trunk up to its step, and the trunk is the older.
    std::ranges::sort(stems, {}, [](const Stem& stem) { return std::pair(stem.distance, stem.number); });
    return stems;
}

void addStem(QMenu& menu, TrainPlot& plot, Lab& lab, const PlanPtr& design, const Stem& stem) {
    const std::string origin = cat(" from #", stem.number, " at ", grouped(stem.step));
    const auto add = [&](const QString& text, const std::function<std::vector<Fork>()>& forks) {
        return menu.addAction(text, &plot, [&plot, &lab, stem, forks] {
            plot.attempt([&] {
                if (const RunEntry* trunk = lab.runs().entry(stem.number);
                    trunk && trunk->result->plan == stem.plan) {
                    lab.forks().fork(stem.number, stem.step, forks());
                }
            });
        });
    };
    const auto forksOf = [stem, origin](const std::vector<Ending>& endings) {
        return [=] {
            std::vector<Fork> forks;
            forks.reserve(endings.size());
            for (const Ending& ending : endings) {
                forks.push_back(
                    {makePlan(forkedToCooldown(*stem.plan, stem.step, ending.shape)), ending.title + origin});
            }
            return forks;
        };
    };
    const bool differs = design->project != stem.plan->project;
    add(differs ? QObject::tr("Continue With the Current &Design")
                : QObject::tr("Continue With the Current Design (edit it first)"),
        [=] {
            return std::vector<Fork>{{makePlan(forkedTo(*stem.plan, stem.step, *design)), "Fork" + origin}};
        })
        ->setEnabled(differs);
    for (const Ending& ending : cooldowns) {
        add(QObject::tr(ending.entry), forksOf({ending}));
    }
    add(QObject::tr("All &Three Cooldowns"), forksOf({cooldowns.begin(), cooldowns.end()}));
    add(QObject::tr(hold.entry), forksOf({hold}));
    menu.addAction(QObject::tr("&Range Test From Here"), &plot,
                   [&plot, stem] { emit plot.rangeTestWanted(stem.plan, stem.step); });
}

} // namespace

void addRunMenu(QMenu& menu, TrainPlot& plot, Lab& lab, const PlanPtr& design, const MenuSpot& spot) {
    const std::vector<Stem> stems = stemsAt(lab, spot);
    const auto title = [](const Stem& stem) {
        return QObject::tr("Fork #%1 at Step %2").arg(stem.number).arg(qt(grouped(stem.step)));
    };
    for (const Stem& stem : stems) {
        if (spot.onResults && &stem == &stems.front()) {
            menu.addAction(title(stem))->setEnabled(false);
            addStem(menu, plot, lab, design, stem);
            menu.addSeparator();
        } else {
            addStem(*menu.addMenu(title(stem)), plot, lab, design, stem);
        }
    }
    menu.addSeparator();
    if (std::ranges::any_of(lab.runs(), &RunEntry::visible)) {
        menu.addAction(QObject::tr("Save C&urves as CSV…"), &plot, [&plot, &lab] { saveCurves(plot, lab); });
    }
}

void saveCurves(Plot& plot, const Lab& lab) {
    std::vector<const RunEntry*> shown;
    for (const RunEntry& entry : lab.runs()) {
        if (entry.visible) {
            shown.push_back(&entry);
        }
    }
    const std::vector<NamedRun> runs = namedRuns(shown);
    if (runs.empty()) {
        emit plot.problem(QObject::tr("No run is shown, so there are no curves to save."));
        return;
    }
    plot.saveTable("curves.csv", [&](std::ostream& out) { writeRuns(out, runs); });
}

} // namespace lrlab::ui
