#include "ui/schedule/forecast_lines.h"

#include "core/analysis/seed_results.h"
#include "core/lab/forecast_cards.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

std::vector<ForecastLines::Shown> ForecastLines::shownOn(const TimeScale& scale) const {
    std::vector<Shown> all;
    for (const RunEntry& entry : lab_.runs()) {
        if (entry.visible && entry.result->forecast) {
            all.push_back({entry, runColor(lab_, entry), QString("#%1  forecast").arg(entry.number)});
        }
    }
    if (const ResultPtr& own = lab_.forecaster().forecast().result) {
        all.push_back({{own, lab_.runs().design()}, colors().accent, QObject::tr("forecast")});
    }
    std::erase_if(all, [&](const Shown& one) { return !scale.places(one.run); });
    return all;
}

void ForecastLines::makeRoom(ResultScale& room, const RunLines::View& view, bool whole) const {
    constexpr double plunge = 0.15;
    for (const Shown& shown : shownOn(view.scale)) {
        const RunResult& result = *shown.run.result;
        const Series& losses = result.series(metric::forecast);
        RunLines::Lines lines;
        for (Step index = 0; index < losses.size(); ++index) {
            const double place = view.scale.placeOf(shown.run, losses.stepAt(index));
            if (place >= static_cast<double>(view.range.first) &&
                place <= static_cast<double>(view.range.last)) {
                lines.validated.steps.push_back(place);
                lines.validated.values.push_back(losses.values()[index]);
            }
        }
        // The band's end too, unless it would flatten all else.
        if (const Estimate last = lastEstimateOf(result);
            !lines.validated.steps.empty() && lines.validated.values.back() == last.value) {
            lines.validated.steps.push_back(lines.validated.steps.back());
            lines.validated.values.push_back(last.value - std::min(last.reach, std::abs(last.value) / 4));
        }
        room.add(lines, whole ? -qInf() : plunge * view.scale.placeOf(shown.run, result.steps()));
    }
}

bool ForecastLines::needsRoom() const {
    const ResultPtr& own = lab_.forecaster().forecast().result;
    return own && lane_->visible() && !valueAxis(lane_)->range().contains(lastEstimateOf(*own).value);
}

QPointF ForecastLines::pointAt(double place, double loss) const {
    // A logarithmic axis has no place for 0, and far points make dashes crawl.
    const QCPRange range = valueAxis(lane_)->range();
    const bool isLogarithmic = valueAxis(lane_)->scaleType() == QCPAxis::stLogarithmic;
    const QCPRange steps = stepAxis(lane_)->range();
    return pixelOf(
        lane_, std::clamp(place, steps.lower - 20 * steps.size(), steps.upper + 20 * steps.size()),
        std::clamp(loss, isLogarithmic ? range.lower * range.lower / range.upper : range.lower - range.size(),
                   range.upper + range.size()));
}

void ForecastLines::paintCurve(QPainter& painter, const Shown& shown, const TimeScale& scale) const {
    const RunResult& result = *shown.run.result;
    const auto lineOf = [&](std::string_view name) {
        QPolygonF line;
        const Series& series = result.series(name);
        for (Step index = 0; index < series.size(); ++index) {
            line << pointAt(scale.placeOf(shown.run, series.stepAt(index)), series.values()[index]);
        }
        return line;
    };
    QPolygonF band = lineOf(metric::forecastHigh);
    std::ranges::reverse_copy(lineOf(metric::forecastLow), std::back_inserter(band));
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(shown.color, 0.14));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawPolygon(band);
    painter.setRenderHint(QPainter::Antialiasing);
    const QPolygonF line = lineOf(metric::forecast);
    const Step seen =
        result.series(metric::forecast).countBefore(result.forecast->unseenFrom.value_or(never));
    for (const auto& [part, color] :
         {std::pair(line.mid(0, seen + 1), shown.color), {line.mid(seen), colors().danger}}) {
        painter.setPen(QPen(color, 2 * lineScale(), Qt::DashLine, Qt::FlatCap, Qt::BevelJoin));
        painter.drawPolyline(part);
    }
}

void ForecastLines::paintFit(QPainter& painter, const TimeScale& scale) const {
    painter.setPen(QPen(colors().text, 1.3 * lineScale(), Qt::DotLine));
    for (const RunFit& fit : lab_.forecaster().predictor()->runFits()) {
        const RunEntry* entry = lab_.runs().entry(fit.run->number);
        if (!entry || !entry->visible || !scale.places(*entry)) {
            continue;
        }
        QPolygonF line;
        for (std::size_t i = 0; i < fit.line.steps.size(); ++i) {
            line << pointAt(scale.placeOf(*entry, static_cast<Step>(fit.line.steps[i])), fit.line.values[i]);
        }
        painter.drawPolyline(line);
    }
}

void ForecastLines::paintTags(QPainter& painter, const RunResult& forecast) const {
    const QRectF bounds = lane_->rect();
    const auto below = [&](const QPointF& corner, const QString& text, const QColor& color) {
        return drawTag(painter, bounds, corner, Qt::AlignLeft | Qt::AlignBottom, text, color).bottomRight();
    };
    QPointF corner =
        below(bounds.topRight(),
              "- - " + qt(forecastEffectText(lab_.runs(), *lab_.forecaster().predictor(), forecast)),
              colors().accent);
    if (forecast.forecast->unseenFrom) {
        corner =
            below(corner, QObject::tr("above any rate that was seen, so it may diverge"), colors().danger);
    }
    if (showsFit_) {
        below(corner, QObject::tr("··· the fit"), colors().muted);
    }
}

void ForecastLines::paint(QPainter& painter, const TimeScale& scale) const {
    painter.save();
    painter.setClipRect(lane_->rect());
    painter.setRenderHint(QPainter::Antialiasing);
    if (showsFit_ && lab_.forecaster().predictor()) {
        paintFit(painter, scale);
    }
    for (const Shown& shown : shownOn(scale)) {
        paintCurve(painter, shown, scale);
    }
    painter.restore();
    if (const ResultPtr& own = lab_.forecaster().forecast().result; own && scale.second == 0) {
        paintTags(painter, *own);
    }
}

QStringList ForecastLines::readoutAt(double place, const TimeScale& scale) const {
    QStringList lines;
    for (const Shown& shown : shownOn(scale)) {
        const RunResult& result = *shown.run.result;
        const Series& losses = result.series(metric::forecast);
        const Step step = scale.stepAt(shown.run, place);
        if (const Step index = losses.countBefore(step); index < losses.size() && step >= losses.stepAt(0)) {
            const double loss = losses.values()[index];
            lines
                << shown.name + " ≈ " +
                       qt(Estimate{loss, result.series(metric::forecastHigh).values()[index] - loss}.text());
        }
    }
    return lines;
}

} // namespace lrlab::ui
