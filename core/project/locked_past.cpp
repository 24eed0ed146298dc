#include "core/project/locked_past.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/curves/fitting.h"
#include "core/curves/resizing.h"
#include "core/project/edits.h"
#include "core/project/resizing.h"

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

/// Curves are smooth between their turns, so a few steps show whether two differ, unless one is a table.
bool agreeBefore(const PlannedCurve& one, const PlannedCurve& other, Step taken) {
    const auto agreeAt = [&](Step step) {
        return step >= taken || one.curve.at(step) == other.curve.at(step);
    };
    const bool isTable = behaviour(one.spec).isTable || behaviour(other.spec).isTable;
    const Step stride = isTable ? 1 : 1 + taken / 500;
    for (Step step = taken - 1; step >= 0; step -= stride) {
        if (!agreeAt(step)) {
            return false;
        }
    }
    return std::ranges::all_of(one.curve.turns(), agreeAt) &&
           std::ranges::all_of(other.curve.turns(), agreeAt);
}

/// For a curve whose spec alone does not give its values.
Spec tableOf(const Curve& curve, Step taken) {
    Numbers values(static_cast<std::size_t>(varies(curve) ? taken : 1));
    for (Step step = 0; double& value : values) {
        value = curve.at(step++);
    }
    return values.size() == 1 ? constantCurve(values.front())
                              : Spec(findKind(curveKinds(), "list"), {{"values", std::move(values)}});
}

std::vector<EarlierPart> pastOf(const Plan& plan, const PlannedCurve& curve, Step taken) {
    if (curve.rate || !curve.given) {
        return {{taken, plan.timeline.steps, tableOf(curve.curve, taken)}};
    }
    std::vector<EarlierPart> past = curve.spec.past();
    past.push_back({never, plan.timeline.steps, curve.spec.withPast({})});
    past.erase(std::ranges::lower_bound(past, taken, {}, &EarlierPart::until) + 1, past.end());
    past.back().until = taken;
    return past;
}

Spec pointsThrough(Points points) {
    return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
}

/// What the curve has from `taken` on, as points, laid out to end at `steps`.
Spec stretchedRest(const Plan& plan, const PlannedCurve& curve, Step taken, Step steps) {
    constexpr double tolerance = 0.002;
    const Step left = plan.timeline.steps - taken;
    Points points{{Duration::ofSteps(taken), curve.curve.at(taken)}};
    if (left < 1) {
        return pointsThrough(std::move(points));
    }
    const bool isOfPoints = curve.spec.find("points") && startOfPresent(curve.spec) <= taken;
    std::vector<Step> turns = curve.curve.turns();
    std::ranges::transform(turns, turns.begin(), [&](Step turn) { return turn - taken; });
    const Curve rest(left, [&](Step step) { return curve.curve.at(taken + step); }, turns);
    const Spec source = isOfPoints ? curve.spec : fittedPoints(rest, tolerance);
    for (const Point& point : source.points("points")) {
        const Step after = point.at.steps(plan.timeline, "") - (isOfPoints ? taken : 0);
        if (after <= 0) {
            points.front().shape = point.shape;
        } else {
            points.push_back(
                {Duration::ofSteps(taken + std::min(after, limits::scheduleSteps) * (steps - taken) / left),
                 point.value, point.shape});
        }
    }
    return pointsThrough(std::move(points));
}

/// By its name, or else the first, of which it is most likely a part.
std::size_t earlierSelfOf(const Plan& before, const Plan& after, std::size_t group) {
    const auto named = std::ranges::find(before.groups, after.groups[group].name, &GroupPlan::name);
    if (named != before.groups.end()) {
        return static_cast<std::size_t>(named - before.groups.begin());
    }
    return before.groups.size() == after.groups.size() ? group : 0;
}

/// Hands over each curve of `after` whose past is not that of `before`, once.
void forEachChangedPast(
    const Plan& before, const Plan& after, Step taken,
    const std::function<void(std::size_t group, const PlannedCurve& old, const PlannedCurve& now)>& take) {
    std::set<std::pair<const PlannedCurve*, const PlannedCurve*>> seen;
    for (std::size_t group = 0; group < after.groups.size(); ++group) {
        for (const Channel channel : allChannels) {
            const PlannedCurve* old = before.curve(earlierSelfOf(before, after, group), channel);
            const PlannedCurve* now = after.curve(group, channel);
            if (old && now && (old->given || now->given) && seen.emplace(old, now).second &&
                !agreeBefore(*old, *now, taken)) {
                take(group, *old, *now);
            }
        }
    }
}

[[noreturn]] void refuseChange(Step taken) {
    throw InputError("", cat("the run has already taken ", counted(taken, "step"),
                             ", and this would change them; unlock the past to do so"));
}

/// `change` gives each curve that the project names its successor.
Project withNewCourse(const Plan& plan, Step steps, const std::function<Spec(const PlannedCurve&)>& change) {
    Project project = withEndAt(plan, steps);
    std::set<const PlannedCurve*> seen;
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        for (const Channel channel : allChannels) {
            const PlannedCurve* curve = plan.curve(group, channel);
            if (curve && curve->given && seen.insert(curve).second) {
                project = withCurve(std::move(project), group, channel, change(*curve));
            }
        }
    }
    return project;
}

Step roundCount(Step steps) {
    return std::max<Step>(1, std::llround(roundToDigits(static_cast<double>(steps), 2)));
}

} // namespace

PlanPtr planKeepingPast(const Plan& before, Project edited, Step taken) {
    PlanPtr after = makePlan(std::move(edited));
    taken = std::min(taken, before.timeline.steps);
    if (taken == 0) {
        return after;
    }
    const Step steps = after->timeline.steps;
    if (steps < taken) {
        refuseChange(taken);
    }
    std::optional<Project> kept;
    forEachChangedPast(
        before, *after, taken, [&](std::size_t group, const PlannedCurve& old, const PlannedCurve& now) {
            // A curve that was stretched with the whole run would leave a jump.
            const bool wouldJump = old.spec.find("points") ||
                                   (old.given && !old.rate && old.curve.at(taken) != now.curve.at(taken));
            const bool isStretched = steps != before.timeline.steps && wouldJump &&
                                     now.spec == resizedCurve(old.spec, before.context(old), after->timeline);
            const Spec present = isStretched ? stretchedRest(before, old, taken, steps) : now.spec;
            kept = withCurve(kept.value_or(after->project), group, now.channel,
                             present.withPast(pastOf(before, old, taken)));
        });
    if (kept) {
        after = makePlan(std::move(*kept));
        forEachChangedPast(before, *after, taken, [&](auto&&...) { refuseChange(taken); });
    }
    for (std::size_t group = 0; group < after->groups.size(); ++group) {
        const GroupPlan& old = before.groups[earlierSelfOf(before, *after, group)];
        const GroupPlan& now = after->groups[group];
        if (std::min(old.thawsAt, taken) != std::min(now.thawsAt, taken) ||
            (old.thawsAt < taken && old.lrScale != now.lrScale)) {
            refuseChange(taken);
        }
    }
    return after;
}

Step lastChangeOf(const Plan& plan) {
    Step last = 0;
    for (const PlannedCurve& curve : plan.curves) {
        last = std::max(last, startOfPresent(curve.spec));
    }
    return last;
}

Project beforeLastChange(const Plan& plan) {
    const Step change = lastChangeOf(plan);
    const std::vector<EarlierPart>& ofRate = plan.rate(fastestGroup(plan)).spec.past();
    const Step steps =
        !ofRate.empty() && ofRate.back().until == change ? ofRate.back().steps : plan.timeline.steps;
    return withNewCourse(plan, steps, [&](const PlannedCurve& curve) {
        std::vector<EarlierPart> past = curve.spec.past();
        if (past.empty() || past.back().until != change) {
            return curve.spec;
        }
        const Spec earlier = past.back().curve;
        past.pop_back();
        return earlier.withPast(std::move(past));
    });
}

Step cooldownEndOf(Step steps, Step taken) {
    const Step usual = std::max<Step>(10, taken / 4);
    // To a round end.
    const auto unit =
        static_cast<Step>(std::pow(10.0, std::floor(std::log10(static_cast<double>(usual))) - 1));
    return std::min((taken + usual + unit / 2) / unit * unit,
                    steps - taken > 1 ? steps : limits::scheduleSteps);
}

Project cooledDown(const Plan& plan, Step taken) {
    if (plan.rate(fastestGroup(plan)).curve.at(taken) == 0) {
        throw InputError("", "the rate is 0 already");
    }
    const Step end = cooldownEndOf(plan.timeline.steps, taken);
    const Curve& rate = plan.rate(fastestGroup(plan)).curve;
    const auto isOnLine = [&](Step step) {
        const double share = static_cast<double>(end - step) / static_cast<double>(end - taken);
        return std::abs(rate.at(step) - share * rate.at(taken)) < 1e-6 * rate.at(taken);
    };
    if (end == plan.timeline.steps && isOnLine((taken + end) / 2) && isOnLine(end - 1)) {
        throw InputError("", "the design already falls straight to 0 from here");
    }
    return withNewCourse(plan, end, [&](const PlannedCurve& curve) {
        const double level = curve.curve.at(taken);
        return curve.channel == Channel::Lr
                   ? pointsThrough({{Duration::ofSteps(taken), level}, {Duration::ofSteps(end), 0}})
                   : constantCurve(level);
    });
}

Project extended(const Plan& plan, Step taken) {
    const Step steps =
        std::min(plan.timeline.steps + roundCount(plan.timeline.steps / 2), limits::scheduleSteps);
    return withNewCourse(plan, steps, [&](const PlannedCurve& curve) {
        const double level = curve.curve.at(taken);
        const Step rise = roundCount((steps - taken) / 20);
        const bool hasPeaked = curve.curve.highestStep() < taken;
        if (curve.channel == Channel::Lr && hasPeaked && level < 0.01 * curve.peak()) {
            return pointsThrough({{Duration::ofSteps(taken), level},
                                  {Duration::ofSteps(taken + rise), roundToDigits(curve.peak() / 2, 3)},
                                  {Duration::ofSteps(std::max(steps, taken + rise)), 0}});
        }
        // A plateau, or a curve that does not depend on the length, simply goes on.
        const bool goesOn = !curve.rate && !behaviour(curve.spec).isTable &&
                            (!curve.spec.find("points") || curve.curve.at(steps) > 0) &&
                            buildCurve(curve.spec, {{steps, plan.timeline.stepsPerEpoch}, curve.channel})
                                    .at(std::min(taken, plan.timeline.steps - 1)) == level;
        return goesOn ? curve.spec : stretchedRest(plan, curve, taken, steps);
    });
}

Project heldUntil(const Plan& plan, Step steps) {
    return withNewCourse(plan, steps,
                         [&](const PlannedCurve& curve) { return constantCurve(curve.curve.at(steps)); });
}

Project lowered(const Plan& plan) {
    return withNewCourse(plan, plan.timeline.steps, [](const PlannedCurve& curve) {
        return curve.channel == Channel::Lr ? scaledCurve(curve.spec, 2, 1) : curve.spec;
    });
}

} // namespace lrlab
