#include "ui/schedule/result_scale.h"

namespace lrlab::ui {
namespace {

/// The value that `share` of them lie at or below.
double quantile(Numbers values, double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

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

} // namespace

void ResultScale::add(const RunLines::Lines& lines, double firstLoss) {
    const Numbers& validated = lines.validationLoss.values;
    const double usual =
        ignoreOutliers_ && !lines.smooth.values.empty() ? quantile(lines.smooth.values, 0.95) : qInf();
    // A model that overfits ends above its training loss, and that is no outlier.
    const double end =
        ignoreOutliers_ && !validated.empty() ? std::min(validated.back(), firstLoss) : -qInf();
    // A loss on its way to infinity leaves by the top, and does not flatten the others.
    const auto capped = [&](double value, double rise) {
        return std::min(value, std::max(std::min(firstLoss + rise * std::abs(firstLoss), usual), end));
    };
    for (const Numbers* values : {&lines.smooth.values, &validated}) {
        for (const double value : *values) {
            hasNegativeLoss_ |= value < 0;
            if (!std::isnan(value)) {
                linearLoss_.add(capped(value, 1));
            }
            if (value > 0) {
                logarithmicLoss_.add(capped(value, 9));
            }
        }
    }
    Numbers accuracies = lines.accuracy.values;
    std::erase_if(accuracies, [](double value) { return std::isnan(value); });
    const double floor = ignoreOutliers_ && !accuracies.empty() ? quantile(accuracies, 0.05) : 0;
    for (const double value : accuracies) {
        accuracy_.add(std::max(value, floor));
    }
}

void ResultScale::fit(const QCPAxisRect* loss, const QCPAxisRect* accuracy, bool steady) const {
    const auto set = [&](const QCPAxisRect* lane, bool isLog, const QCPRange& extent, QCPRange wanted,
                         const AxisUnit& unit) {
        wanted = steady ? steadied(valueAxis(lane), isLog, extent, wanted) : wanted;
        setValueScale(valueAxis(lane), isLog, wanted.lower, wanted.upper, unit);
    };
    const bool logarithmic = logarithmic_ && !hasNegativeLoss_;
    const QCPRange losses = (logarithmic ? logarithmicLoss_ : linearLoss_).rangeOr(QCPRange(0.3, 2.4));
    const double factor = std::max(ignoreOutliers_ ? 1.08 : 1.3, std::pow(losses.upper / losses.lower, 0.06));
    const double margin = std::max(0.1 * losses.size(), 0.01 * std::abs(losses.upper));
    const QCPRange linear = ignoreOutliers_ || losses.lower < 0
                                ? QCPRange(losses.lower - margin, losses.upper + margin)
                                : QCPRange(-0.02 * losses.upper, 1.12 * losses.upper);
    set(loss, logarithmic, losses,
        logarithmic ? QCPRange(losses.lower / factor, losses.upper * factor) : linear, {});
    const QCPRange shares = accuracy_.rangeOr(QCPRange(10, 90));
    // In a low lane, the markers need more of it.
    constexpr double markerRadius = 7;
    const double inner = std::max(2 * markerRadius, accuracy->height() - 2 * markerRadius);
    const double room = std::max(1.5, std::max(0.15, markerRadius / inner) * shares.size());
    // The room above a perfect score is only a margin.
    set(accuracy, false, {shares.lower - room / 2, shares.upper + room / 2},
        {shares.lower - room, shares.upper + room}, {"%", 100.001});
}

} // namespace lrlab::ui
