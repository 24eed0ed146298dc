#include "core/landscape/path.h"

#include "core/optimizers/methods/methods.h"

namespace lrlab {
namespace {

/// L-BFGS may iterate thousands of times in a step. A path ends at the step that passes this many in all.
constexpr Step mostEvaluations = 3 * longestPath;

/// One step's loss, as a second-order method sees it. A frozen axis is 0 in its vectors.
class SurfaceBatch {
public:
    using Vector = Vector2;

    SurfaceBatch(const Surface& surface, Vector2& place, Vector2 trains, Vector2 noise, double decay)
        : surface_(surface), place_(place), origin_(place), trains_(trains), noise_(noise), decay_(decay) {}

    static double dot(Vector2 a, Vector2 b) { return a.dot(b); }
    static double largest(Vector2 vector) { return std::max(std::abs(vector.x), std::abs(vector.y)); }
    static double absoluteSum(Vector2 vector) { return std::abs(vector.x) + std::abs(vector.y); }
    static Vector2 zerosLike(Vector2) { return {}; }

    Vector2 position() const { return trained(place_); }
    void moveTo(Vector2 to) { place_ = to.add(origin_.sub(trained(origin_))); }
    Evaluation<Vector2> evaluate() {
        ++evaluations;
        const Jet jet = surface_.jetAt(place_, origin_, noise_);
        return {jet.value + decay_ / 2 * position().dot(position()),
                trained(jet.gradient).add(position(), decay_)};
    }
    double lossAlone() { return evaluate().loss; }
    auto hessian() const {
        return [this, jet = surface_.jetAt(place_)](Vector2 move) {
            return trained(jet.hessianTimes(move)).add(move, decay_);
        };
    }

    Step evaluations = 0;

private:
    Vector2 trained(Vector2 vector) const { return {vector.x * trains_.x, vector.y * trains_.y}; }

    const Surface& surface_;
    Vector2& place_;
    Vector2 origin_;
    Vector2 trains_;
    Vector2 noise_;
    double decay_;
};

class Walker {
public:
    explicit Walker(const Plan& plan) : plan_(plan), surface_(plan.task->model), place_(surface_.start()) {
        for (std::size_t group = 0; group < plan.groups.size(); ++group) {
            for (const TensorInfo& parameter : plan.groups[group].parameters) {
                groups_.at(parameter.name == "x" ? 0 : 1) = group;
            }
        }
    }

    Vector2 place() const { return place_; }
    bool isSpent() const { return evaluations_ > mostEvaluations; }
    double loss() const { return surface_.valueAt(place_); }

    /// The project's `ema`, or else the optimizers' own average; empty with neither.
    std::optional<Vector2> average() const {
        const auto resultOf = [&](std::size_t axis) {
            return separate_.at(axis) ? separate_.at(axis)->result() : std::nullopt;
        };
        if (ema_ || (!resultOf(0) && !resultOf(1))) {
            return ema_;
        }
        return Vector2{resultOf(0).value_or(place_.x), resultOf(1).value_or(place_.y)};
    }

    /// `told` may be null.
    void take(Step step, StepAnatomy* told) {
        startOptimizers(step);
        const Vector2 noise = surface_.noiseAt(plan_.task->seed, step, plan_.task->accumulate);
        Vector2 gradient = SurfaceBatch(surface_, place_, trains_, noise, 0).evaluate().gradient;
        if (const auto limit = plan_.task->clipNorm; limit && !joint_) {
            gradient.mul_(std::min(1.0, *limit / (gradient.length() + clippingEpsilon)));
        }
        if (told) {
            *told = {.from = place_, .gradient = gradient};
        }
        if (joint_) {
            stepJointly(step, noise, told);
        }
        stepSeparately(step, gradient, told);
        if (const auto decay = plan_.task->ema) {
            ema_ = ema_ ? ema_->add(place_.sub(*ema_), 1 - *decay) : place_;
        }
        if (told) {
            told->to = place_;
        }
    }

private:
    const Stage& stageOf(std::size_t axis, Step step) const {
        return stageAt(plan_.groups[groups_.at(axis)].stages, step);
    }

    ChannelValues valuesOf(std::size_t axis, Step step) const {
        ChannelValues values{};
        for (const Channel channel : allChannels) {
            values[channel] = plan_.value(groups_.at(axis), channel, step).value_or(0);
        }
        return values;
    }

    bool sharesKind(Step step) const { return &stageOf(0, step).kind() == &stageOf(1, step).kind(); }
    bool startsAt(std::size_t axis, Step step) const {
        return std::max(stageOf(axis, step).from, plan_.groups[groups_.at(axis)].thawsAt) == step;
    }

    void startOptimizers(Step step) {
        for (const std::size_t axis : {0, 1}) {
            if (!startsAt(axis, step)) {
                continue;
            }
            const Stage& stage = stageOf(axis, step);
            trains_[axis] = 1;
            separate_.at(axis) = makeAxisOptimizer(stage.optimizer, place_[axis]);
            joint_ = stage.takesWholeModel() ? makeSecondOrderMethod<SurfaceBatch>(stage.optimizer) : nullptr;
            if (const auto& peer = separate_.at(1 - axis);
                peer && sharesKind(step) && !startsAt(1 - axis, step)) {
                separate_.at(axis)->estimates = peer->estimates;
            }
        }
    }

    void stepSeparately(Step step, Vector2 gradient, StepAnatomy* told) {
        std::array<Terms<double>, 2> pools{};
        const auto poolOf = [&, shares = sharesKind(step)](std::size_t axis) -> auto& {
            return pools.at(shares ? 0 : axis);
        };
        for (const std::size_t axis : {0, 1}) {
            if (const auto& optimizer = separate_.at(axis)) {
                optimizer->begin(step, valuesOf(axis, step), place_[axis], gradient[axis], poolOf(axis));
            }
        }
        for (const std::size_t axis : {0, 1}) {
            if (const auto& optimizer = separate_.at(axis)) {
                optimizer->finish(place_[axis], poolOf(axis), told ? &told->axes.at(axis) : nullptr);
            }
        }
    }

    void stepJointly(Step step, Vector2 noise, StepAnatomy* told) {
        const std::size_t axis = trains_.x != 0 ? 0 : 1;
        const Spec& options = stageOf(axis, step).optimizer;
        if ((step + 1) % options.whole("interval") != 0) {
            return;
        }
        const ChannelValues values = valuesOf(axis, step);
        const double decay = values[Channel::WeightDecay];
        const bool shrinks = options.flag("decoupled");
        SurfaceBatch batch(surface_, place_, trains_, noise, shrinks ? 0 : decay);
        if (shrinks) {
            batch.moveTo(batch.position().mul(1 - values[Channel::Lr] * decay));
        }
        joint_->step(batch, batch.evaluate(), values[Channel::Lr], told ? &told->notes.emplace() : nullptr);
        evaluations_ += batch.evaluations;
    }

    const Plan& plan_;
    Surface surface_;
    Vector2 place_;
    std::optional<Vector2> ema_;
    /// 1 for an axis that has thawed.
    Vector2 trains_;
    std::array<std::size_t, 2> groups_{};
    std::array<std::unique_ptr<AxisOptimizer>, 2> separate_;
    std::unique_ptr<SecondOrderMethod<SurfaceBatch>> joint_;
    Step evaluations_ = 0;
};

} // namespace

Path tracePath(const Plan& plan) {
    Walker walker(plan);
    Path path{{walker.place()}, {walker.loss()}};
    while (path.steps() < std::min(plan.timeline.steps, longestPath) && !path.diverged() &&
           !walker.isSpent()) {
        walker.take(path.steps(), nullptr);
        path.points.push_back(walker.place());
        path.loss.push_back(walker.loss());
        if (const std::optional<Vector2> average = walker.average(); average || !path.averaged.empty()) {
            // Until there is an average, it is where the weights are.
            path.averaged.insert(path.averaged.end(), path.points.begin() + std::ssize(path.averaged),
                                 path.points.end() - 1);
            path.averaged.push_back(average.value_or(walker.place()));
        }
    }
    const Surface surface(plan.task->model);
    for (const Vector2 average : path.averaged) {
        path.averagedLoss.push_back(surface.valueAt(average));
    }
    return path;
}

std::function<StepAnatomy(Step)> anatomiesOf(PlanPtr plan) {
    return [plan = std::move(plan), walker = std::shared_ptr<Walker>(), taken = never](Step step) mutable {
        if (step < taken) {
            walker = std::make_shared<Walker>(*plan);
            taken = 0;
        }
        StepAnatomy anatomy;
        for (; taken <= step; ++taken) {
            walker->take(taken, taken == step ? &anatomy : nullptr);
        }
        return anatomy;
    };
}

std::vector<SharpnessSample> sharpnessAlong(const Plan& plan, const Path& path) {
    const Surface surface(plan.task->model);
    std::vector<SharpnessSample> samples;
    for (Step step = 0; step <= path.steps() - (path.diverged() ? 1 : 0); ++step) {
        const Jet jet = surface.jetAt(path.points[step]);
        double value = jet.sharpness();
        for (const GroupPlan& group : plan.groups) {
            if (group.thawsAt > step) {
                value = group.parameters.front().name == "x" ? jet.yy : jet.xx;
            }
        }
        samples.push_back({0, step, value});
    }
    return samples;
}

} // namespace lrlab
