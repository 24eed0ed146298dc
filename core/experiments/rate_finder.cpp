#include "core/experiments/rate_finder.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// The engine is let go this far at a time, so where a sweep ends does not depend on timing.
constexpr Step stride = 5;
constexpr Step mostSteps = 10'000;

/// The rates as a `range` curve and its length, with room to widen at the same pace.
std::pair<Spec, Step> sweptRates(const SweepOptions& options) {
    const double growth =
        (std::log(options.end) - std::log(options.start)) / static_cast<double>(options.steps - 1);
    const double wanted = options.mayWiden ? std::ceil(std::log(100) / growth) : 0;
    const double extra = std::min(wanted, static_cast<double>(options.steps));
    return {Spec(findKind(curveKinds(), "range"),
                 {{"start", options.start}, {"end", options.end * std::exp(growth * extra)}}),
            options.steps + static_cast<Step>(extra)};
}

Curve rateCurve(const SweepOptions& options) {
    const auto [range, steps] = sweptRates(options);
    return buildCurve(range, {.timeline = {.steps = steps}});
}

/// The design with its rate swept, and each group's optimizer and other channels held as they are when it
/// starts.
PlanPtr sweepPlan(const Plan& design, const SweepOptions& options) {
    if (std::ranges::all_of(design.groups, [](const GroupPlan& group) { return group.thawsAt == never; })) {
        throw InputError("groups", "every group is frozen, so no rate changes the loss");
    }
    const auto [range, steps] = sweptRates(options);
    const double peak = designPeak(design);
    Project project = withExplicitGroups(design.project);
    project.length = Duration::ofSteps(steps);
    project.curves = {{range}};
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        Group& group = project.groups[i];
        const Step start = design.groups[i].thawsAt == never ? 0 : design.groups[i].thawsAt;
        const Stage& stage = stageAt(design.groups[i].stages, start);
        if (!stage.kind().usesRate() && design.groups[i].thawsAt != never) {
            throw InputError("optimizer",
                             cat(stage.kind().label, " chooses its own step, so there is no rate to find"));
        }
        group.optimizers = {stage.optimizer};
        group.curves = {};
        for (const Channel channel : {Channel::Momentum, Channel::Beta2, Channel::WeightDecay}) {
            if (const auto first = design.value(i, channel, start)) {
                group.curves[channel] = constantCurve(*first);
            }
        }
        group.lrScale = peak > 0 ? design.peakRate(i) / peak : group.lrScale;
        group.frozen = design.groups[i].thawsAt == never;
        group.thaw.reset();
    }
    return makePlan(project);
}

} // namespace

SweepOptions checkSweep(const SweepOptions& options) {
    checkValue({.bounds = {.low = 0, .high = 1e6, .lowExcluded = true}}, options.start, "start");
    checkValue({.bounds = {.low = options.start, .high = 1e9, .lowExcluded = true}}, options.end, "end");
    checkValue({.type = FieldType::Whole, .bounds = Bounds::between(fewestSweepPoints, mostSteps)},
               static_cast<double>(options.steps), "steps");
    return options;
}

RateFinder::RateFinder(const Plan& design, SendRequest send, const SweepOptions& options)
    : options_(checkSweep(options)), rates_(rateCurve(options)),
      run_(sweepPlan(design, options), std::move(send), {.validate = false}) {}

void RateFinder::start() {
    hold_ = stride;
    run_.holdAt(hold_);
    run_.start();
}

void RateFinder::receive(const Event& event) {
    run_.receive(event);
    if (done() || stopping_ || run_.record().steps() < hold_) {
        return;
    }
    if (shouldGoOn()) {
        hold_ = hold_ < options_.steps ? std::min(hold_ + stride, options_.steps) : hold_ + stride;
        run_.holdAt(hold_);
    } else {
        stopping_ = true;
        run_.stop();
    }
}

bool RateFinder::shouldGoOn() const {
    const Sweep curve = sweep();
    return !hasBlownUp(curve.losses) && (hold_ < options_.steps || suggestPeak(curve).wantsHigherRates);
}

Progress RateFinder::progress() const {
    Progress progress = run_.progress();
    const Step total = hold_ <= options_.steps ? options_.steps : progress.total;
    if (progress.secondsLeft && progress.done < progress.total) {
        *progress.secondsLeft *=
            static_cast<double>(total - progress.done) / static_cast<double>(progress.total - progress.done);
    }
    progress.total = total;
    return progress;
}

Sweep RateFinder::sweep() const {
    Sweep sweep{{}, run_.record().loss};
    for (Step step = 0; step < run_.record().steps(); ++step) {
        sweep.rates.push_back(rates_.at(step));
    }
    return sweep;
}

} // namespace lrlab
