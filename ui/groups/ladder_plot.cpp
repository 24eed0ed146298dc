#include "ui/groups/ladder_plot.h"

#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "ui/base/qt_text.h"
#include "ui/base/short_names.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// The project in which the group peaks at about `peak`.
Project withRung(const Plan& plan, std::size_t group, double peak, bool alone) {
    const double now = plan.peakRate(group);
    if (alone || !hasDepths(plan.project) || now == 0) {
        return withGroupPeaks(plan, {{group, roundToDigits(peak, 2)}});
    }
    const Group& rung = plan.project.groups[group];
    if (rung.depth == 0) {
        return withDesignPeak(plan, designPeak(plan) / now * roundToDigits(peak, 2));
    }
    const double factor =
        std::pow(peak / now * layerShare(plan.project, rung), 1 / static_cast<double>(rung.depth));
    // In a deep model a hundredth moves the first block far.
    const double grain = rung.depth > 24 ? 1000 : 100;
    return withLayerDecay(plan.project, std::clamp(std::round(grain * factor) / grain, 0.01, 1.0));
}

} // namespace

LadderPlot::LadderPlot(Document& document) : Plot(nullptr), document_(document), lane_(addLane(tr("peak"))) {
    setObjectName("ladder");
    setAccessibleName(tr("Peak rate of each group"));
    setAccessibleDescription(tr("Left and right choose a group, and up and down change its rate."));
    setMinimumHeight(70);
    lane_->setMinimumMargins({68, 8, 12, 24});
    stepAxis(lane_)->setTickLabels(false);
    stepAxis(lane_)->grid()->setVisible(false);
    addPainter("main", [this](QPainter& painter) {
        paintDots(painter);
        paintNames(painter);
    });
    addPainter("overlay", [this](QPainter& painter) { paintHint(painter); });
    restyle = [this] { refresh(); };
    connect(&document, &Document::changed, this, [this] {
        // An undo or another file in the middle of a drag takes away what the drag started from.
        if (drag_ && !document_.previewing() && drag_->start != document_.sharedPlan()) {
            drag_.reset();
        }
        refresh();
    });
}

void LadderPlot::refresh() {
    const Plan& plan = document_.plan();
    hovered_ = hovered_ < plan.groups.size() ? hovered_ : std::nullopt;
    if (!isVisible()) {
        return;
    }
    if (!drag_) {
        Extent peaks;
        for (std::size_t group = 0; group < plan.groups.size(); ++group) {
            peaks.add(plan.peakRate(group), true);
        }
        const QCPRange range = peaks.rangeOr({1e-4, 1e-3});
        setValueScale(valueAxis(lane_), true, std::min(range.lower / 3, range.upper / 20), range.upper * 4);
    }
    stepAxis(lane_)->setRange(-0.5, static_cast<double>(plan.groups.size()) - 0.5);
    replot(rpQueuedReplot);
}

QPointF LadderPlot::positionOf(std::size_t group) const {
    return pixelOf(lane_, static_cast<double>(group), document_.plan().peakRate(group));
}

std::optional<std::size_t> LadderPlot::groupAt(QPointF position) const {
    const auto group = static_cast<std::size_t>(std::lround(stepAxis(lane_)->pixelToCoord(position.x())));
    return group < document_.plan().groups.size() && QLineF(position, positionOf(group)).length() < 14
               ? std::optional(group)
               : std::nullopt;
}

void LadderPlot::paintDots(QPainter& painter) const {
    const std::vector<GroupPlan>& groups = document_.plan().groups;
    QPolygonF dots;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        dots << positionOf(group);
    }
    painter.setPen(QPen(blend(colors().accent, colors().surface, 0.5), 1.5));
    painter.drawPolyline(dots);
    const double radius =
        std::clamp(0.4 * lane_->width() / static_cast<double>(groups.size()), 1.0, 5.0 * typeScale());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const QColor color = groups[group].thawsAt == never ? colors().muted : colors().accent;
        const bool lit = group == hovered_ || std::ranges::binary_search(document_.selectedGroups(), group);
        painter.setPen(QPen(color, radius > 3 ? 2 : 1));
        painter.setBrush(lit ? color : colors().surface);
        painter.drawEllipse(dots[static_cast<qsizetype>(group)], radius, radius);
    }
}

void LadderPlot::paintNames(QPainter& painter) const {
    QStringList names;
    for (const GroupPlan& group : document_.plan().groups) {
        names << qt(group.name);
    }
    const QFontMetrics metrics(smallFont());
    const double each = lane_->width() / static_cast<double>(names.size());
    const auto stride = static_cast<qsizetype>(std::ceil(metrics.horizontalAdvance("embeddings_") / each));
    // From the head, and every so many when they are too close for all.
    for (qsizetype group = names.size() - 1; group >= 0; group -= stride) {
        drawTag(painter, rect(), {positionOf(group).x(), lane_->bottom() + 5.0}, Qt::AlignBottom,
                shortenedAmong(names[group], names, metrics, qRound(each * static_cast<double>(stride)) - 8),
                colors().muted);
        drawTag(painter, rect(), positionOf(group) - QPointF(0, 7), Qt::AlignTop,
                qt(brief(document_.plan().peakRate(group), 2)), colors().text);
    }
}

void LadderPlot::paintHint(QPainter& painter) const {
    const Plan& plan = document_.plan();
    const std::optional<double> factor = layerDecayOf(plan.project);
    const QString decay = factor ? tr("layer decay %1").arg(qt(brief(*factor))) : QString();
    const QString hint = !hasDepths(plan.project) ? tr("Drag a group's peak")
                         : decay.isEmpty()
                             ? tr("Drag a block down for layer decay, or with Shift to move it alone")
                             : decay;
    drawTag(painter, rect(), lane_->bottomRight(), Qt::AlignLeft | Qt::AlignTop, hint, colors().muted);
    if (hovered_) {
        drawBubble(painter, rect(), positionOf(*hovered_),
                   tr("%1: %2").arg(qt(plan.groups[*hovered_].name), qt(brief(plan.peakRate(*hovered_)))) +
                       (drag_ && !decay.isEmpty() ? '\n' + decay : QString()));
    }
}

void LadderPlot::mousePressEvent(QMouseEvent* event) {
    hovered_ = groupAt(event->position());
    if (event->button() == Qt::LeftButton && hovered_) {
        drag_ = {document_.sharedPlan(), *hovered_, positionOf(*hovered_).y() - event->position().y()};
        document_.selectGroup(*hovered_);
    }
}

void LadderPlot::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) {
        const double y = std::clamp(event->position().y() + drag_->grip, -1.0 * height(), 2.0 * height());
        attempt([&] {
            document_.preview(withRung(*drag_->start, drag_->group, valueAxis(lane_)->pixelToCoord(y),
                                       event->modifiers().testFlag(Qt::ShiftModifier)));
        });
    } else if (const auto group = groupAt(event->position()); std::exchange(hovered_, group) != group) {
        setCursor(group ? Qt::SizeVerCursor : Qt::ArrowCursor);
        replot(rpQueuedReplot);
    }
}

void LadderPlot::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && std::exchange(drag_, {})) {
        document_.commitPreview(tr("Drag Rates"));
    }
}

void LadderPlot::keyPressEvent(QKeyEvent* event) {
    const std::size_t group = document_.selectedGroup();
    const Plan& plan = document_.plan();
    if (event->key() == Qt::Key_Escape && std::exchange(drag_, {})) {
        document_.cancelPreview();
    } else if (drag_) {
        return;
    } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        document_.selectGroup(event->key() == Qt::Key_Left ? group - 1 : group + 1);
    } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        const double peak = plan.peakRate(group) * (event->key() == Qt::Key_Up ? 1.3 : 1 / 1.3);
        attempt([&] {
            document_.edit(tr("Change Rates"),
                           withRung(plan, group, peak, event->modifiers().testFlag(Qt::ShiftModifier)));
        });
    } else {
        Plot::keyPressEvent(event);
    }
}

void LadderPlot::leaveEvent(QEvent*) {
    if (!drag_) {
        hovered_.reset();
        replot(rpQueuedReplot);
    }
}

void LadderPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    updateLayout();
    refresh();
}

void LadderPlot::showEvent(QShowEvent*) { refresh(); }

} // namespace lrlab::ui
