#include "ui/tune/peak_plot.h"

#include "core/analysis/smoothing.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// A refined design lies on no shape's line.
bool isLoose(const TuneCandidate& candidate) {
    return !candidate.design.settings.empty() && candidate.spread().count > 0;
}

} // namespace

QColor tuneColor(const TuneDesign& design, const Strings& rivals) {
    if (design.shape.empty() && design.optimizer.empty()) {
        return colors().accent;
    }
    const Strings& shapes = usualShapes();
    const auto ofShape = static_cast<std::size_t>(std::ranges::find(shapes, design.shape) - shapes.begin());
    const auto ofRival =
        static_cast<std::size_t>(std::ranges::find(rivals, design.optimizer) - rivals.begin());
    // Each rival tries the linear shape, or else the user's.
    const bool isRivalsFirst =
        !design.optimizer.empty() && (design.shape == "linear" || design.shape.empty());
    return colors().runs.at((isRivalsFirst ? shapes.size() + ofRival : ofShape) % colors().runs.size());
}

PeakPlot::PeakPlot(QWidget* parent)
    : Plot(parent), lane_(addLane(tr("final loss"))), axis_(lane_), graphs_(*this, "main") {
    setObjectName("peakPlot");
    setAccessibleName(tr("Each shape's final loss against its peak"));
    addPainter("axes", [this](QPainter& painter) { paintResults(painter); });
    restyle = [this] { redraw(); };
}

void PeakPlot::setWhoseRate(const QString& whose) { stepAxis(lane_)->setLabel(tr("peak rate") + whose); }

void PeakPlot::setReport(const TuneReport& report, const Strings& rivals,
                         std::optional<std::size_t> stressedOne, const QString& hint) {
    candidates_ = report.candidates;
    rivals_ = rivals;
    stressed_ = stressedOne;
    hint_ = hint;
    redraw();
}

QColor PeakPlot::colorOf(std::size_t candidate) const {
    const TuneDesign& design = candidates_[candidate].design;
    const TuneDesign& other = candidates_[stressed_.value_or(candidate)].design;
    const bool isAlike = design.shape == other.shape && design.optimizer == other.optimizer;
    return withAlpha(tuneColor(design, rivals_), isAlike ? 1 : 0.25);
}

void PeakPlot::redraw() {
    Extent peaks;
    Numbers losses;
    std::vector<Polyline> lines;
    double ceiling = -qInf();
    for (const TuneCandidate& candidate : candidates_) {
        Polyline& line = lines.emplace_back();
        for (const auto& [peak, loss] : candidate.peaks) {
            peaks.add(peak);
            losses.push_back(loss);
            line.steps.push_back(peak);
            line.values.push_back(loss);
        }
        if (isLoose(candidate)) {
            peaks.add(candidate.design.peak);
            losses.push_back(candidate.spread().mean);
        }
        // Each valley's bottom is in view, and so is some of the leader's sides.
        if (const double bottom = line.values.empty() ? qInf() : std::ranges::min(line.values);
            std::isfinite(bottom)) {
            ceiling = std::max(ceiling, bottom + 0.06 * std::abs(bottom));
        }
    }
    const QCPRange range = peaks.rangeOr({1e-4, 1e-1});
    axis_.show(Spacing::Log, range.lower / 1.1, range.upper * 1.1, 0.04);
    fitLoss(lane_, losses, losses.empty() ? 0 : std::max(ceiling, median(losses)));
    graphs_.begin();
    for (std::size_t i = 0; i < lines.size(); ++i) {
        graphs_.draw(lane_, axis_.line(lines[i].steps, lines[i].values), QPen(colorOf(i), 1.8));
    }
    graphs_.end();
    replot(rpQueuedReplot);
}

void PeakPlot::paintResults(QPainter& painter) const {
    if (candidates_.empty()) {
        drawHint(painter, lane_->rect(), hint_);
    }
    painter.setClipping(false);
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
        if (const TuneCandidate& candidate = candidates_[i]; isLoose(candidate)) {
            const QPointF spot = drawResult(painter, lane_, axis_.pixelOf(candidate.design.peak),
                                            candidate.spread().mean, colorOf(i));
            drawTag(painter, lane_->rect(), spot + QPointF(5, 0), Qt::AlignRight, tr("refined"), colorOf(i));
        }
        for (const auto& [peak, loss] : candidates_[i].peaks) {
            const QPointF spot = drawResult(painter, lane_, axis_.pixelOf(peak), loss, colorOf(i));
            if (peak == candidates_[i].design.peak) {
                painter.setBrush(Qt::NoBrush);
                painter.drawEllipse(spot, 7, 7);
            }
        }
    }
}

} // namespace lrlab::ui
