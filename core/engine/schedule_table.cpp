#include "core/engine/schedule_table.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab {

ScheduleTable::ScheduleTable(const std::vector<GroupSetup>& groups, Step first) : first_(first) {
    for (const GroupSetup& group : groups) {
        for (const Channel channel : allChannels) {
            if (const auto curve = group.curves[channel]) {
                uses_.emplace(*curve, channel);
            }
        }
    }
}

void ScheduleTable::add(const request::Table& table) {
    if (table.first > end()) {
        throw InputError(
            "first", cat("expected a table from step ", end(), " or earlier, got one from ", table.first));
    }
    for (const auto& [curve, channel] : uses_) {
        if (curve >= table.curves.size()) {
            throw InputError(
                "curves", cat("a group follows curve ", curve, " and the table has ", table.curves.size()));
        }
        const Bounds bounds = channelBounds(channel);
        if (!std::ranges::all_of(table.curves[curve], [&](double value) { return bounds.holds(value); })) {
            throw InputError(itemPath("curves", curve),
                             cat("expected numbers", bounds.words(), " for ", channelName(channel)));
        }
    }
    const std::size_t length = table.curves.at(0).size();
    if (!std::ranges::all_of(table.curves, [&](const Numbers& curve) { return curve.size() == length; })) {
        throw InputError("curves", "expected curves of one length");
    }
    rows_.resize(static_cast<std::size_t>(std::max<Step>(0, table.first - first_)));
    for (auto i = static_cast<std::size_t>(std::max<Step>(0, first_ - table.first)); i < length; ++i) {
        Numbers& row = rows_.emplace_back();
        for (const Numbers& curve : table.curves) {
            row.push_back(curve[i]);
        }
    }
}

void ScheduleTable::dropBefore(Step step) {
    rows_.erase(rows_.begin(), rows_.begin() + (step - first_));
    first_ = step;
}

PerChannel<double> ScheduleTable::values(const GroupSetup& group, Step step) const {
    const Numbers& row = rows_[static_cast<std::size_t>(step - first_)];
    PerChannel<double> values;
    for (const Channel channel : allChannels) {
        if (const auto curve = group.curves[channel]) {
            values[channel] = row[*curve];
        }
    }
    values[Channel::Lr] *= group.lrScale;
    return values;
}

} // namespace lrlab
