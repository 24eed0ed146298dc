#include "core/lessons/measures.h"

#include "core/analysis/smoothing.h"
#include "core/analysis/stability.h"
#include "core/store/safetensors.h"

#include <cstring>
#include <numeric>

namespace lrlab {
namespace {

using Needs = Measure::Needs;
using Arguments = const Numbers&;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double none = std::numeric_limits<double>::quiet_NaN();

Step stepOf(double argument) { return static_cast<Step>(std::clamp<double>(argument, 0, limits::runSteps)); }

/// From the first argument's step to the last's, or all of them. A run that diverged stays infinite.
Numbers lossesIn(Evidence& evidence, Arguments steps) {
    const Numbers& all = evidence.loss();
    Numbers losses;
    for (Step step = steps.empty() ? 0 : stepOf(std::ranges::min(steps));
         step <= (steps.empty() ? std::ssize(all) - 1 : stepOf(std::ranges::max(steps))); ++step) {
        // A network has no loss after its last step, so that step's stands for it.
        const double loss = all[std::min(step, std::ssize(all) - 1)];
        losses.push_back(std::isfinite(loss) ? loss : infinity);
    }
    return losses;
}

double lossOf(Evidence& evidence, Arguments steps) {
    return steps.empty() ? lossesIn(evidence, {}).back() : mean(lossesIn(evidence, steps));
}

double stepsTo(Evidence& evidence, Arguments level) {
    const Numbers losses = lossesIn(evidence, {});
    const auto below =
        std::ranges::find_if(losses.rbegin(), losses.rend(), [&](double loss) { return loss >= level[0]; });
    return below == losses.rbegin() ? infinity : static_cast<double>(losses.rend() - below);
}

double risesOf(Evidence& evidence, Arguments steps) {
    const Numbers losses = lossesIn(evidence, steps);
    return std::transform_reduce(losses.begin() + 1, losses.end(), losses.begin(), 0.0, std::plus(),
                                 std::greater());
}

template <std::size_t Axis> double placeOf(Evidence& evidence, Arguments step) {
    const Path& path = evidence.path();
    const Step at = step.empty() ? path.steps() : stepOf(step[0]);
    return at <= path.steps() ? path.points[at][Axis] : none;
}

template <std::size_t Axis> double turnsOf(Evidence& evidence, Arguments steps) {
    const std::vector<Vector2>& points = evidence.path().points;
    double turns = 0;
    for (Step i = 2; i <= std::min(stepOf(steps[0]), evidence.path().steps()); ++i) {
        turns +=
            (points[i][Axis] - points[i - 1][Axis]) * (points[i - 1][Axis] - points[i - 2][Axis]) < 0 ? 1 : 0;
    }
    return turns;
}

template <class Read> double ofStep(Evidence& evidence, Arguments step, const Read& read) {
    return stepOf(step[0]) < evidence.path().steps() ? read(evidence.anatomy(stepOf(step[0]))) : none;
}

/// The mean of what `read` makes of the samples between two steps, or of the nearest to a single step.
template <class Read> double ofSharpness(Evidence& evidence, Arguments steps, const Read& read) {
    if (steps.size() == 1 && !evidence.sharpness().empty()) {
        return read(std::ranges::min(evidence.sharpness(), {}, [&](const event::Sharpness& sample) {
            return std::abs(sample.step - stepOf(steps[0]));
        }));
    }
    Numbers values;
    for (const event::Sharpness& sample : evidence.sharpness()) {
        if (sample.step >= stepOf(steps.front()) && sample.step <= stepOf(steps.back())) {
            values.push_back(read(sample));
        }
    }
    return mean(values);
}

double ceilingOf(Evidence& evidence, Arguments steps) {
    return ofSharpness(evidence, steps, [&](const event::Sharpness& sample) {
        const std::optional<Descent> descent = descentAt(evidence.plan(), sample.step);
        return descent ? descent->ceiling(sample.value) : none;
    });
}

double weightNorm(Evidence& evidence, Arguments) {
    const std::string& file = evidence.run().weights;
    if (file.empty()) {
        return infinity;
    }
    const StoredTensors tensors = parseSafetensors(file).tensors;
    double squares = 0;
    for (const TensorInfo& parameter : evidence.plan().taskInfo.model.parameters) {
        const std::string_view bytes = tensors.at(parameter.name).bytes;
        std::vector<float> values(bytes.size() / sizeof(float));
        std::memcpy(values.data(), bytes.data(), values.size() * sizeof(float));
        for (const double value : values) {
            squares += value * value;
        }
    }
    return std::sqrt(squares);
}

double updateRatio(Evidence& evidence, Arguments group) {
    const std::vector<GroupPlan>& groups = evidence.plan().groups;
    if (group[0] < 1 || group[0] > static_cast<double>(groups.size())) {
        return none;
    }
    const Numbers& ratios =
        evidence.run()
            .series(metric::ofGroup(metric::updateRatio, groups[stepOf(group[0]) - 1].name))
            .values();
    return ratios.empty() ? 0 : mean(ratios);
}

double finalLoss(Evidence& evidence, std::string_view series) {
    const RunResult& run = evidence.run();
    if (!run.score()) {
        return infinity;
    }
    // With no validation rows, the score is the last training loss.
    return run.finalValue(series).value_or(run.has(metric::validationLoss) ? none : *run.score());
}

/// Of the first group: its first sample from that step on, or else its last.
double sampleAt(Evidence& evidence, std::string_view kind, double step) {
    const Series& samples = evidence.run().series(metric::ofGroup(kind, evidence.plan().groups.front().name));
    return samples.empty()
               ? none
               : samples.values()[std::min(samples.countBefore(stepOf(step)), samples.size() - 1)];
}

Sweep trendOf(Evidence& evidence) { return sweepTrend(rankedSweep(evidence.rangeTest().sweeps(), 0.5)); }

double sweepBottom(Evidence& evidence, Arguments) {
    const Sweep trend = trendOf(evidence);
    return trend.rates.empty() ? none
                               : trend.rates[std::ranges::min_element(trend.losses) - trend.losses.begin()];
}

double sweepLoss(Evidence& evidence, Arguments rate) {
    const Sweep trend = trendOf(evidence);
    const auto at = std::ranges::lower_bound(trend.rates, rate[0]);
    return at == trend.rates.end() ? none : trend.losses[at - trend.rates.begin()];
}

} // namespace

const std::vector<Measure>& measures() {
    static const std::vector<Measure> all{
        {"loss", Needs::Nothing, 0, 2, lossOf},
        {"highest", Needs::Nothing, 0, 2,
         [](Evidence& e, Arguments steps) { return std::ranges::max(lossesIn(e, steps)); }},
        {"lowest", Needs::Nothing, 0, 2,
         [](Evidence& e, Arguments steps) { return std::ranges::min(lossesIn(e, steps)); }},
        {"rises", Needs::Nothing, 0, 2, risesOf},
        {"steps_to", Needs::Nothing, 1, 1, stepsTo, false},
        {"rate", Needs::Nothing, 1, 1,
         [](Evidence& e, Arguments step) {
             return e.plan().value(0, Channel::Lr, stepOf(step[0])).value_or(none);
         }},
        {"sharpness", Needs::Nothing, 1, 2,
         [](Evidence& e, Arguments steps) {
             return ofSharpness(e, steps, std::mem_fn(&event::Sharpness::value));
         }},
        {"ceiling", Needs::Nothing, 1, 2, ceilingOf},
        {"x", Needs::Surface, 0, 1, placeOf<0>},
        {"y", Needs::Surface, 0, 1, placeOf<1>},
        {"turns_x", Needs::Surface, 1, 1, turnsOf<0>},
        {"turns_y", Needs::Surface, 1, 1, turnsOf<1>},
        {"radius", Needs::Surface, 1, 1,
         [](Evidence& e, Arguments step) {
             return ofStep(e, step, [](const StepAnatomy& at) { return at.notes ? at.notes->radius : none; });
         }},
        {"val_loss", Needs::Data, 0, 0,
         [](Evidence& e, Arguments) { return finalLoss(e, metric::validationLoss); }},
        {"val_loss_ema", Needs::Data, 0, 0,
         [](Evidence& e, Arguments) { return finalLoss(e, metric::averaged(metric::validationLoss)); }},
        {"chosen_rate", Needs::Data, 1, 1,
         [](Evidence& e, Arguments step) { return sampleAt(e, metric::chosenRate, step[0]); }},
        {"step_size", Needs::Data, 1, 1,
         [](Evidence& e, Arguments step) { return sampleAt(e, metric::stepSize, step[0]); }},
        {"accuracy", Needs::Data, 0, 0,
         [](Evidence& e, Arguments) {
             return e.run().score() ? e.run().finalValue(metric::accuracy).value_or(none) : 0;
         }},
        {"weight_norm", Needs::Data, 0, 0, weightNorm},
        {"update_ratio", Needs::Data, 1, 1, updateRatio, false},
        {"suggestion", Needs::Nothing, 0, 0,
         [](Evidence& e, Arguments) { return e.rangeTest().suggestion().peak.value_or(none); }},
        {"sweep_bottom", Needs::Nothing, 0, 0, sweepBottom},
        {"sweep_loss", Needs::Nothing, 1, 1, sweepLoss, false}};
    return all;
}

} // namespace lrlab
