#include "ui/landscape/network_plot.h"

#include "ui/base/qt_text.h"
#include "ui/landscape/track.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// The cell of a grid that a place lies in, and how far into it. `along` is from 0 to 1.
std::pair<std::int64_t, double> cellOf(double along, std::int64_t side) {
    const double place = std::clamp(along, 0.0, 1.0) * static_cast<double>(side - 1);
    const std::int64_t cell = std::min(static_cast<std::int64_t>(place), side - 2);
    return {cell, place - static_cast<double>(cell)};
}

/// Each class in its colour, the stronger the surer, with a line where the winner changes.
QImage boundaryImage(const event::Boundary& boundary, int pixels) {
    const std::int64_t classes = boundary.classes;
    const auto* shares = reinterpret_cast<const std::uint8_t*>(boundary.shares.data());
    constexpr int tints = 16;
    std::vector<QRgb> shades;
    for (std::int64_t i = 0; i < classes * (tints + 1); ++i) {
        const QColor color = Track{.style = static_cast<std::size_t>(i / (tints + 1))}.color();
        shades.push_back(
            blend(colors().surface, color, 0.1 + 0.24 * static_cast<double>(i % (tints + 1)) / tints).rgb());
    }
    const QRgb ink = colors().muted.rgb();
    QImage image(pixels, pixels, QImage::Format_RGB32);
    std::vector<std::int64_t> winners(pixels, -1);
    Numbers row(boundary.side * classes);
    for (int y = 0; y < pixels; ++y) {
        const auto [below, up] = cellOf(1 - (y + 0.5) / pixels, boundary.side);
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = shares[below * row.size() + i] * (1 - up) + shares[(below + 1) * row.size() + i] * up;
        }
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < pixels; ++x) {
            const auto [left, across] = cellOf((x + 0.5) / pixels, boundary.side);
            std::int64_t winner = 0;
            double best = 0;
            double second = 0;
            for (std::int64_t c = 0; c < classes; ++c) {
                const double share =
                    row[left * classes + c] * (1 - across) + row[(left + 1) * classes + c] * across;
                winner = share > best ? c : winner;
                second = std::max(second, std::min(best, share));
                best = std::max(best, share);
            }
            const bool edge = (y > 0 && winners[x] != winner) || (x > 0 && winners[x - 1] != winner);
            winners[x] = winner;
            line[x] = edge ? ink : shades[winner * (tints + 1) + qRound((best - second) / 255 * tints)];
        }
    }
    return image;
}

/// A Catmull–Rom surface through the logarithms of the losses.
Contours::Height heightOf(const event::LossSlice& slice) {
    Numbers logs;
    std::ranges::transform(slice.loss, std::back_inserter(logs),
                           [](double loss) { return std::log(loss + 1e-12); });
    return [&slice, logs = std::move(logs)](Vector2 at) {
        const auto spline = [side = slice.side](double along, const auto& value) {
            const auto [cell, u] = cellOf(along, side);
            const double a = value(cell);
            const double b = value(cell + 1);
            const double slopeA = cell > 0 ? (b - value(cell - 1)) / 2 : b - a;
            const double slopeB = cell + 2 < side ? (value(cell + 2) - a) / 2 : b - a;
            return a + u * (slopeA +
                            u * (3 * (b - a) - 2 * slopeA - slopeB + u * (2 * (a - b) + slopeA + slopeB)));
        };
        const Vector2 offset = at.sub(slice.region.low);
        return spline(offset.y / slice.region.size().y, [&](std::int64_t row) {
            return spline(offset.x / slice.region.size().x,
                          [&](std::int64_t column) { return logs[row * slice.side + column]; });
        });
    };
}

} // namespace

NetworkPlot::NetworkPlot(const ProbeRunner& boundary, const ProbeRunner& slice, const Playhead& playhead)
    : Plot(nullptr), boundary_(boundary), slice_(slice), playhead_(playhead) {
    setObjectName("networkPlot");
    setAccessibleName(tr("Decision boundary and loss surface"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 140);
    addPainter("main", [this](QPainter& painter) { paintBoundary(painter); });
    addPainter("main", [this](QPainter& painter) { paintSlice(painter); });
    addPainter("overlay", [this](QPainter& painter) { paintPointer(painter); });
    restyle = [this] { refresh(); };
}

const event::Boundary* NetworkPlot::boundary() const {
    if (!boundary_.shown()) {
        return nullptr;
    }
    const std::vector<event::Boundary>& frames = boundary_.shown()->record().boundaries;
    const auto after = std::ranges::upper_bound(frames, playhead_.step(), {}, &event::Boundary::step);
    return after == frames.begin() ? nullptr : &after[-1];
}

QRectF NetworkPlot::panel(bool ofBoundary) const {
    QRectF room = viewport();
    if (boundary_.shown()) {
        room.setWidth(room.width() / 2);
        room.translate(ofBoundary ? 0 : room.width(), 0);
    }
    room -= QMarginsF(36, 20, 10, 20) * typeScale();
    const double side = std::max(1.0, std::floor(std::min(room.width(), room.height())));
    return {std::round(room.center().x() - side / 2), std::round(room.center().y() - side / 2), side, side};
}

void NetworkPlot::paintTitle(QPainter& painter, const QRectF& box, const QString& title) const {
    drawTag(painter, viewport(), {box.center().x(), box.top() - 2}, Qt::AlignTop, title, colors().muted);
}

void NetworkPlot::paintBoundary(QPainter& painter) const {
    const event::Boundary* frame = boundary();
    if (!frame) {
        return;
    }
    const PlaneView view{panel(true), frame->region};
    const int side = std::max(1, qRound(view.box.width() * painter.deviceTransform().m11()));
    if (const std::tuple source(frame->run, frame->step, side, colors().surface.rgb());
        std::exchange(boundaryDrawnFrom_, source) != source) {
        boundaryImage_ = boundaryImage(*frame, side);
    }
    painter.drawImage(view.box, boundaryImage_);
    const Numbers& examples = boundary_.shown()->record().boundaries.front().examples;
    for (std::size_t i = 0; i + 2 < examples.size(); i += 3) {
        paintMarker(painter, view.pixelOf({examples[i], examples[i + 1]}),
                    static_cast<std::size_t>(std::abs(examples[i + 2])), view.box.width() / 150);
    }
    paintPlaneAxes(painter, view);
    paintTitle(painter, view.box, tr("decision boundary at step %1").arg(qt(grouped(frame->step))));
}

void NetworkPlot::paintSlice(QPainter& painter) {
    const Run* run = slice_.shown();
    if (!run || !run->record().slice) {
        QString idle = tr("Choose a surface above to race optimizers on");
        if (slice_.hasPlan()) {
            idle = boundary_.shown() ? tr("Press Measure for the loss surface")
                                     : tr("Press Measure to see this run's path over its loss,\nor choose a "
                                          "surface above to race optimizers on");
        }
        drawHint(painter, panel(false),
                 slice_.busy() ? tr("Measuring the loss around the run's path…") : idle);
        return;
    }
    const event::LossSlice& slice = *run->record().slice;
    const PlaneView view{panel(false), slice.region};
    if (std::exchange(contoured_, run->id()) != run->id()) {
        contours_.forget();
    }
    painter.setOpacity(slice_.isFresh() ? 1 : 0.35);
    contours_.paint(painter, view, heightOf(slice));
    const auto path = std::make_shared<Path>();
    for (std::size_t i = 0; i < slice.steps.size(); ++i) {
        path->points.push_back({slice.across[i], slice.up[i]});
        path->loss.push_back(0);
    }
    const Step reached =
        std::max<Step>(0, std::ranges::upper_bound(slice.steps, static_cast<double>(playhead_.step())) -
                              slice.steps.begin() - 1);
    const Track track{.style = style_, .leads = true, .path = path};
    paintWholeWay(painter, view, track);
    paintWayBehind(painter, view, track, reached);
    paintHead(painter, view, track, reached);
    drawTag(painter, view.box, view.pixelOf(path->points.front()) - QPointF(0, 5), Qt::AlignTop, tr("start"),
            colors().muted);
    drawTag(painter, view.box, view.box.bottomLeft() + QPointF(3, -3), Qt::AlignTop | Qt::AlignRight,
            tr("variance: %1% → and %2% ↑")
                .arg(qRound(100 * slice.explained.x))
                .arg(qRound(100 * slice.explained.y)),
            colors().muted);
    painter.setOpacity(1);
    paintPlaneAxes(painter, view);
    paintTitle(painter, view.box, tr("loss along the path's two principal directions"));
}

void NetworkPlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    layer("overlay")->replot();
}

void NetworkPlot::leaveEvent(QEvent*) {
    pointer_.reset();
    layer("overlay")->replot();
}

void NetworkPlot::paintPointer(QPainter& painter) const {
    const Run* run = slice_.shown();
    if (pointer_ && run && run->record().slice && panel(false).contains(*pointer_)) {
        const event::LossSlice& slice = *run->record().slice;
        const double loss =
            std::exp(heightOf(slice)(PlaneView{panel(false), slice.region}.placeAt(*pointer_)));
        drawBubble(painter, rect(), *pointer_,
                   tr("loss %1 on %2").arg(qt(brief(loss)), qt(counted(run->probes().rows, "training row"))));
    }
}

} // namespace lrlab::ui
