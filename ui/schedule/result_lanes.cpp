#include "ui/schedule/result_lanes.h"

#include "core/analysis/smoothing.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/theme/theme.h"

#include <set>

namespace lrlab::ui {
namespace {

/// With more runs than this, raw losses would be one blur.
constexpr int mostRawLines = 4;

bool hasBand(const RunEntry& entry) { return entry.seeds().size() > 1; }

bool hasAccuracy(const RunResult& result) {
    const Numbers& accuracies = result.series(metric::accuracy).values();
    return !accuracies.empty() && !std::isnan(accuracies.front());
}

} // namespace

ResultLanes::ResultLanes(const Lab& lab, const Replay& replay, Plot& plot)
    : lab_(lab), replay_(replay), loss_(plot.addLane(QObject::tr("loss"))),
      accuracy_(plot.addLane(QObject::tr("accuracy"))), pastGraphs_(plot, pastLayer),
      leadingGraphs_(plot, leadingLayer) {
    plot.addPainter("names", [this](QPainter& painter) { paintNotes(painter); });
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

const RunLines::Lines& ResultLanes::linesOf(const ShownRun& shown, Step until) {
    return lines_.try_emplace(shown.result->id, smoothing_)
        .first->second.in(shown, {view_.range, view_.pixels, view_.scale, until, startOf(shown)});
}

void ResultLanes::drawRun(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color,
                          double width) {
    graphs.draw(loss_, lines.smooth, QPen(color, width, Qt::SolidLine, Qt::RoundCap));
    const bool crowded = lines.accuracy.steps.size() > 25;
    const QCPScatterStyle diamonds(QCPScatterStyle::ssDiamond, QPen(colors().surface, crowded ? 0.5 : 1),
                                   color, crowded ? 7 : 11);
    graphs.draw(loss_, lines.validationLoss, QPen(color, 0, Qt::NoPen))->setScatterStyle(diamonds);
    graphs.draw(accuracy_, lines.accuracy, QPen(color, width))->setScatterStyle(diamonds);
}

void ResultLanes::drawSeeds(GraphPool& graphs, const RunEntry& entry, double width) {
    const std::vector<ResultPtr> seeds = entry.seeds();
    std::vector<const Numbers*> smoothed;
    smoothed.reserve(seeds.size());
    for (const ResultPtr& seed : seeds) {
        smoothed.push_back(&lines_.at(seed->id).smoothed());
    }
    const SeedLines lines = seedLines(entry, seeds, smoothed, view_);
    const QColor color = runColor(lab_, entry);
    graphs.drawBand(loss_, lines.loss.low, lines.loss.high, withAlpha(color, 0.2));
    graphs.drawBand(accuracy_, lines.accuracy.low, lines.accuracy.high, withAlpha(color, 0.2));
    drawRun(graphs, {{}, lines.loss.mean, lines.validationLoss.mean, lines.accuracy.mean}, color, width);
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
        if (std::ssize(past) < mostRawLines && !hasBand(*entry)) {
            pastGraphs_.draw(loss_, linesOf(*entry).raw, QPen(withAlpha(runColor(lab_, *entry), 0.14), 1));
        }
    }
    for (const RunEntry* entry : past) {
        if (hasBand(*entry)) {
            drawSeeds(pastGraphs_, *entry, 1);
        } else {
            drawRun(pastGraphs_, linesOf(*entry), runColor(lab_, *entry), 1);
        }
    }
}

void ResultLanes::drawLeader(const RunEntry& entry) {
    if (hasBand(entry) && !replay_.entry()) {
        drawSeeds(leadingGraphs_, entry, 2);
        return;
    }
    const QColor color = runColor(lab_, entry);
    const RunLines::Lines& lines = linesOf(entry.drawn(), replay_.entry() ? replay_.step() : never);
    leadingGraphs_.draw(loss_, lines.raw, QPen(withAlpha(color, 0.18), 1));
    if (entry.ghost && &entry.drawn() == &entry) {
        drawRun(leadingGraphs_, linesOf(*entry.ghost), blend(colors().surface, color, 0.65), 1);
    }
    drawRun(leadingGraphs_, lines, color, 2);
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

ResultLanes::Stale ResultLanes::refresh(const Look& look, StepRange visible, const TimeScale& scale) {
    if (std::exchange(smoothing_, look.smoothing) != look.smoothing) {
        lines_.clear();
    }
    view_ = {visible, std::max(100, qRound(loss_->width() * loss_->parentPlot()->devicePixelRatioF())),
             scale};
    ResultScale extents(look.logarithmic, look.ignoreOutliers);
    std::set<RunId> inUse;
    const auto include = [&](const ShownRun& shown) {
        const RunLines::Lines& lines = linesOf(shown);
        const Numbers& smoothed = lines_.at(shown.result->id).smoothed();
        extents.add(lines, smoothed.empty() ? 0 : smoothed.front());
        inUse.insert(shown.result->id);
    };
    const RunEntry* const leading = leader();
    Numbers source{look.smoothing,
                   static_cast<double>(visible.first),
                   static_cast<double>(visible.last),
                   static_cast<double>(view_.pixels),
                   look.logarithmic ? 1.0 : 0.0,
                   scale.epoch,
                   scale.second};
    for (const RunEntry& entry : lab_.runs()) {
        for (const ResultPtr& seed : entry.visible ? entry.seeds() : std::vector<ResultPtr>()) {
            include({seed, entry.design});
        }
        if (entry.visible && entry.ghost) {
            include(*entry.ghost);
        }
        if (entry.visible && &entry != leading) {
            std::ranges::copy(sourceOf(entry), std::back_inserter(source));
        }
    }
    std::erase_if(lines_, [&](const auto& lines) { return !inUse.contains(lines.first); });
    // While one run follows another, the scale holds still so that they can be compared.
    extents.fit(loss_, accuracy_,
                lab_.runs().current() &&
                    std::exchange(ignoreOutliers_, look.ignoreOutliers) == look.ignoreOutliers);
    for (const QCPAxisRect* lane : {loss_, accuracy_}) {
        source.insert(source.end(), {valueAxis(lane)->range().lower, valueAxis(lane)->range().upper});
    }

    const Numbers ofLeader = leading ? sourceOf(*leading) : Numbers();
    const bool pastChanged = std::exchange(pastSource_, source) != source;
    if (std::exchange(leadingSource_, ofLeader) == ofLeader && !pastChanged) {
        return Stale::Nothing;
    }
    leadingGraphs_.begin();
    if (leading) {
        drawLeader(*leading);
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

void ResultLanes::paintForks(QPainter& painter) const {
    std::set<Step> marked;
    for (const RunEntry& entry : lab_.runs()) {
        const double place = view_.scale.placeOf(entry, entry.forkedAt);
        if (entry.visible && entry.forkedAt > 0 && stepAxis(loss_)->range().contains(place) &&
            marked.insert(entry.forkedAt).second) {
            const double x = stepAxis(loss_)->coordToPixel(place);
            drawVerticalLine(painter, loss_->rect(), x, QPen(colors().muted, 1, Qt::DashLine));
            drawTag(painter, loss_->rect(), QPointF(x - 2, loss_->top()), Qt::AlignBottom | Qt::AlignLeft,
                    QObject::tr("fork"), colors().muted);
        }
    }
}

void ResultLanes::paintNotes(QPainter& painter) const {
    if (!loss_->visible()) {
        return;
    }
    const QRectF bounds = loss_->rect();
    bool anyVisible = false;
    bool anyValidation = false;
    bool anyAccuracy = false;
    double nextTagTop = bounds.top() + 20;
    paintForks(painter);
    for (const RunEntry& entry : lab_.runs()) {
        const ShownRun& shown = entry.settled();
        const RunResult& result = *shown.result;
        anyVisible |= entry.visible;
        anyValidation |= entry.visible && !result.series(metric::validationLoss).empty();
        anyAccuracy |= entry.visible && hasAccuracy(result);
        const bool yetToCome = &entry == replay_.entry() && replay_.step() < replay_.lastStep();
        if (entry.visible && result.status == RunStatus::Diverged && !yetToCome) {
            const double x = stepAxis(loss_)->coordToPixel(view_.scale.placeOf(shown, result.steps() - 1));
            drawVerticalLine(painter, bounds, x, QPen(runColor(lab_, entry), 1.5, Qt::DashLine));
            const bool toTheLeft = x > bounds.right() - 190;
            nextTagTop = drawTag(painter, bounds, {x + (toTheLeft ? -3 : 3), nextTagTop},
                                 Qt::AlignBottom | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight),
                                 QObject::tr("× #%1 %2").arg(entry.number).arg(resultText(*shown.result)),
                                 colors().danger)
                             .bottom() +
                         2;
        }
    }
    if (accuracy_->visible() && anyVisible && !anyAccuracy && (anyValidation || !lab_.work().active())) {
        drawHint(painter, accuracy_->rect(),
                 anyValidation ? QObject::tr("No accuracy to show") : QObject::tr("No validation to show"));
    }
    if (!anyVisible) {
        drawHint(painter, bounds,
                 lab_.runs().runOfDesign() == 0
                     ? QObject::tr("Train, or try it, to see the loss under this schedule")
                     : QObject::tr("Every run is hidden. Click a run's dot to show it"));
    } else if (anyValidation) {
        // The one corner that a loss keeps out of, whether it falls or rises again.
        drawTag(painter, bounds, bounds.bottomLeft(), Qt::AlignRight | Qt::AlignTop,
                QObject::tr("— training    ◆ validation"), colors().muted);
    }
}

QString ResultLanes::readout(const QCPAxisRect* lane, const RunEntry& entry, Step step) const {
    const RunResult& result = *entry.result;
    if (lane == accuracy_) {
        const Series& validated = result.series(metric::validationLoss);
        const Step next = validated.countBefore(step);
        if (next == validated.size()) {
            return {};
        }
        const double accuracy = result.series(metric::accuracy).at(validated.stepAt(next)).value_or(qQNaN());
        return qt(cat(std::isnan(accuracy) ? "" : fixed(100 * accuracy, 1) + "% · ", "val loss ",
                      brief(validated.values()[next]), " after step ",
                      grouped(entry.designStep(validated.stepAt(next)))));
    }
    const Step index = result.series(metric::loss).countBefore(step);
    if (index >= std::ssize(result.loss())) {
        return {};
    }
    Numbers smoothed;
    for (const ResultPtr& seed : entry.seeds()) {
        const auto lines = lines_.find(seed->id);
        if (lines != lines_.end() && index < std::ssize(lines->second.smoothed()) &&
            (seed->status != RunStatus::Diverged || !hasBand(entry))) {
            smoothed.push_back(lines->second.smoothed()[index]);
        }
    }
    const std::string raw = brief(result.loss()[index]);
    if (smoothed.size() > 1) {
        return qt(cat("loss ", brief(mean(smoothed)), " (", brief(std::ranges::min(smoothed)), " to ",
                      brief(std::ranges::max(smoothed)), ")"));
    }
    return qt(smoothed.empty() || brief(smoothed.front()) == raw
                  ? "loss " + raw
                  : cat("loss ", brief(smoothed.front()), " (raw ", raw, ")"));
}

} // namespace lrlab::ui
