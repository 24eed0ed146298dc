#include "core/curves/profile.h"

#include "core/curves/curves.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// Kinds that divide their peak cannot reach 0, and come this near it.
constexpr double asGoodAsZero = 1.001e-4;

/// The phase that ends at `step`, as long as a handle there says. A cycle's peak is its phase's last step.
Step phaseTo(Step step, const std::vector<Handle>& handles) {
    const auto near = std::ranges::find_if(handles, [step](const Handle& handle) {
        return handle.movesInTime && (handle.step == step || handle.step == step + 1);
    });
    return near == handles.end() ? step : near->step + near->lead;
}

} // namespace

Profile profileOf(const Spec& curve, const Curve& built, const CurveContext& context) {
    const Step steps = built.steps();
    const Step top = built.highestStep();
    const std::vector<Handle> handles = curveHandles(curve, context);
    const std::vector<Step> after(std::ranges::lower_bound(built.turns(), top), built.turns().end());
    const auto valueAt = [&](Step step) { return built.at(step); };
    const double highest = built.at(top);
    const double lowest = built.at(std::ranges::min(after, {}, valueAt));
    Profile profile{.peak = statedPeak(curve, built), .length = steps};

    const bool falls = lowest < highest;
    if (curve.find("warmup")) {
        profile.warmup = curve.duration("warmup");
    } else if (falls || (top > 0 && top < steps - 1)) {
        const bool inShares = std::ranges::count(curve.kind().fields, ShownAs::Percent, &Field::shownAs) > 0;
        profile.warmup =
            Duration::spanning(top == 0 ? 0 : std::min(phaseTo(top, handles), steps),
                               inShares ? Duration::Unit::Percent : Duration::Unit::Steps, context.timeline);
    }
    profile.rise = profile.warmup ? profile.warmup->steps(context.timeline, "") : 0;

    if (falls) {
        // A handle knows the end that the last step falls just short of.
        profile.floor = roundToDigits(lowest, 6);
        for (const Handle& handle : handles) {
            const bool isEnd = handle.step > top && handle.value <= lowest;
            profile.floor = isEnd ? roundToDigits(handle.value, 12) : profile.floor;
        }
        const double nearFloor = std::lerp(lowest, highest, 1e-3);
        const Step bottom =
            *std::ranges::find_if(after, [&](Step step) { return built.at(step) <= nearFloor; });
        profile.length = bottom >= steps - 1 - steps / 30 ? steps : phaseTo(bottom, handles);
        const Step held =
            std::ranges::find_if(after, [&](Step step) { return built.at(step) < highest; })[-1];
        profile.cooldown = held > top + 1 ? steps - held : 0;
    }
    profile.floor = profile.floor > asGoodAsZero * profile.peak ? profile.floor : 0;
    if (channelBounds(context.channel).high == 1) {
        const double least = built.at(built.lowestStep());
        profile.floor =
            roundToDigits(least > 0 && least < profile.peak ? least : std::max(0.0, 2 * profile.peak - 1), 6);
    }
    return profile;
}

std::string lostOf(const Profile& before, const Profile& after) {
    Strings lost;
    if (std::abs(after.rise - before.rise) > 1 + before.rise / 50 && before.rise > 0) {
        lost.push_back("the warm-up of " + counted(before.rise, "step"));
    }
    if (std::abs(after.floor - before.floor) > 0.05 * before.floor && before.floor > 0) {
        lost.push_back("the floor of " + brief(before.floor));
    }
    return join(lost, " and ");
}

} // namespace lrlab
