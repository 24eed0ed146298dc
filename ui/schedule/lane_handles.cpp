#include "ui/schedule/lane_handles.h"

#include "core/curves/snapping.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

constexpr double grabRadius = 13;

} // namespace

QColor LaneHandles::color() const { return color_.isValid() ? color_ : colors().accent; }

void LaneHandles::setChannel(Channel channel) {
    commands_ = {commands_.document(), channel};
    chosen_.clear();
}

const PlannedCurve* LaneHandles::curve() const {
    return commands_.scale() > 0 && lane_->visible() ? commands_.curve() : nullptr;
}

Step LaneHandles::firstFreeStep() const {
    return std::max(commands_.document().lockedSteps(), curve() ? startOfPresent(curve()->spec) : 0);
}

std::vector<Handle> LaneHandles::all() const {
    std::vector<Handle> handles =
        curve() ? curveHandles(curve()->spec, commands_.context()) : std::vector<Handle>();
    // One that only sets a height, and stands at the start, sets it for what is to come too.
    const Step first = firstFreeStep();
    if (handles.size() == 1 && !handles.front().movesInTime) {
        handles.front().step = std::max(handles.front().step, first);
    }
    std::erase_if(handles, [first](const Handle& handle) { return handle.step < first; });
    std::ranges::stable_sort(handles, {}, &Handle::step);
    return handles;
}

std::optional<Handle> LaneHandles::named(const std::string& name) const {
    const std::vector<Handle> handles = all();
    const auto found = std::ranges::find(handles, name, &Handle::name);
    return found == handles.end() ? std::nullopt : std::optional(*found);
}

QPointF LaneHandles::positionOf(const Handle& handle) const {
    return pixelOf(lane_, static_cast<double>(handle.step), handle.value * commands_.scale());
}

std::optional<Handle> LaneHandles::at(QPointF position) const {
    std::optional<Handle> nearest;
    double reach = grabRadius;
    for (const Handle& handle : all()) {
        // Of two in one place, the one that can be dragged away wins.
        const double distance =
            QLineF(position, positionOf(handle)).length() - (handle.movesInTime ? 0.5 : 0);
        if (distance < reach && view_.range().contains(static_cast<double>(handle.step))) {
            reach = distance;
            nearest = handle;
        }
    }
    return nearest;
}

std::optional<Handle> LaneHandles::chosen() const {
    return !chosen_.empty() && curve() && &curve()->spec.kind() == chosenKind_ ? named(chosen_)
                                                                               : std::nullopt;
}

void LaneHandles::choose(const std::string& name) {
    chosen_ = name;
    chosenKind_ = curve() ? &curve()->spec.kind() : nullptr;
}

double LaneHandles::valueAt(double y, const QCPRange& values) const {
    const double share = (lane_->bottom() - y) / lane_->height();
    const bool logarithmic = valueAxis(lane_)->scaleType() == QCPAxis::stLogarithmic;
    return (logarithmic ? values.lower * std::pow(values.upper / values.lower, share)
                        : values.lower + share * values.size()) /
           commands_.scale();
}

Move LaneHandles::moveTo(QPointF position, const QCPRange& values, double reach, Step lead) const {
    const double unit = view_.stepsInUnit();
    const auto placeAt = [&](double x) {
        return (stepAxis(lane_)->pixelToCoord(x) + static_cast<double>(lead)) / unit;
    };
    // Where a step is wider than the reach, the nearest one is the only choice.
    const bool coarse = (placeAt(position.x() + reach) - placeAt(position.x())) * unit < 0.5;
    const double steps =
        coarse ? std::round(placeAt(position.x()) * unit)
               : std::floor(roundestBetween(placeAt(position.x() - reach), placeAt(position.x() + reach)) *
                                unit +
                            1e-6);
    const Step step = static_cast<Step>(steps) - lead;
    return {firstFreeStep() > 0 ? std::max(step, firstFreeStep()) : step,
            roundestBetween(valueAt(position.y() + reach, values), valueAt(position.y() - reach, values)),
            view_.unit()};
}

bool LaneHandles::insert(const Move& at) {
    if (!curve() || !behaviour(curve()->spec).insert) {
        return false;
    }
    commands_.replace(QObject::tr("Add Point"), insertHandle(curve()->spec, commands_.context(), at));
    for (const Handle& handle : all()) {
        if (handle.item && handle.step <= std::max<Step>(0, *at.step)) {
            choose(handle.name);
        }
    }
    return true;
}

bool LaneHandles::canRemove(const Handle& handle) const {
    return handle.item && behaviour(curve()->spec).remove(curve()->spec, *handle.item) != curve()->spec;
}

void LaneHandles::remove(const Handle& handle) {
    commands_.replace(QObject::tr("Remove Point"),
                      behaviour(curve()->spec).remove(curve()->spec, *handle.item));
    // Its name has passed to the next one, if there is one.
    choose(named(handle.name) || all().empty() ? handle.name : all().back().name);
}

} // namespace lrlab::ui
