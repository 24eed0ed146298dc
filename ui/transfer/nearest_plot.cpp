#include "ui/transfer/nearest_plot.h"

#include "ui/theme/theme.h"

namespace lrlab::ui {

NearestPlot::NearestPlot(const char* name)
    : Plot(nullptr), lane_(addLane(tr("rate"))), graphs_(*this, "main") {
    setObjectName(name);
    setAccessibleName(tr("The design and the nearest schedule"));
    setFocusPolicy(Qt::NoFocus);
    setFixedHeight(11 * fontMetrics().lineSpacing());
    addPainter("overlay", [this](QPainter& painter) {
        if (approximation_) {
            paintLargestError(painter, lane_, *approximation_, approximation_->wanted.steps());
            const QRectF design = drawTag(painter, lane_->rect(), lane_->topRight(),
                                          Qt::AlignLeft | Qt::AlignBottom, tr("the design"), colors().accent);
            drawTag(painter, lane_->rect(), design.bottomRight(), Qt::AlignLeft | Qt::AlignBottom,
                    tr("%1, off by up to %2").arg(trainer_, largestErrorText(*approximation_)),
                    colors().warning);
        }
    });
    restyle = [this] { refresh(); };
    hide();
}

void NearestPlot::showApproximation(std::optional<Approximation> approximation, const QString& trainer) {
    approximation_ =
        approximation && !approximation->deviation.exact ? std::move(approximation) : std::nullopt;
    trainer_ = trainer;
    setVisible(approximation_.has_value());
    refresh();
}

void NearestPlot::refresh() {
    if (!approximation_) {
        return;
    }
    const Curve& wanted = approximation_->wanted;
    const double top = 1.4 * std::max({wanted.peak(), approximation_->got.peak(), 1e-30});
    setStepScale(stepAxis(lane_), std::max(wanted.steps(), approximation_->got.steps()));
    setValueScale(valueAxis(lane_), false, -0.04 * top, top);
    graphs_.begin();
    graphs_.draw(lane_, outline(wanted, plotBuckets / 2), QPen(colors().accent, 2));
    drawNearestRate(graphs_, lane_, *approximation_, wanted.steps());
    graphs_.end();
    replot(rpQueuedReplot);
}

} // namespace lrlab::ui
