#include "core/project/forks.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/resizing.h"

#include <algorithm>

namespace lrlab {
namespace {

/// As many as a project file can hold.
constexpr Step mostValues = 10'000'000;

/// A list holds its last value, so repeats of it need no room.
void dropHeldEnd(Numbers& values) {
    while (values.size() > 1 && values.back() == values[values.size() - 2]) {
        values.pop_back();
    }
}

Spec constantOrList(Numbers values) {
    return values.size() == 1 ? constantCurve(values.front())
                              : Spec(findKind(curveKinds(), "list"), {{"values", std::move(values)}});
}

/// One channel's curves, gathered group by group.
class ChannelSplice {
public:
    ChannelSplice(const Plan& trunk, Channel channel) : trunk_(trunk), channel_(channel) {}

    void add(std::size_t group, Step step, Step steps, const CurveValue& later) {
        const PlannedCurve* old = trunk_.curve(group, channel_);
        if (!old) {
            curves_.emplace_back();
            return;
        }
        Numbers values(static_cast<std::size_t>(steps));
        for (Step at = 0; at < steps; ++at) {
            values[at] = at < step ? old->curve.at(at) : later(group, channel_, at);
            changed_ = changed_ || values[at] != old->curve.at(at);
        }
        // A curve that depends on the length or on the rate cannot be left to work itself out.
        changed_ = changed_ || old->rate || (steps != trunk_.timeline.steps && !isConstant(old->spec));
        dropHeldEnd(values);
        const auto count = static_cast<Step>(values.size());
        Spec curve = constantOrList(std::move(values));
        shared_ = shared_ ? shared_ : curve;
        curves_.push_back(curve == shared_ ? std::nullopt : std::optional(std::move(curve)));
        held_ += curves_.back() ? count : 0;
        if (held_ > mostValues) {
            throw InputError("", cat("its groups' curves would hold over ", grouped(mostValues), " values"));
        }
    }

    void writeTo(Project& project) {
        if (!changed_) {
            return;
        }
        project.curves[channel_] = std::move(shared_);
        for (std::size_t group = 0; group < project.groups.size(); ++group) {
            project.groups[group].curves[channel_] = std::move(curves_[group]);
        }
    }

private:
    const Plan& trunk_;
    Channel channel_;
    /// The first group's curve, and each group's where it is another.
    std::optional<Spec> shared_;
    std::vector<std::optional<Spec>> curves_;
    Step held_ = 0;
    bool changed_ = false;
};

} // namespace

Project spliced(const Plan& trunk, Step step, Step steps, const CurveValue& later) {
    Project project = withEndAt(trunk, steps);
    for (const Channel channel : allChannels) {
        ChannelSplice splice(trunk, channel);
        for (std::size_t group = 0; group < trunk.groups.size(); ++group) {
            splice.add(group, step, steps, later);
        }
        splice.writeTo(project);
    }
    return project;
}

Project forkedTo(const Plan& trunk, Step step, const Plan& other) {
    const auto shape = [step](const GroupPlan& group) {
        return std::tuple(group.match, group.stages, std::max(step, group.thawsAt));
    };
    if (trunk.task != other.task || !std::ranges::equal(trunk.groups, other.groups, {}, shape, shape)) {
        throw InputError("",
                         "a fork takes another design's curves and length, and this one also differs in its "
                         "task, groups or optimizers");
    }
    trainableTask(other);
    if (other.timeline.steps <= step) {
        throw InputError("", cat("the design ends after ", counted(other.timeline.steps, "step"),
                                 ", before step ", grouped(step)));
    }
    return spliced(trunk, step, other.timeline.steps, [&](std::size_t group, Channel channel, Step at) {
        const double scale = trunk.groups[group].scale(channel);
        const double wanted = other.groups[group].scale(channel);
        if (scale == 0 && wanted != 0) {
            throw InputError("", cat("the run has a rate of 0 × the curve in group ",
                                     quote(trunk.groups[group].name), "; freeze it instead"));
        }
        return other.curve(group, channel)->curve.at(at) * (scale == 0 ? 1 : wanted / scale);
    });
}

Project forkedToCooldown(const Plan& trunk, Step step, SegmentShape shape) {
    const Step steps = trunk.timeline.steps;
    return spliced(trunk, step, steps, [&](std::size_t group, Channel channel, Step at) {
        const double start = trunk.curve(group, channel)->curve.at(step);
        const double share = static_cast<double>(at - step) / static_cast<double>(steps - step);
        return channel == Channel::Lr ? shaped(shape, start, 0, share) : start;
    });
}

} // namespace lrlab
