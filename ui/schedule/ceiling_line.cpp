#include "ui/schedule/ceiling_line.h"

#include "core/analysis/stability.h"
#include "core/experiments/probe_runs.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

constexpr std::size_t mostPoints = 400;

Numbers finiteOf(Numbers values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    return values;
}

} // namespace

Ceiling ceilingOf(const Plan& plan, const std::vector<event::Sharpness>& samples) {
    Ceiling ceiling;
    std::optional<Descent> fastest;
    for (std::size_t i = 0; i < samples.size(); i += samples.size() / mostPoints + 1) {
        const std::optional<Descent> descent = descentAt(plan, samples[i].step);
        ceiling.rates.steps.push_back(static_cast<double>(samples[i].step));
        ceiling.rates.values.push_back(descent ? descent->ceiling(samples[i].value) : qQNaN());
        ceiling.sharpness.push_back(samples[i].value);
        fastest = descent && (!fastest || descent->momentum > fastest->momentum) ? descent : fastest;
    }
    const Numbers measured = finiteOf(ceiling.sharpness);
    if (fastest) {
        ceiling.note = (hasFullBatches(plan) ? QObject::tr("ceiling %1")
                                             : QObject::tr("ceiling %1, exact only for full batches"))
                           .arg(fastest->ceilingFormula());
    } else if (!measured.empty()) {
        ceiling.note = QObject::tr("λ goes from %1 to %2. Only SGD at one rate has a ceiling")
                           .arg(qt(brief(measured.front())), qt(brief(measured.back())));
    }
    return ceiling;
}

Numbers ceilingInReach(const Ceiling& ceiling, double peak, double reach) {
    const Numbers rates = finiteOf(ceiling.rates.values);
    if (rates.empty() || std::ranges::min(rates) > 12 * peak) {
        return {};
    }
    // Early in a run it can lie so high that it would flatten all else.
    const double lowest = std::ranges::min(rates);
    return {std::max(lowest, peak / 100),
            1.1 * std::min(std::ranges::max(rates), std::max(reach * peak, 2 * lowest))};
}

QString ceilingReadout(const Ceiling& ceiling, Step step) {
    const Numbers& steps = ceiling.rates.steps;
    if (steps.empty()) {
        return {};
    }
    const auto nearest = std::ranges::min_element(
                             steps, {}, [&](double at) { return std::abs(at - static_cast<double>(step)); }) -
                         steps.begin();
    const double rate = ceiling.rates.values[nearest];
    return QObject::tr("\nsharpness λ %1").arg(qt(brief(ceiling.sharpness[nearest]))) +
           (std::isfinite(rate) ? QObject::tr(" · ceiling %1").arg(qt(brief(rate))) : QString());
}

void paintCeiling(QPainter& painter, const QCPAxisRect* lane, const Ceiling& ceiling) {
    if (ceiling.note.isEmpty()) {
        return;
    }
    const QRectF bounds = lane->rect();
    const QColor ink = withAlpha(colors().danger, ceiling.stale ? 0.35 : 1);
    painter.save();
    painter.setClipRect(bounds, Qt::IntersectClip);
    QPolygonF line;
    for (std::size_t i = 0; i <= ceiling.sharpness.size(); ++i) {
        if (i < ceiling.sharpness.size() && !std::isnan(ceiling.rates.values[i])) {
            const double y = valueAxis(lane)->coordToPixel(std::min(ceiling.rates.values[i], 1e30));
            line << QPointF(stepAxis(lane)->coordToPixel(ceiling.rates.steps[i]),
                            std::clamp(y, bounds.top() - bounds.height(), bounds.bottom()));
        } else if (!line.isEmpty()) {
            painter.setPen(QPen(ink, 1.5 * lineScale(), Qt::DashLine));
            painter.drawPolyline(line);
            painter.setPen(Qt::NoPen);
            painter.setBrush(withAlpha(ink, ceiling.stale ? 0.03 : 0.08));
            const double top = bounds.top() - bounds.height();
            painter.drawPolygon(line << QPointF(line.last().x(), top) << QPointF(line.first().x(), top));
            line.clear();
        }
    }
    painter.restore();
    const Numbers rates = finiteOf(ceiling.rates.values);
    const bool outOfSight = !rates.empty() && std::ranges::min(rates) > valueAxis(lane)->range().upper;
    drawTag(painter, bounds, bounds.topRight() - QPointF(8, 0), Qt::AlignLeft | Qt::AlignBottom,
            ceiling.note +
                (outOfSight ? QObject::tr(": %1 ↑").arg(qt(brief(std::ranges::min(rates)))) : QString()),
            rates.empty() || ceiling.stale ? colors().muted : colors().danger);
}

} // namespace lrlab::ui
