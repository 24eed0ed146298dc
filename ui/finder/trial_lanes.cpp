#include "ui/finder/trial_lanes.h"

#include "core/analysis/smoothing.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// Shows the values, but of those that lie over `ceiling` only that they do.
void fitLoss(const QCPAxisRect* lane, Numbers values, double ceiling) {
    std::erase_if(values, [&](double value) { return !(value <= ceiling) || !std::isfinite(value); });
    const auto [lowest, highest] = std::ranges::minmax(values.empty() ? Numbers{0.4, 0.6} : values);
    const double room = std::max({0.18 * (highest - lowest), 0.01 * std::abs(highest), 1e-30});
    setValueScale(valueAxis(lane), false, lowest - room, highest + room);
}

} // namespace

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
    graphs_.begin();
    if (test && curves_->visible()) {
        hint_ = test->trials.empty() ? QObject::tr("Trials of your schedule follow") : QString();
        drawCurves(*test);
        fitResults(*test);
    }
    graphs_.end();
}

void TrialLanes::drawCurves(const RangeTest& test) {
    std::vector<RangeTest::Trial> trials = test.trials;
    std::ranges::sort(trials, {}, &RangeTest::Trial::value);
    std::vector<Polyline> lines;
    Numbers heights;
    double start = 0;
    for (const RangeTest::Trial& trial : trials) {
        const std::span<const double> losses = finiteStart(trial.losses);
        Polyline& line = lines.emplace_back(Polyline{Numbers(losses.size()), runningMean(losses, 6)});
        std::iota(line.steps.begin(), line.steps.end(), 0);
        heights.insert(heights.end(), line.values.begin(), line.values.end());
        start = losses.empty() ? start : losses.front();
        marks_.push_back({trial.value, trial.loss,
                          static_cast<double>(losses.size()) / static_cast<double>(test.trialSteps),
                          groupColor(marks_.size(), trials.size())});
    }
    setStepScale(stepAxis(curves_), std::max<Step>(test.trialSteps, trials.empty() ? 150 : 1));
    stepAxis(curves_)->setLabel(QObject::tr("step of a trial"));
    fitLoss(curves_, heights, start + (test.options.from > 0 ? std::abs(start) : 0));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        graphs_.draw(curves_, std::move(lines[i]), QPen(marks_[i].color, 1));
    }
}

void TrialLanes::fitResults(const RangeTest& test) {
    const SweepOptions& options = test.options;
    Numbers values;
    Numbers losses;
    for (const Mark& mark : marks_) {
        if (mark.loss) {
            values.push_back(mark.value);
            losses.push_back(*mark.loss);
        }
    }
    const bool spread = marks_.size() > 1;
    axis_.show(options.sweepsRate() ? Spacing::Log : options.spacing(),
               spread ? marks_.front().value : options.start, spread ? marks_.back().value : options.end,
               0.08);
    stepAxis(results_)->setLabel(QObject::tr("%1 of a trial").arg(qt(test.label).toLower()));
    // One poor trial would flatten the differences between the good ones.
    const double best = losses.empty() ? 0 : std::ranges::min(losses);
    fitLoss(results_, losses,
            losses.empty() ? 0 : best + std::max(4 * (median(losses) - best), 0.2 * std::abs(best)));
    graphs_.draw(results_, axis_.line(values, losses), QPen(colors().border, 1.5));
}

void TrialLanes::paintResults(QPainter& painter) const {
    if (!curves_->visible()) {
        return;
    }
    if (!hint_.isEmpty()) {
        drawHint(painter, curves_->rect(), hint_);
    }
    painter.setClipping(false);
    const QCPRange shown = valueAxis(results_)->range();
    for (const Mark& mark : marks_) {
        const bool inView = mark.loss && *mark.loss <= shown.upper;
        const QPointF spot(axis_.pixelOf(mark.value),
                           inView ? valueAxis(results_)->coordToPixel(*mark.loss) : results_->top() + 5);
        painter.setPen(QPen(mark.color, 1.5));
        painter.setBrush(mark.loss ? mark.color : colors().surface);
        if (inView) {
            painter.drawEllipse(spot, 4, 4);
        } else if (!mark.loss) {
            painter.drawEllipse(spot, 5, 5);
            painter.setBrush(mark.color);
            painter.drawPie(QRectF(spot - QPointF(5, 5), QSizeF(10, 10)), 90 * 16,
                            qRound(-360 * 16 * mark.share));
        } else if (std::isfinite(*mark.loss)) {
            painter.drawPolygon(
                QPolygonF{spot + QPointF(-4, 3), spot + QPointF(0, -4), spot + QPointF(4, 3)});
        } else {
            drawCross(painter, spot, 4);
        }
    }
}

} // namespace lrlab::ui
