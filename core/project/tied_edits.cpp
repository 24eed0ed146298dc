#include "core/project/tied_edits.h"

#include "core/curves/curves.h"
#include "core/project/resizing.h"

namespace lrlab {
namespace {

using CurveSlot = std::pair<Channel, std::optional<Spec>*>;

std::vector<CurveSlot> curveSlotsOf(Project& project) {
    std::vector<CurveSlot> slots;
    for (const Channel channel : allChannels) {
        slots.emplace_back(channel, &project.curves[channel]);
        for (Group& group : project.groups) {
            slots.emplace_back(channel, &group.curves[channel]);
        }
    }
    return slots;
}

std::optional<Value> givenIn(const Spec& curve, const std::string& name) {
    return curve.given().contains(name) ? std::optional(curve.given().at(name)) : std::nullopt;
}

/// `other` with the changes from `old` to `fresh` in the fields that it had in common with `old`.
Spec following(Spec other, const Spec& old, const Spec& fresh, bool isOfSameChannel) {
    if (&other.kind() != &old.kind() || &fresh.kind() != &old.kind() || !old.find("warmup")) {
        return other;
    }
    for (const Field& field : old.kind().fields) {
        if ((isOfSameChannel || field.name == "warmup") &&
            givenIn(other, field.name) == givenIn(old, field.name)) {
            other = other.with(field.name, givenIn(fresh, field.name));
        }
    }
    return other;
}

Spec withFloorAsShare(const Spec& old, const Spec& fresh) {
    const bool hasNewPeakAlone = &old.kind() == &fresh.kind() && old.given().contains("end") &&
                                 old.find("peak") && old.number("peak") > 0 && fresh.number("peak") > 0 &&
                                 old.number("peak") != fresh.number("peak") &&
                                 old.number("end") == fresh.number("end");
    return hasNewPeakAlone
               ? fresh.with("end",
                            roundToDigits(old.number("end") / old.number("peak") * fresh.number("peak"), 13))
               : fresh;
}

Spec withStairsOfAnEpoch(const Spec& old, Spec stretched, const Timeline& from, const Timeline& to) {
    const Step epoch = *to.stepsPerEpoch;
    for (const char* stairs : {"every", "fall_every"}) {
        if (old.given().contains(stairs) && old.steps(stairs, from) == from.stepsPerEpoch) {
            stretched = stretched.with(stairs, Duration::parse("1ep"));
        }
    }
    for (const char* phase : {"warmup", "tail", "decay"}) {
        if (stairLength(old, from) == from.stepsPerEpoch && stretched.given().contains(phase) &&
            stretched.steps(phase, to) < to.steps) {
            const Step steps = (stretched.steps(phase, to) + epoch / 2) / epoch * epoch;
            stretched = stretched.with(phase, Duration::spanning(steps, Duration::Unit::Epochs, to));
        }
    }
    return stretched;
}

} // namespace

Project keepingTie(const Plan& before, Project edited, bool floorIsShare) {
    if (!edited.config || edited.groups.size() != before.project.groups.size()) {
        return edited;
    }
    Project old = before.project;
    const std::vector<CurveSlot> was = curveSlotsOf(old);
    const std::vector<CurveSlot> now = curveSlotsOf(edited);
    const Timeline timeline = timelineOf(edited);
    std::vector<std::size_t> changed;
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (*was[i].second && *now[i].second && (*now[i].second)->past().empty()) {
            (*was[i].second == *now[i].second ? kept : changed).push_back(i);
        }
    }
    if (timeline != before.timeline && timeline.stepsPerEpoch > 1) {
        for (const std::size_t i : changed) {
            *now[i].second = withStairsOfAnEpoch(**was[i].second, **now[i].second, before.timeline, timeline);
        }
    } else if (changed.size() == 1) {
        const std::size_t lead = changed.front();
        if (floorIsShare && now[lead].first == Channel::Lr) {
            *now[lead].second = withFloorAsShare(**was[lead].second, **now[lead].second);
        }
        for (const std::size_t i : kept) {
            *now[i].second = following(**now[i].second, **was[lead].second, **now[lead].second,
                                       now[i].first == now[lead].first);
        }
    }
    return edited;
}

} // namespace lrlab
