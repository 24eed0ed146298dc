// The lines that are drawn over a map of rate against momentum.
#include "core/curves/curves.h"
#include "ui/base/qt_text.h"
#include "ui/map/map_painter.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// A handful of them, over that many decades from `lowest`.
Numbers roundNumbers(double lowest, double decades) {
    Numbers numbers;
    const Numbers digits =
        decades > 3 ? Numbers{1} : (decades > 1.5 ? Numbers{1, 3} : Numbers{1, 1.5, 2, 3, 5, 7});
    for (int power = 0; power <= decades + 1; ++power) {
        for (const double digit : digits) {
            numbers.push_back(digit * std::pow(10.0, power + std::floor(std::log10(lowest))));
        }
    }
    return numbers;
}

} // namespace

QPointF MapPainter::pointOf(RateAndMomentum pair) const {
    const std::size_t rateAxis = map_.rateAgainstMomentum().value();
    const double ofRate = map_.axes()[rateAxis].placeOf(pair.rate);
    const double ofMomentum = map_.axes()[1 - rateAxis].placeOf(pair.momentum);
    return rateAxis == 0 ? pointAt(ofRate, ofMomentum) : pointAt(ofMomentum, ofRate);
}

QPolygonF MapPainter::rateLine(const std::function<double(double)>& rateAt) const {
    const MapAxis& momenta = map_.axes()[1 - map_.rateAgainstMomentum().value()];
    QPolygonF line;
    for (int point = -32; point <= 96; ++point) {
        const double momentum =
            between(momenta.spacing, momenta.values.front(), momenta.values.back(), point / 64.0);
        if (const double rate = rateAt(momentum); momentum < 1 && rate > 0) {
            line << pointOf({rate, momentum});
        }
    }
    return line;
}

void MapPainter::paintGuides(QPainter& painter) const {
    const std::optional<std::size_t> rateAxis = map_.rateAgainstMomentum();
    if (!rateAxis || map_.axes()[*rateAxis].values.back() <= 0) {
        return;
    }
    const Plan& design = *map_.design();
    const std::optional<Descent> descent = descentAt(design, 0);
    const bool plain = descent && design.groups.size() == 1 && design.groups.front().stages.size() == 1 &&
                       design.groups.front().lrScale == 1;
    if (plain && isSurface(design.project.model) && Surface(design.task->model).isBowl()) {
        paintTheory(painter, Surface(design.task->model), *descent);
    } else {
        paintEqualSteps(painter);
    }
}

void MapPainter::paintTheory(QPainter& painter, const Surface& bowl, const Descent& descent) const {
    const double sharpness = bowl.jetAt({}).sharpness();
    const auto with = [&](double momentum) {
        Descent changed = descent;
        changed.momentum = std::max(momentum, 0.0);
        return changed;
    };
    const QPolygonF boundary = rateLine([&](double momentum) { return with(momentum).ceiling(sharpness); });
    const RateAndMomentum fastest =
        fastestPair(1 + descent.decay, sharpness + descent.decay, descent.nesterov);
    const bool hasOptimum = descent.dampening == 0 && (descent.decay == 0 || !descent.decoupled);
    const double size = 7 * typeScale();
    painter.setClipRect(lane_->rect());
    for (const QPen& pen : {QPen(Qt::white, 5 * lineScale()), QPen(Qt::black, 2 * lineScale())}) {
        painter.setPen(pen);
        painter.setBrush(Qt::NoBrush);
        painter.drawPolyline(boundary);
        if (hasOptimum) {
            painter.drawPolygon(
                QPolygonF{QPointF(-size, 0), {0, -size}, {size, 0}, {0, size}}.translated(pointOf(fastest)));
        }
    }
    painter.setClipping(false);
    const QRectF bounds = lane_->outerRect();
    const bool constant = isConstant(map_.design()->rate(0).spec);
    drawTag(painter, bounds, QPointF(lane_->right(), lane_->top()), Qt::AlignTop | Qt::AlignLeft,
            (constant ? QObject::tr("Theory: ━ stable below %1, λ = %2")
                      : QObject::tr("At a constant rate: ━ stable below %1, λ = %2"))
                    .arg(with(0.5).ceilingFormula(), qt(brief(sharpness))) +
                (hasOptimum ? QObject::tr("   ◇ fastest at %1 and β = %2")
                                  .arg(qt(brief(fastest.rate)), qt(brief(fastest.momentum)))
                            : QString()),
            colors().text);
}

void MapPainter::paintEqualSteps(QPainter& painter) const {
    const std::optional<std::size_t> rateAxis = map_.rateAgainstMomentum();
    const MapAxis& rates = map_.axes()[*rateAxis];
    const MapAxis& momenta = map_.axes()[1 - *rateAxis];
    const double lowest =
        std::max(rates.values.front(), 1e-8 * rates.values.back()) / (1 - momenta.values.front());
    const double decades = std::log10(rates.values.back() / (1 - momenta.values.back()) / lowest);
    std::vector<std::pair<double, double>> labels;
    painter.setClipRect(lane_->rect());
    for (const double size : roundNumbers(lowest, decades)) {
        const QPolygonF line = rateLine([size](double momentum) { return size * (1 - momentum); });
        for (const QPen& pen :
             {QPen(QColor(0, 0, 0, 60), 2.5), QPen(QColor(255, 255, 255, 190), 1, Qt::DashLine)}) {
            painter.setPen(pen);
            painter.drawPolyline(line);
        }
        for (qsizetype i = 1; i < line.size(); ++i) {
            const double share = (lane_->top() - line[i - 1].y()) / (line[i].y() - line[i - 1].y());
            if (const double x = std::lerp(line[i - 1].x(), line[i].x(), share);
                share >= 0 && share < 1 && x > lane_->left() && x < lane_->right()) {
                labels.emplace_back(x, size);
            }
        }
    }
    painter.setClipping(false);
    // Above the cells, whose figures they would cover.
    for (const auto& [x, size] : labels) {
        drawTag(painter, lane_->outerRect(), QPointF(x, lane_->top()), Qt::AlignTop, qt(brief(size)),
                colors().muted);
    }
    drawTag(painter, lane_->outerRect(), lane_->outerRect().bottomRight(), Qt::AlignTop | Qt::AlignLeft,
            QObject::tr("- - equal rate/(1 − momentum), named at the top"), colors().muted);
}

} // namespace lrlab::ui
