#include "ui/map/heat_scale.h"

#include "core/analysis/seed_results.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

#include <cmath>

namespace lrlab::ui {

HeatScale::HeatScale(const LossMap& map, bool byAccuracy) : byAccuracy_(byAccuracy) {
    Numbers costs;
    for (const MapCell& cell : map.cells()) {
        // Collapsed cells are grey, so they get no share of the colours.
        if (const double value = valueOf(cell); !std::isnan(value) && cell.state != CellState::Collapsed) {
            costs.push_back(byAccuracy ? -value : value);
        }
    }
    if (costs.empty()) {
        return;
    }
    std::ranges::sort(costs);
    best_ = costs.front();
    const double size = byAccuracy ? 1 + best_ : std::abs(best_);
    // A loss that has all but blown up would take the whole scale.
    worst_ = std::min(costs.back(), best_ + std::max(10 * size, 3 * (costs[costs.size() * 3 / 4] - best_)));
    // On a surface, a good cell's loss falls by dozens of powers of ten.
    const double finest = learnsFromData(map.design()->project.model) ? 1e-9 : 1e-40;
    grain_ = std::max({std::min(0.02 * size, 0.2 * (worst_ - best_)), finest * (worst_ - best_), 1e-300});
}

double HeatScale::valueOf(const MapCell& cell) const {
    return byAccuracy_ && !std::isnan(cell.score()) ? cell.accuracy : cell.score();
}

QString HeatScale::text(double value) const {
    return qt(byAccuracy_ ? fixed(100 * value, 1) + "%" : lossText(value));
}

double HeatScale::shareOf(double value) const {
    const double excess = (byAccuracy_ ? -value : value) - best_;
    return excess <= 0 || worst_ == best_
               ? 0
               : std::min(1.0, std::log1p(excess / grain_) / std::log1p((worst_ - best_) / grain_));
}

double HeatScale::valueAt(double share) const {
    const double cost = best_ + grain_ * std::expm1(share * std::log1p((worst_ - best_) / grain_));
    return byAccuracy_ ? -cost : cost;
}

QColor HeatScale::colorAt(double share) {
    // Points of van der Walt and Smith's viridis, which colour-blind people can read too.
    const std::array<QColor, 6> stops{0xfde725, 0x7ad151, 0x22a884, 0x2a788e, 0x414487, 0x440154};
    const double place = share * (stops.size() - 1);
    const std::size_t from = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blend(stops.at(from), stops.at(from + 1), place - static_cast<double>(from));
}

} // namespace lrlab::ui
