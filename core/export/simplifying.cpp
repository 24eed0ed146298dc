#include "core/export/simplifying.h"

#include "core/analysis/deviation.h"
#include "core/curves/curves.h"
#include "core/project/combinations.h"

#include <algorithm>

namespace lrlab {
namespace {

void setConstant(Plan& plan, std::size_t group, Channel channel, double value) {
    const Spec spec = constantCurve(value);
    plan.groups[group].curves[channel] = plan.curves.size();
    plan.curves.push_back({spec, channel, {}, buildCurve(spec, {plan.timeline, channel})});
}

/// Holds the middle of the curve's range, which makes the largest error least.
void holdConstant(Draft& draft, std::size_t group, Channel channel, const std::string& who) {
    const PlannedCurve* planned = draft.plan.curve(group, channel);
    if (!planned || !varies(planned->curve)) {
        return;
    }
    const Curve& curve = planned->curve;
    const double middle = roundToDigits((curve.at(curve.lowestStep()) + curve.peak()) / 2, 6);
    const Deviation off = Reference(draft.plan, group, channel).compare([&](Step) { return middle; });
    draft.compromise({curvePath(draft.plan.project, group, channel),
                      cat(who, " cannot schedule ", channelName(channel)),
                      cat("it holds ", middle, "; ", off.words())});
    setConstant(draft.plan, group, channel, middle);
}

/// The group that stands for all: of those that train first, the one with the highest rate.
std::size_t leadingGroup(const Plan& plan) {
    const auto rank = [&](std::size_t i) { return std::pair(-plan.groups[i].thawsAt, plan.peakRate(i)); };
    std::size_t leader = 0;
    for (std::size_t i = 1; i < plan.groups.size(); ++i) {
        leader = rank(i) > rank(leader) ? i : leader;
    }
    return leader;
}

/// How a group's training changes when it gets the leader's settings and is never frozen.
Strings changesUnder(const Plan& design, std::size_t group, const Plan& simple, std::size_t leader) {
    Strings changes;
    const Spec& optimizer = simple.groups[leader].stages.front().optimizer;
    if (design.groups[group].stages.front().optimizer != optimizer) {
        changes.push_back(cat("its own optimizer gives way to that ", optimizer.kind().name));
    }
    for (const Channel channel : allChannels) {
        if (design.curve(group, channel) && simple.curve(leader, channel)) {
            const Curve& curve = simple.curve(leader, channel)->curve;
            const double scale = simple.groups[leader].scale(channel);
            const Deviation off =
                Reference(design, group, channel)
                    .compare([&](Step step) { return curve.at(step) * scale; }, curve.turns());
            if (!off.exact) {
                changes.push_back(cat("in ", channelName(channel), " ", off.words()));
            }
        }
    }
    return changes;
}

} // namespace

void dropSwitches(Draft& draft, const std::string& who) {
    Plan& plan = draft.plan;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        Stages& stages = plan.groups[i].stages;
        if (stages.size() == 1) {
            continue;
        }
        const OptimizerKind& first = stages.front().kind();
        draft.compromise({optimizerPath(plan.project, i, 1),
                          cat(who, " cannot switch to ", stages[1].kind().name, " at step ", stages[1].from),
                          cat("switches are left out and ", first.name, " goes on to the end")});
        stages.erase(stages.begin() + 1, stages.end());
        for (const Channel channel : allChannels) {
            if (!first.fallback(channel)) {
                plan.groups[i].curves[channel].reset();
            } else if (!plan.curve(i, channel)->given) {
                setConstant(plan, i, channel, *first.fallback(channel));
            }
        }
    }
}

void dropIntervals(Draft& draft, const std::string& who, bool onlyAveraged) {
    for (std::size_t i = 0; i < draft.plan.groups.size(); ++i) {
        Stages& stages = draft.plan.groups[i].stages;
        for (std::size_t stage = 0; stage < stages.size(); ++stage) {
            Spec& optimizer = stages[stage].optimizer;
            const std::string path = optimizerPath(draft.plan.project, i, stage);
            const Step interval = optimizer.whole("interval");
            if (interval > 1 && !onlyAveraged) {
                draft.compromise({path + ".interval", cat(who, " cannot update once in ", interval, " steps"),
                                  "the interval is left out and every step updates"});
                optimizer = optimizer.with("interval", std::nullopt);
            } else if (interval > 1 && optimizer.flag("average")) {
                draft.compromise({path + ".average", cat(who, " cannot average a group's gradients"),
                                  "averaging is left out and an update takes its own step's gradient"});
            }
            optimizer = optimizer.with("average", std::nullopt);
        }
    }
}

std::size_t keepOneRate(Draft& draft, const std::string& who) {
    dropSwitches(draft, who);
    dropIntervals(draft, who);
    Plan& plan = draft.plan;
    const Plan design = plan;
    const std::size_t leader = leadingGroup(plan);
    for (const Channel channel : {Channel::Momentum, Channel::Beta2, Channel::WeightDecay}) {
        holdConstant(draft, leader, channel, who);
    }
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const GroupPlan& group = plan.groups[i];
        const bool frozen = group.thawsAt > 0;
        if (group.sparesNorms != plan.groups[leader].sparesNorms && draft.sparesNorms()) {
            draft.compromise({itemPath("groups", i) + ".spare_norms",
                              cat(who, " cannot spare the norms of some groups alone"),
                              cat("all follow group ", quote(plan.groups[leader].name))});
        }
        if (!frozen && (i == leader || changesUnder(design, i, design, leader).empty())) {
            continue;
        }
        Strings changes = changesUnder(design, i, plan, leader);
        changes.insert(changes.begin(), cat("it trains from the start with the settings of group ",
                                            quote(plan.groups[leader].name)));
        draft.compromise({childPath(itemPath("groups", i), frozen ? "frozen" : ""),
                          frozen ? cat(who, " cannot freeze group ", quote(group.name))
                                 : cat(who, " cannot give group ", quote(group.name), " settings of its own"),
                          join(changes, "; ")});
    }
    if (std::ranges::none_of(
            plan.groups, [](const GroupPlan& group) { return std::ranges::count(group.match, "*") > 0; })) {
        draft.notice(cat(who, " has no use for the groups' patterns, and trains every parameter"));
    }
    plan.groups = {plan.groups[leader]};
    plan.groups.front().thawsAt = 0;
    plan.groups.front().match = {"*"};
    return leader;
}

} // namespace lrlab
