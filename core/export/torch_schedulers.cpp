#include "core/export/torch_schedulers.h"

#include "core/curves/curves.h"
#include "core/curves/python_curve.h"

#include <cmath>

namespace lrlab {
namespace {

/// CyclicLR's 2^cycle overflows at 1,024, and a shorter run may round its cycles to twice as many.
constexpr Step mostHalvings = 500;

std::optional<TorchScheduler> oneCycle(const Spec& rate, double scale) {
    const double peak = rate.number("peak") * scale;
    const double rise = rate.number("pct_start");
    TorchScheduler made{"OneCycleLR", {}, peak / rate.number("div_factor"), true, {}};
    std::string share = pythonNumber(rise);
    if (const double length = std::round(1 / rise); rise * length == 1) {
        if (rate.flag("three_phase")) {
            return std::nullopt;
        }
        share += cat(" - (1e-13 if total == ", exactDecimal(length), " else 0)");
        made.comment = "OneCycleLR divides by zero when its rise lasts exactly one step.";
    }
    made.arguments = {{"max_lr", pythonNumber(peak)},
                      {"total_steps", "total"},
                      {"pct_start", share},
                      {"anneal_strategy", pythonString(rate.text("anneal"))},
                      {"div_factor", pythonNumber(rate.number("div_factor"))},
                      {"final_div_factor", pythonNumber(rate.number("final_div_factor"))}};
    if (rate.flag("three_phase")) {
        made.arguments.emplace_back("three_phase", "True");
    }
    return made;
}

std::optional<TorchScheduler> cyclic(const Spec& rate, double scale, const Timeline& timeline) {
    const std::string& mode = rate.text("mode");
    const char* down = rate.find("down") ? "down" : "up";
    const Step fall = rate.steps(down, timeline);
    const Step cycles = timeline.steps / (rate.steps("up", timeline) + fall);
    if ((mode == "triangular2" && cycles > mostHalvings) || rate.number("gamma") > 1) {
        return std::nullopt;
    }
    const double low = rate.number("low") * scale;
    TorchScheduler made{"CyclicLR",
                        {{"base_lr", pythonNumber(low)},
                         {"max_lr", pythonNumber(rate.number("high") * scale)},
                         {"step_size_up", pythonSteps(rate, "up", timeline)},
                         {"step_size_down", pythonSteps(rate, down, timeline)},
                         {"mode", pythonString(mode)}},
                        low,
                        true,
                        {}};
    if (mode == "exp_range") {
        made.arguments.emplace_back("gamma",
                                    cat(pythonNumber(rate.number("gamma")), " ** (DESIGN_STEPS / total)"));
    }
    return made;
}

TorchScheduler restarts(const Spec& rate, double scale, const Timeline& timeline) {
    return {"CosineAnnealingWarmRestarts",
            {{"T_0", pythonSteps(rate, "period", timeline)},
             {"T_mult", cat(rate.whole("mult"))},
             {"eta_min", pythonNumber(rate.number("end") * scale)}},
            rate.number("peak") * scale,
            false,
            {}};
}

TorchScheduler steps(const Spec& rate, double scale, const Timeline& timeline) {
    Strings milestones;
    for (const Duration& milestone : rate.durations("milestones")) {
        milestones.push_back(pythonSteps(milestone, timeline));
    }
    return {"MultiStepLR",
            {{"milestones", pythonList("", milestones, 3)}, {"gamma", pythonNumber(rate.number("gamma"))}},
            rate.number("start") * scale,
            false,
            {}};
}

std::optional<TorchScheduler> ofRate(const Spec& rate, double scale, const Timeline& timeline) {
    const std::string& kind = rate.kind().name;
    if (kind == "torch_one_cycle") {
        return oneCycle(rate, scale);
    }
    if (kind == "cyclic") {
        return cyclic(rate, scale, timeline);
    }
    if (kind == "restarts") {
        return restarts(rate, scale, timeline);
    }
    return kind == "step" ? std::optional(steps(rate, scale, timeline)) : std::nullopt;
}

} // namespace

std::optional<TorchScheduler> torchScheduler(const Plan& plan) {
    const auto hasStairs = [&](const Spec& curve) { return stairLength(curve, plan.timeline) > 1; };
    const Spec& rate = plan.rate(0).spec;
    auto made = ofRate(rate, plan.groups.front().lrScale, plan.timeline);
    if (!made || hasStairs(rate)) {
        return std::nullopt;
    }
    const Spec* mirror = nullptr;
    for (const Channel channel : {Channel::Momentum, Channel::Beta2, Channel::WeightDecay}) {
        const PlannedCurve* curve = plan.curve(0, channel);
        if (!curve || isConstant(curve->spec)) {
            continue;
        }
        if (!made->setsMomentum || !behaviour(curve->spec).followsRate || hasStairs(curve->spec)) {
            return std::nullopt;
        }
        mirror = &curve->spec;
    }
    if (mirror) {
        made->arguments.emplace_back("base_momentum", pythonNumber(mirror->number("low")));
        made->arguments.emplace_back("max_momentum", pythonNumber(mirror->number("high")));
    } else if (made->setsMomentum) {
        made->arguments.emplace_back("cycle_momentum", "False");
        made->setsMomentum = false;
    }
    return made;
}

} // namespace lrlab
