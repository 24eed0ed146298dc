#include "ui/schedule/result_scale.h"

namespace lrlab::ui {
namespace {

/// The axis's present range if that has room around `extent` and is not much wider than `wanted`; else
/// `wanted`.
QCPRange steadied(const QCPAxis* axis, bool logarithmic, const QCPRange& extent, const QCPRange& wanted) {
    const QCPRange now = axis->range();
    const auto size = [&](const QCPRange& range) {
        return logarithmic ? std::log(range.upper / range.lower) : range.size();
    };
    const bool stays = logarithmic == (axis->scaleType() == QCPAxis::stLogarithmic) &&
                       now.lower < std::lerp(extent.lower, wanted.lower, 0.3) &&
                       std::lerp(extent.upper, wanted.upper, 0.1) < now.upper &&
                       size(wanted) > 0.6 * size(now);
    return stays ? now : wanted;
}

void show(const QCPAxisRect* lane, bool logarithmic, const QCPRange& extent, QCPRange wanted,
          const AxisUnit& unit, bool steady) {
    wanted = steady ? steadied(valueAxis(lane), logarithmic, extent, wanted) : wanted;
    setValueScale(valueAxis(lane), logarithmic, wanted.lower, wanted.upper, unit);
}

/// Tukey's far fences around the line's values from `from` on. What lies beyond them is a spike.
QCPRange fencesOf(const Polyline& line, double from) {
    constexpr std::size_t fewest = 20;
    Numbers values(line.values.begin() + (std::ranges::lower_bound(line.steps, from) - line.steps.begin()),
                   line.values.end());
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (!std::isfinite(from) || values.size() < fewest) {
        return {-qInf(), qInf()};
    }
    std::ranges::sort(values);
    const QCPRange middle(values[values.size() / 4], values[values.size() * 3 / 4]);
    return {middle.lower - 3 * middle.size(), middle.upper + 3 * middle.size()};
}

} // namespace

void ResultScale::add(const RunLines::Lines& lines, double from, std::optional<double> start) {
    const auto capped = [&](double value, double rise) {
        return start ? std::min(value, *start + rise * std::abs(*start)) : value;
    };
    for (const Polyline* line : {&lines.smooth, &lines.validated, &lines.averaged}) {
        const bool reaches = !line->steps.empty() && line->steps.back() >= from;
        const QCPRange fences = fencesOf(*line, line == &lines.smooth ? from : -qInf());
        for (std::size_t i = 0; i < line->steps.size(); ++i) {
            const bool isLast = i + 1 == line->steps.size();
            const double value = isLast || !std::isfinite(line->values[i])
                                     ? line->values[i]
                                     : std::clamp(line->values[i], fences.lower, fences.upper);
            if (std::isfinite(value) && (line->steps[i] >= from || !reaches)) {
                linear_.add(capped(value, 1));
                logarithmic_.add(capped(value, 9), true);
            }
        }
    }
    if (start) {
        addLowest(lines);
    }
}

void ResultScale::addLowest(const RunLines::Lines& lines) {
    for (const Polyline* line : {&lines.smooth, &lines.validated, &lines.averaged}) {
        for (const double value : line->values) {
            linear_.lowest = std::min(linear_.lowest, value);
            logarithmic_.lowest = value > 0 ? std::min(logarithmic_.lowest, value) : logarithmic_.lowest;
        }
    }
}

void ResultScale::fitLoss(const QCPAxisRect* lane, bool logarithmic, bool steady) const {
    logarithmic = logarithmic && linear_.lowest >= 0;
    const QCPRange losses = (logarithmic ? logarithmic_ : linear_).rangeOr(QCPRange(0.3, 2.4));
    const double factor = std::max(1.02, std::pow(losses.upper / losses.lower, 0.1));
    const double margin = std::max({0.1 * losses.size(), 0.01 * std::abs(losses.upper), 1e-30});
    show(lane, logarithmic, losses,
         logarithmic ? QCPRange(losses.lower / factor, losses.upper * factor)
                     : QCPRange(losses.lower - margin, losses.upper + margin),
         {}, steady);
}

void ResultScale::fit(const QCPAxisRect* lane, const AxisUnit& unit, bool steady) const {
    const QCPRange values = linear_.rangeOr(QCPRange(0, 1));
    // In a low lane, the markers need more of it.
    constexpr double markerRadius = 7;
    const double inner = std::max(2 * markerRadius, lane->height() - 2 * markerRadius);
    const double size = std::max(std::abs(values.lower), std::abs(values.upper));
    const double room =
        std::max(size > 0 ? 0.01 * size : 1e-3, std::max(0.15, markerRadius / inner) * values.size());
    show(lane, false, {values.lower - room / 2, values.upper + room / 2},
         {values.lower - room, values.upper + room}, unit, steady);
}

} // namespace lrlab::ui
