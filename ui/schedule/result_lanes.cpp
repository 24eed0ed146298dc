#include "ui/schedule/result_lanes.h"

#include "core/analysis/seed_results.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/schedule/result_notes.h"
#include "ui/theme/theme.h"

#include <ranges>

namespace lrlab::ui {
namespace {

/// With more runs than this, or on a closely fitted axis, raw losses would be one blur.
constexpr int mostRawLines = 4;
/// The share of a run in which its loss plunges, and the share that counts however alike the runs are.
constexpr double plunge = 0.15;
constexpr double ending = 0.1;

bool hasBand(const RunEntry& entry) { return entry.seeds().size() > 1; }

/// Runs that have parted do not meet again.
Step sharedStepsOf(const RunResult& a, const RunResult& b) {
    Step same = 0;
    for (Step parted = std::min(std::ssize(a.loss()), std::ssize(b.loss())); same < parted;) {
        const Step middle = (same + parted) / 2;
        a.loss()[middle] == b.loss()[middle] ? same = middle + 1 : parted = middle;
    }
    return same;
}

} // namespace

ResultLanes::ResultLanes(const Lab& lab, const Replay& replay, Plot& plot)
    : lab_(lab), replay_(replay), plot_(plot), loss_(lossQuantity(), plot), difference_(loss_, plot),
      stepSizes_(plot), forecasts_(lab, loss_.rect()), pastGraphs_(plot, pastLayer),
      leadingGraphs_(plot, leadingLayer) {
    plot.addPainter("grid", [this](QPainter& painter) {
        if (differenceLane()->visible()) {
            const RunEntry* entry = lab_.runs().entry(difference_.baseline()->number);
            difference_.paintBaseline(painter, entry ? runColor(lab_, *entry) : colors().muted);
        }
    });
    plot.addPainter("names", [this](QPainter& painter) {
        if (lossLane()->visible()) {
            forecasts_.paint(painter, view_.scale);
            paintLossNotes(painter, lossLane(), lab_, replay_, view_.scale);
        }
        if (stepSizes_.rect()->visible()) {
            stepSizes_.paintKey(painter, anyShown(&StepSizeLane::hasChosenRate));
        }
        if (differenceLane()->visible()) {
            drawTag(painter, plot_.rect(), differenceLane()->topLeft(), Qt::AlignRight,
                    QObject::tr("in loss, from %1")
                        .arg(baselineName(lab_, *difference_.baseline(), plot_.isFigure())),
                    colors().muted);
        }
    });
}

bool ResultLanes::anyShown(bool (StepSizeLane::*has)(const RunResult&) const) const {
    return std::ranges::any_of(lab_.runs(), [&](const RunEntry& entry) {
        return entry.visible &&
               ((stepSizes_.*has)(*entry.result) || (entry.ghost && (stepSizes_.*has)(*entry.ghost->result)));
    });
}

std::vector<LaneStack::Lane> ResultLanes::lanes(bool isLow) {
    std::vector<LaneStack::Lane> lanes;
    if (anyShown(&StepSizeLane::hasSizes)) {
        lanes.push_back({.id = "step size",
                         .rect = stepSizes_.rect(),
                         .weight = 30,
                         .startsFolded = !anyShown(&StepSizeLane::hasChosenRate)});
    }
    lanes.push_back({.id = "loss", .rect = lossLane(), .weight = 60});
    difference_.setBaseline(baselineOf(lab_.runs()));
    if (difference_.baseline()) {
        lanes.push_back(
            {.id = "change", .rect = differenceLane(), .weight = 24, .startsFolded = forecasts_.showsFit()});
    }
    std::vector<ResultPtr> results;
    for (const RunEntry& entry : lab_.runs()) {
        if (entry.visible) {
            // The ghost keeps the lanes in place until the run has validated.
            results.insert(results.end(), {entry.result, (entry.ghost ? *entry.ghost : entry).result});
        }
    }
    for (const Quantity& quantity : quantitiesOf(results)) {
        const bool isAskedFor = std::ranges::any_of(lab_.runs(), [&](const RunEntry& entry) {
            return entry.log && entry.log->settings.choices.of(Meaning::Other) &&
                   std::ranges::count(entry.log->roles().of(Meaning::Other), quantity.name) > 0;
        });
        lanes.push_back({.id = "quantity " + qt(quantity.name),
                         .rect = others_.try_emplace(quantity.name, quantity, plot_).first->second.rect(),
                         .weight = 20,
                         .startsFolded = !isAskedFor && (isLow || !quantity.isUsual)});
    }
    return lanes;
}

QCPAxisRect* ResultLanes::laneOf(std::string_view quantity) const {
    const auto found = others_.find(quantity);
    return found == others_.end() ? nullptr : found->second.rect();
}

std::vector<QuantityLane*> ResultLanes::openLanes() {
    std::vector<QuantityLane*> open{&loss_};
    for (auto& [name, lane] : others_) {
        open.push_back(&lane);
    }
    std::erase_if(open, [](const QuantityLane* lane) { return !lane->rect()->visible(); });
    return open;
}

const RunEntry* ResultLanes::leader() const {
    const auto newest = std::ranges::find_if(lab_.runs(), &RunEntry::visible);
    return replay_.entry() || newest == lab_.runs().end() ? replay_.entry() : &*newest;
}

Step ResultLanes::startOf(const ShownRun& shown) const {
    const auto fork = std::ranges::find(lab_.runs(), shown.result, &RunEntry::result);
    if (fork == lab_.runs().end() || fork->forkedAt == 0 || fork->forkedAt > shown.result->steps() ||
        &*fork == replay_.entry()) {
        return 0;
    }
    const Step last = fork->forkedAt - 1;
    const bool trunkIsDrawn = std::ranges::any_of(lab_.runs(), [&](const RunEntry& other) {
        return other.visible && other.number < fork->number &&
               other.result->series(metric::loss).at(last) == shown.result->series(metric::loss).at(last);
    });
    return trunkIsDrawn ? last : 0;
}

RunLines::View ResultLanes::viewOf(const ShownRun& shown, Step until) const {
    return {view_.range, view_.pixels, view_.scale, until, startOf(shown)};
}

Step ResultLanes::openingSteps() const {
    const RunResult* first = nullptr;
    std::optional<Step> shared;
    Step longest = 0;
    for (const RunEntry& entry : lab_.runs() | std::views::filter(&RunEntry::visible)) {
        const RunResult& result = *entry.drawn().result;
        if (result.forecast) {
            continue;
        }
        if (first) {
            shared = std::min(shared.value_or(never), sharedStepsOf(*first, result));
        } else {
            first = &result;
        }
        longest = std::max(longest, result.steps());
    }
    return std::max(shared.value_or(0), static_cast<Step>(plunge * static_cast<double>(longest)));
}

double ResultLanes::fittedFrom(const ShownRun& shown, Step opening) const {
    const auto steps = static_cast<double>(shown.result->steps());
    const double from = view_.scale.placeOf(
        shown, static_cast<Step>(std::min(static_cast<double>(opening), (1 - ending) * steps)));
    // One who zooms in on that part, or replays it, wants to see it.
    const bool isLookedAt =
        from > std::lerp(view_.range.first, view_.range.last, 1 - ending / 2) || replay_.entry();
    return look_.whole || isLookedAt || !hasNoisyLoss(*shown.result) ? -qInf() : from;
}

void ResultLanes::fit(QuantityLane& lane, Step opening, bool steady) {
    const bool ofLoss = &lane == &loss_;
    const bool anySound = std::ranges::any_of(lab_.runs(), [](const RunEntry& entry) {
        return entry.visible && entry.result->status != RunStatus::Diverged && entry.result->steps() > 0;
    });
    ResultScale scale;
    const auto include = [&](const ShownRun& shown) {
        const RunLines::Lines& lines = lane.linesOf(shown, viewOf(shown));
        const Numbers& losses = shown.result->loss();
        if (ofLoss && shown.result->status == RunStatus::Diverged && anySound && !look_.whole) {
            scale.addLowest(lines);
        } else {
            scale.add(lines, fittedFrom(shown, opening),
                      ofLoss && !losses.empty() ? std::optional(losses.front()) : std::nullopt);
        }
    };
    for (const RunEntry& entry : lab_.runs()) {
        for (const ResultPtr& seed : entry.visible ? entry.seeds() : std::vector<ResultPtr>()) {
            // A run that is catching up with its ghost would otherwise pull the axis to its start.
            if (entry.hasWholeGhost() && seed->steps() < entry.ghost->result->steps() / 2) {
                lane.linesOf({seed, entry.design}, viewOf(entry));
            } else {
                include({seed, entry.design});
            }
        }
        if (entry.visible && entry.ghost) {
            include(*entry.ghost);
        }
    }
    if (ofLoss) {
        forecasts_.makeRoom(scale, view_, look_.whole);
        scale.fitLoss(lane.rect(), look_.logarithmic, steady);
    } else {
        // The room above a perfect score is only a margin.
        const std::string& unit = lane.quantity().unit;
        scale.fit(lane.rect(), {qt(unit), unit == "%" ? 100.001 : qInf()}, steady);
    }
}

void ResultLanes::fitDifferences(Step opening, bool steady) {
    const Baseline& baseline = *difference_.baseline();
    for (const ResultPtr& seed : baseline.seeds) {
        const ShownRun shown{seed, baseline.run.design};
        loss_.linesOf(shown, viewOf(shown));
    }
    ResultScale scale;
    scale.addValue(0);
    for (const RunEntry& entry : lab_.runs()) {
        if (!isMeasuredFrom(entry, baseline)) {
            continue;
        }
        const ShownRun& shown = entry.drawn();
        const RunLines::Lines& lines = differences_[entry.number] =
            difference_.linesOf(entry, viewOf(shown, &entry == replay_.entry() ? replay_.step() : never));
        if (shown.result->status != RunStatus::Diverged) {
            scale.add(lines, fittedFrom(shown, opening));
        }
    }
    scale.fit(differenceLane(), {}, steady);
}

void ResultLanes::fitStepSizes() {
    std::vector<StepSizeLane::Lines> all;
    for (const RunEntry& entry : lab_.runs()) {
        const ShownRun& shown = entry.settled();
        if (entry.visible && (shown.result->status != RunStatus::Diverged || &entry == leader())) {
            all.push_back(stepSizes_.linesOf(shown, viewOf(shown)));
            all.push_back(stepSizes_.linesOf(entry, viewOf(entry)));
        }
    }
    stepSizes_.fit(all);
}

void ResultLanes::draw(GraphPool& graphs, const RunEntry& entry, bool leads) {
    const QColor color = runColor(lab_, entry);
    const double width = plot_.isFigure() ? 1.6 : (leads ? 2 : 1);
    const bool isReplayed = &entry == replay_.entry();
    for (QuantityLane* lane : openLanes()) {
        if (hasBand(entry) && !isReplayed) {
            lane->drawSeeds(graphs, entry, view_, color, width);
            continue;
        }
        const RunLines::Lines& lines =
            lane->linesOf(entry.drawn(), viewOf(entry.drawn(), isReplayed ? replay_.step() : never));
        if (leads && !plot_.isFigure() &&
            (look_.whole || std::ranges::count_if(lab_.runs(), &RunEntry::visible) == 1)) {
            lane->drawRaw(graphs, lines, withAlpha(color, look_.whole ? 0.18 : 0.1));
        }
        if (entry.ghost && &entry.drawn() == &entry && !plot_.isFigure()) {
            lane->drawRun(graphs, lane->linesOf(*entry.ghost, viewOf(*entry.ghost)),
                          blend(colors().surface, color, 0.65), 1);
        }
        lane->drawRun(graphs, lines, color, width);
    }
    if (stepSizes_.rect()->visible()) {
        stepSizes_.draw(
            graphs,
            stepSizes_.linesOf(entry.drawn(), viewOf(entry.drawn(), isReplayed ? replay_.step() : never)),
            color, width);
    }
    if (const auto lines = differences_.find(entry.number); lines != differences_.end()) {
        difference_.draw(graphs, lines->second, color, width);
    }
}

void ResultLanes::drawPast(const RunEntry* leading) {
    std::vector<const RunEntry*> past;
    // The oldest first, so that the newest is drawn on top.
    for (const RunEntry& entry : lab_.runs()) {
        if (entry.visible && &entry != leading) {
            past.insert(past.begin(), &entry);
        }
    }
    for (const RunEntry* entry : past) {
        if (look_.whole && std::ssize(past) < mostRawLines && !hasBand(*entry) && lossLane()->visible()) {
            loss_.drawRaw(pastGraphs_, loss_.linesOf(*entry, viewOf(*entry)),
                          withAlpha(runColor(lab_, *entry), 0.14));
        }
    }
    for (const RunEntry* entry : past) {
        draw(pastGraphs_, *entry, false);
    }
}

/// All that a card's lines depend on, but for the view.
Numbers ResultLanes::sourceOf(const RunEntry& entry) const {
    const ShownRun& shown = entry.drawn();
    const std::initializer_list<std::int64_t> source{shown.result->id,
                                                     shown.result->steps(),
                                                     shown.result->series(metric::validationLoss).size(),
                                                     shown.designLength(),
                                                     entry.ghost ? entry.ghost->result->id : 0,
                                                     &entry == replay_.entry() ? replay_.step() : -1,
                                                     std::ssize(entry.seeds()),
                                                     startOf(shown),
                                                     runColor(lab_, entry).rgb()};
    return {source.begin(), source.end()};
}

ResultLanes::Stale ResultLanes::refresh(const Look& look, const RunLines::View& view) {
    // While one run follows another, the scale holds still so that they can be compared.
    const bool steady = lab_.runs().current() && look_.whole == look.whole && !plot_.isFigure();
    look_ = look;
    view_ = view;
    const Step opening = openingSteps();
    Numbers source{look.smoothing,
                   static_cast<double>(view.range.first),
                   static_cast<double>(view.range.last),
                   static_cast<double>(view.pixels),
                   look.logarithmic ? 1.0 : 0.0,
                   look.whole ? 1.0 : 0.0,
                   plot_.isFigure() ? 1.0 : 0.0,
                   view.scale.epoch,
                   view.scale.second};
    const auto noteAxis = [&](const QCPAxisRect* lane) {
        const QCPRange range = valueAxis(lane)->range();
        source.insert(source.end(), {range.lower, range.upper, static_cast<double>(lane->top())});
    };
    loss_.beginFrame(look.smoothing);
    for (auto& [name, lane] : others_) {
        lane.beginFrame(look.smoothing);
    }
    // Folded or not, since the differences are made of its lines.
    fit(loss_, opening, steady);
    for (QuantityLane* lane : openLanes()) {
        if (lane != &loss_) {
            fit(*lane, opening, steady);
        }
        noteAxis(lane->rect());
    }
    if (stepSizes_.rect()->visible()) {
        fitStepSizes();
        noteAxis(stepSizes_.rect());
        source.push_back(static_cast<double>(std::hash<std::string>()(stepSizes_.group())));
    }
    differences_.clear();
    if (differenceLane()->visible()) {
        fitDifferences(opening, steady);
        noteAxis(differenceLane());
        const Baseline& baseline = *difference_.baseline();
        source.insert(source.end(), {static_cast<double>(baseline.run.result->id),
                                     static_cast<double>(baseline.run.result->steps()),
                                     static_cast<double>(baseline.seeds.size())});
    }
    const RunEntry* const leading = leader();
    for (const RunEntry& entry : lab_.runs()) {
        if (entry.visible && &entry != leading) {
            std::ranges::copy(sourceOf(entry), std::back_inserter(source));
        }
    }

    const Numbers ofLeader = leading ? sourceOf(*leading) : Numbers();
    const bool pastChanged = std::exchange(pastSource_, source) != source;
    if (std::exchange(leadingSource_, ofLeader) == ofLeader && !pastChanged) {
        return Stale::Nothing;
    }
    leadingGraphs_.begin();
    if (leading) {
        draw(leadingGraphs_, *leading, true);
    }
    leadingGraphs_.end();
    if (!pastChanged) {
        return Stale::Leader;
    }
    pastGraphs_.begin();
    drawPast(leading);
    pastGraphs_.end();
    return Stale::All;
}

QString ResultLanes::readout(const QCPAxisRect* lane, const RunEntry& entry, Step step) const {
    if (lane == stepSizes_.rect()) {
        return stepSizes_.readout(*entry.result, step);
    }
    if (lane == differenceLane()) {
        return difference_.readout(entry, step, view_.scale);
    }
    const auto other =
        std::ranges::find(others_, lane, [](const auto& named) { return named.second.rect(); });
    return (other == others_.end() ? loss_ : other->second).readout(entry, step);
}

} // namespace lrlab::ui
