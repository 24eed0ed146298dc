// The engine steps its scheduler after each update, from a count of -1, so update t sees the count t - 1.
#include "core/configs/deepspeed_schedules.h"

#include "core/analysis/recognition.h"
#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

#include <cmath>

namespace lrlab {
namespace {

std::string between(double from, double to, const std::string& share) {
    return from == 0 ? cat(to, " * (", share, ")") : cat(from, " + (", to, " - ", from, ") * (", share, ")");
}

struct DeepSpeedSchedules {
    Section params;
    Step steps;
    const std::function<double()>& baseRate;
    Imported& imported;

    void allowOnly(Strings keys) const {
        keys.emplace_back("last_batch_iteration");
        params.allowOnly(keys);
    }

    /// How far the count is ahead of its default.
    Step headStart() const { return params.whole("last_batch_iteration", -1, -1) + 1; }
    std::string clock() const { return headStart() == 0 ? "t" : cat("(t + ", headStart(), ")"); }

    void refuseHeadStart() const {
        if (headStart() > 0) {
            throw InputError(
                params.path("last_batch_iteration"),
                cat(headStart() - 1, " starts in the middle of the schedule; remove it to import the whole"));
        }
    }

    /// With a head start, the scheduler leaves the first update at the optimizer's rate. That is how a config
    /// matches the usual schedules, so they are looked for.
    Spec formulaOf(const std::string& expression, double scale = 1) const {
        if (headStart() == 0) {
            return formulaCurve(expression, scale);
        }
        const Spec formula = formulaCurve(cat("t == 0 ? ", baseRate(), " : ", between(0, scale, expression)));
        const Curve values = buildCurve(formula, {{.steps = steps}});
        CurveSamples samples;
        for (const Step step : values.turns()) {
            samples.push_back({step, values.at(step)});
        }
        const auto usual = recogniseSchedule(samples, steps);
        return usual && !usual->hasRivals ? usual->curve : formula;
    }

    Step warmup() const { return std::max<Step>(2, params.whole("warmup_num_steps", 1000, 1)); }
    bool risesLinearly() const { return params.choice("warmup_type", {"log", "linear"}) == "linear"; }
    Step total() const { return leftOpen(params) ? steps : params.whole("total_num_steps", {}, 1); }
    Step afterWarmup() const { return std::max<Step>(1, total() - warmup()); }

    static bool leftOpen(const Section& params) {
        return params.json().value("total_num_steps", Json()) == "auto";
    }

    std::string rise() const {
        return risesLinearly() ? cat("max(", clock(), " - 1, 0) / ", warmup())
                               : cat("log(max(", clock(), ", 1)) / log(", warmup(), ")");
    }

    Spec warmupThen(const std::string& share, double high) const {
        const double low = params.number("warmup_min_lr", 0);
        const std::string shape = cat(clock(), " <= ", warmup(), " ? ", rise(), " : ", share);
        return low == 0 ? formulaOf(shape, high) : formulaOf(between(low, high, shape));
    }

    Spec warmupAndHold() const {
        allowOnly({"warmup_min_lr", "warmup_max_lr", "warmup_num_steps", "warmup_type"});
        const double high = params.has("warmup_max_lr") ? params.number("warmup_max_lr") : baseRate();
        return risesLinearly() && headStart() == 0
                   ? straightLines({{1, params.number("warmup_min_lr", 0)}, {warmup() + 1, high}})
                   : warmupThen("1", high);
    }

    Spec warmupAndDecay() const {
        allowOnly({"total_num_steps", "warmup_min_lr", "warmup_max_lr", "warmup_num_steps", "warmup_type"});
        if (!params.has("warmup_max_lr")) {
            imported.notices.push_back(
                params.path("warmup_max_lr") +
                ": not given, so it is DeepSpeed's default, 0.001, whatever the optimizer's lr");
        }
        const double low = params.number("warmup_min_lr", 0);
        const double high = params.number("warmup_max_lr", 0.001);
        return risesLinearly() && headStart() == 0 && total() > warmup()
                   ? straightLines({{1, low}, {warmup() + 1, high}, {total() + 1, low}})
                   : warmupThen(cat("max(", total() + 1 - headStart(), " - t, 0) / ", afterWarmup()), high);
    }

    Spec warmupAndCosine() const {
        allowOnly(
            {"total_num_steps", "warmup_min_ratio", "warmup_num_steps", "cos_min_ratio", "warmup_type"});
        const double start = params.number("warmup_min_ratio", 0);
        const std::string wave =
            cat("(1 + cos(pi * min((", clock(), " - ", warmup(), ") / ", afterWarmup(), ", 1))) / 2");
        return formulaOf(cat(start == 0 || headStart() > 0 ? "" : "t == 0 ? 0 : ", clock(), " <= ", warmup(),
                             " ? ", start == 0 ? rise() : between(start, 1, rise()), " : ",
                             between(params.number("cos_min_ratio", 1e-4), 1, wave)),
                         baseRate());
    }

    Spec rangeTest() const {
        allowOnly({"lr_range_test_min_lr", "lr_range_test_step_size", "lr_range_test_step_rate",
                   "lr_range_test_staircase"});
        refuseHeadStart();
        const double start = params.number("lr_range_test_min_lr", 1e-3);
        const Step size = params.whole("lr_range_test_step_size", 2000, 1);
        const bool stairs = params.flag("lr_range_test_staircase", false);
        const double lastInterval = static_cast<double>(steps - 1) / static_cast<double>(size);
        const double end = start * (1 + params.number("lr_range_test_step_rate", 1) *
                                            (stairs ? std::floor(lastInterval) : lastInterval));
        const Spec range = curveOf(
            {{"kind", "range"}, {"start", start}, {"end", roundToDigits(end, 15)}, {"scale", "linear"}});
        return stairs ? range.with("every", Duration::ofSteps(size)) : range;
    }

    /// What `key` multiplies by or divides by once the cycle is over; empty for nothing.
    std::string drift(const char* key, Step cycle) const {
        const double rate = params.number(key, 0, {});
        const double size = params.number("decay_step_size", 0);
        return rate == 0 || size == 0 ? "" : cat("(1 + ", rate, " * (t - ", cycle, ") / ", size, ")");
    }

    void cycleMomentum(const std::string& height, Step cycle) const {
        const OptimizerKind& optimizer = optimizerKind(imported.project.optimizers.front());
        if (!optimizer.fallback(Channel::Beta2) || !optimizer.fallback(Channel::Momentum) ||
            optimizer.name == "rmsprop") {
            imported.notices.push_back(
                cat("DeepSpeed cycles only betas, so ", optimizer.name, " keeps its momentum"));
            return;
        }
        const double low = params.number("cycle_min_mom", 0.8, Bounds::fraction());
        const double high = params.number("cycle_max_mom", 0.9, Bounds::fraction());
        const std::string growth = drift("decay_mom_rate", cycle);
        imported.project.curves[Channel::Momentum] =
            formulaCurve(cat("t == 0 ? ", low, " : t < ", cycle, " ? ", between(high, low, height), " : ",
                             high, growth.empty() ? "" : " * " + growth));
        imported.project.curves[Channel::Beta2] = constantCurve(0.99);
        imported.notices.emplace_back("OneCycle replaces the optimizer's betas: beta2 is 0.99, and the first "
                                      "update has the lowest momentum");
    }

    Spec oneCycle() const {
        allowOnly({"cycle_min_lr", "cycle_max_lr", "decay_lr_rate", "cycle_first_step_size",
                   "cycle_second_step_size", "cycle_first_stair_count", "cycle_second_stair_count",
                   "decay_step_size", "cycle_momentum", "cycle_min_mom", "cycle_max_mom", "decay_mom_rate"});
        refuseHeadStart();
        const double low = params.number("cycle_min_lr");
        const double high = params.number("cycle_max_lr");
        const Step up = params.whole("cycle_first_step_size", 2000, 1);
        const Step down = params.whole("cycle_second_step_size", up);
        const Step upStairs = params.whole("cycle_first_stair_count", 0);
        const Step downStairs = params.whole("cycle_second_stair_count", upStairs);
        const auto slope = [](const std::string& distance, Step length, Step stairs) {
            return stairs == 0 ? cat(distance, " / ", length)
                               : cat("floor(", distance, " * ", stairs, " / ", length, ") / ", stairs);
        };
        const std::string height =
            cat("t <= ", up, " ? ", slope("t", up, upStairs), " : ",
                slope(cat("(", up + down, " - t)"), std::max<Step>(1, down), downStairs));
        if (params.flag("cycle_momentum", true)) {
            cycleMomentum(height, up + down);
        }
        if (upStairs > 0 || downStairs > 0) {
            imported.notices.emplace_back(
                "the stair counts are applied as DeepSpeed 0.20 does; check that the "
                "version that you train with heeds them");
        } else if (down > 0 && steps <= up + down + 1 && low <= high) {
            return curveOf({{"kind", "cyclic"}, {"low", low}, {"high", high}, {"up", up}, {"down", down}});
        }
        const std::string decay = drift("decay_lr_rate", up + down);
        return formulaCurve(cat("t < ", up + down, " ? ", between(low, high, height), " : ", low,
                                decay.empty() ? "" : " / " + decay));
    }
};

Step lengthOf(const Section& params, const ImportOptions& options) {
    if (options.steps) {
        return *options.steps;
    }
    if (DeepSpeedSchedules::leftOpen(params)) {
        throw ImportQuestion(ImportQuestion::Need::Steps, params.path("total_num_steps"),
                             "\"auto\" does not say how many steps the run has");
    }
    if (!params.has("total_num_steps")) {
        throw ImportQuestion(ImportQuestion::Need::Steps, "",
                             "the config does not say how many steps the run has");
    }
    return params.whole("total_num_steps", {}, 1, limits::scheduleSteps);
}

} // namespace

void setDeepSpeedSchedule(Imported& imported, const Section& scheduler,
                          const std::function<double()>& baseRate, const ImportOptions& options) {
    static const std::map<std::string, Spec (DeepSpeedSchedules::*)() const> types{
        {"WarmupLR", &DeepSpeedSchedules::warmupAndHold},
        {"WarmupDecayLR", &DeepSpeedSchedules::warmupAndDecay},
        {"WarmupCosineLR", &DeepSpeedSchedules::warmupAndCosine},
        {"OneCycle", &DeepSpeedSchedules::oneCycle},
        {"LRRangeTest", &DeepSpeedSchedules::rangeTest}};
    Strings names;
    for (const auto& type : types) {
        names.push_back(type.first);
    }
    const Section params = scheduler.child("params");
    const auto rateOver = [&](Step steps, Imported& into) {
        if (!scheduler.has("type")) {
            return constantCurve(baseRate());
        }
        return (DeepSpeedSchedules{params, steps, baseRate, into}.*
                types.at(scheduler.choice("type", names)))();
    };
    // A dry run first, so that nobody is asked for the length of a config that is then refused.
    Imported scratch = imported;
    rateOver(1, scratch);
    const Step steps = lengthOf(params, options);
    imported.project.length = Duration::ofSteps(steps);
    imported.project.curves[Channel::Lr] = rateOver(steps, imported);
}

} // namespace lrlab
