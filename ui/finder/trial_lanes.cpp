#include "ui/finder/trial_lanes.h"

#include "core/analysis/smoothing.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

TrialLanes::TrialLanes(Plot& plot)
    : plot_(plot), curves_(plot.addLane(QObject::tr("loss"))),
      results_(plot.addLane(QObject::tr("final loss"))), row_(new QCPLayoutGrid), axis_(results_),
      graphs_(plot, "main") {
    plot.plotLayout()->addElement(plot.plotLayout()->rowCount(), 0, row_);
    row_->addElement(0, 0, curves_);
    row_->addElement(0, 1, results_);
    plot.plotLayout()->simplify();
    plot.plotLayout()->setRowStretchFactors({62, 38});
    results_->setMinimumMargins({68, 10, 24, 4});
    plot.addPainter("axes", [this](QPainter& painter) { paintResults(painter); });
}

void TrialLanes::setShown(bool shown) {
    if (shown == curves_->visible()) {
        return;
    }
    curves_->setVisible(shown);
    results_->setVisible(shown);
    QCPLayoutGrid* layout = plot_.plotLayout();
    if (shown) {
        layout->addElement(1, 0, row_);
        layout->setRowStretchFactors({62, 38});
    } else {
        layout->take(row_);
        layout->simplify();
    }
}

void TrialLanes::refresh(const RangeTest* test) {
    setShown(test && test->options.trials && (!test->done || !test->trials.empty()));
    marks_.clear();
    shorter_.clear();
    graphs_.begin();
    if (test && curves_->visible()) {
        hint_ = test->trials.empty() ? QObject::tr("Trials of your schedule follow") : QString();
        drawCurves(*test);
        fitResults(*test);
    }
    graphs_.end();
}

void TrialLanes::drawCurves(const RangeTest& test) {
    // Those of the greatest length, and no repeats of them.
    std::vector<RangeTest::Trial> trials = test.trials;
    const Step steps = trials.empty() ? 150 : trials.back().setup.steps;
    std::erase_if(trials, [steps](const RangeTest::Trial& trial) {
        return trial.setup.steps != steps || !trial.setup.isPlain();
    });
    std::ranges::sort(trials, {}, [](const RangeTest::Trial& trial) { return trial.setup.value; });
    std::vector<Polyline> lines;
    Numbers heights;
    double start = 0;
    for (const RangeTest::Trial& trial : trials) {
        const std::span<const double> losses = finiteStart(trial.losses);
        Polyline& line = lines.emplace_back(Polyline{{}, runningMean(losses, 6)});
        for (Step i = 0; i < std::ssize(losses); ++i) {
            line.steps.push_back(static_cast<double>(i * trial.stepsEach()));
        }
        heights.insert(heights.end(), line.values.begin(), line.values.end());
        start = losses.empty() ? start : std::max(start, losses.front());
        marks_.push_back(
            {trial.setup.value, trial.loss,
             static_cast<double>(std::ssize(losses) * trial.stepsEach()) / static_cast<double>(steps),
             groupColor(marks_.size(), trials.size())});
    }
    setStepScale(stepAxis(curves_), steps);
    stepAxis(curves_)->setLabel(steps == test.design->timeline.steps ? QObject::tr("step of a whole run")
                                                                     : QObject::tr("step of a trial"));
    fitLoss(curves_, heights, start + (test.options.from > 0 ? std::abs(start) : 0));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        graphs_.draw(curves_, std::move(lines[i]), QPen(marks_[i].color, 1));
    }
}

void TrialLanes::fitResults(const RangeTest& test) {
    std::map<Step, std::map<double, double>> byLength;
    Extent values;
    for (const auto& [setup, losses, loss] : test.trials) {
        values.add(setup.value);
        if (loss && setup.isPlain()) {
            byLength[setup.steps][setup.value] = *loss;
        }
    }
    const SweepOptions& options = test.options;
    const bool spread = values.lowest < values.highest;
    axis_.show(options.sweepsRate() ? Spacing::Log : options.spacing(),
               spread ? values.lowest : options.start, spread ? values.highest : options.end, 0.08);
    stepAxis(results_)->setLabel(QObject::tr("%1 of a trial").arg(qt(test.label).toLower()));
    std::vector<Polyline> lines;
    Numbers shown;
    for (const auto& [steps, results] : byLength) {
        Polyline& line = lines.emplace_back();
        for (const auto& [value, loss] : results) {
            line.steps.push_back(value);
            line.values.push_back(loss);
        }
        const auto best = std::ranges::min_element(line.values);
        shown.push_back(*best);
        if (steps != test.trials.back().setup.steps) {
            shorter_.push_back({steps, line.steps[best - line.values.begin()], *best});
        }
    }
    // One poor trial would flatten the differences between the good ones.
    const Numbers longest = lines.empty() ? Numbers{0.5} : lines.back().values;
    const double best = std::ranges::min(longest);
    shown.insert(shown.end(), longest.begin(), longest.end());
    const double start =
        test.sweeps.empty() || test.sweeps[0].losses.empty() ? best : test.sweeps[0].losses[0];
    const double spreadOfGood = std::min(4 * (median(longest) - best), std::abs(start - best));
    fitLoss(results_, shown, best + std::max(spreadOfGood, 0.2 * std::abs(best)));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        graphs_.draw(results_, axis_.line(lines[i].steps, lines[i].values),
                     i < shorter_.size() ? QPen(colors().muted, 1, Qt::DotLine) : QPen(colors().border, 1.5));
    }
}

void TrialLanes::paintResults(QPainter& painter) const {
    if (!curves_->visible()) {
        return;
    }
    if (!hint_.isEmpty()) {
        drawHint(painter, curves_->rect(), hint_);
    }
    painter.setClipping(false);
    std::optional<QPointF> lastTag;
    for (const auto& [steps, value, loss] : shorter_) {
        const QPointF spot(axis_.pixelOf(value), valueAxis(results_)->coordToPixel(loss));
        if (valueAxis(results_)->range().contains(loss) &&
            (!lastTag || (spot - *lastTag).manhattanLength() > 80 * typeScale())) {
            drawTag(painter, results_->rect(), spot, Qt::AlignBottom, qt(counted(steps, "step")),
                    colors().muted);
            lastTag = spot;
        }
    }
    for (const Mark& mark : marks_) {
        if (mark.loss) {
            drawResult(painter, results_, axis_.pixelOf(mark.value), *mark.loss, mark.color);
            continue;
        }
        const QPointF spot(axis_.pixelOf(mark.value), results_->top() + 5);
        painter.setPen(QPen(mark.color, 1.5));
        painter.setBrush(colors().surface);
        painter.drawEllipse(spot, 5, 5);
        painter.setBrush(mark.color);
        painter.drawPie(QRectF(spot - QPointF(5, 5), QSizeF(10, 10)), 90 * 16,
                        qRound(-360 * 16 * mark.share));
    }
}

} // namespace lrlab::ui
