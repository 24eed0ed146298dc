#include "core/configs/transformers_schedules.h"

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

#include <cmath>

namespace lrlab {
namespace {

/// Each schedule is one of lrlab's kinds where that is exact, and else a formula for its share of the peak.
struct TransformersSchedules : TransformersRun {
    Section kwargs;
    Strings& notices;

    Spec standard(const char* kind, double end = 0) const {
        if (warmup >= steps) {
            return formulaCurve(cat("t / ", warmup), peak);
        }
        Json json{{"kind", kind}, {"peak", peak}};
        if (warmup > 0) {
            json["warmup"] = warmupDuration;
        }
        return end == 0 ? curveOf(json) : curveOf(json).with("end", end);
    }

    Spec withFields(const Spec& curve, const Spec::Values& fields) const {
        Spec whole = curve;
        for (const auto& [name, value] : warmup < steps ? fields : Spec::Values()) {
            whole = whole.with(name, value);
        }
        return whole;
    }

    Spec formula(const std::string& rise, const std::string& rest) const {
        return formulaCurve(warmup == 0 ? rest : cat("t < ", warmup, " ? ", rise, " : ", rest), peak);
    }

    std::string ramp() const { return cat("t / ", warmup); }

    std::string progress(Step ahead = 0) const {
        const Step from = warmup - ahead;
        return cat(from == 0 ? "t" : cat("(t ", from < 0 ? "+ " : "- ", std::abs(from), ")"), " / ",
                   warmup == 0 ? "T" : cat("(T - ", warmup, ")"));
    }

    double cycles() const { return kwargs.number("num_cycles", 0.5); }

    std::string wave(const std::string& position) const {
        return cat("(1 + cos(", cycles() == 0.5 ? "" : cat(2 * cycles(), " * "), "pi * ", position, ")) / 2");
    }

    static std::string above(double floor, const std::string& shape) {
        return floor == 0 ? shape : cat(floor, " + (1 - ", floor, ") * (", shape, ")");
    }

    /// The lowest rate, as a share of the peak.
    double floorShare() const {
        if (kwargs.has("min_lr") == kwargs.has("min_lr_rate")) {
            throw InputError(kwargs.path("min_lr"), "expected either min_lr or min_lr_rate");
        }
        return kwargs.has("min_lr") ? kwargs.number("min_lr") / peak : kwargs.number("min_lr_rate");
    }

    double levelOf(double share) const { return roundToDigits(share * peak, 15); }

    Spec linear() const {
        kwargs.allowOnly({});
        return standard("linear");
    }

    Spec constant() const {
        if (warmup > 0) {
            notices.emplace_back(
                "the schedule constant has no warm-up, so Transformers ignores the one given");
        }
        return constantCurve(peak);
    }

    Spec constantWithWarmup() const {
        if (warmup == 0) {
            return constantCurve(peak);
        }
        const Json points{{{"at", 0}, {"value", 0}}, {{"at", warmupDuration}, {"value", peak}}};
        return curveOf({{"kind", "points"}, {"points", points}});
    }

    Spec cosineTo(double floor) const {
        return cycles() == 0.5 ? standard("cosine", levelOf(floor))
                               : formula(ramp(), above(floor, wave(progress())));
    }

    Spec cosine() const {
        kwargs.allowOnly({"num_cycles"});
        return cosineTo(0);
    }

    Spec cosineWithFloor() const {
        kwargs.allowOnly({"num_cycles", "min_lr", "min_lr_rate"});
        return cosineTo(floorShare());
    }

    /// This one runs a step ahead of the others.
    Spec earlyCosine() const {
        kwargs.allowOnly({"num_cycles", "min_lr", "min_lr_rate", "warmup_lr_rate"});
        const std::string rise =
            kwargs.has("warmup_lr_rate")
                ? above(kwargs.number("warmup_lr_rate"), cat("t / ", std::max<Step>(1, warmup - 1)))
                : cat("(t + 1) / ", warmup);
        return formula(rise, above(floorShare(), wave(progress(1))));
    }

    Spec restarts() const {
        kwargs.allowOnly({"num_cycles"});
        const double count = kwargs.number("num_cycles", 1);
        if (count == 1) {
            return standard("cosine");
        }
        // Transformers finds a restart in floating point, where it can come a step late.
        const auto total = static_cast<double>(steps);
        bool regular = warmup == 0 && count > 1 && std::floor(count) == count && std::fmod(total, count) == 0;
        for (Step cycle = 1; regular && cycle < static_cast<Step>(count); ++cycle) {
            regular =
                count * (static_cast<double>(cycle) * (total / count) / total) >= static_cast<double>(cycle);
        }
        if (regular) {
            return curveOf({{"kind", "restarts"}, {"peak", peak}, {"period", total / count}});
        }
        const auto rise = static_cast<double>(warmup);
        return warmup < steps
                   ? curveOfShape({RateShape::Fall::Restarts, peak, 0, 0, rise, rise, total, count}, {steps})
                   : standard("cosine");
    }

    Spec polynomial() const {
        kwargs.allowOnly({"lr_end", "power"});
        const double end = kwargs.number("lr_end", 1e-7, {.low = 0, .high = peak, .highExcluded = true});
        return withFields(standard("polynomial", end),
                          {{"power", kwargs.number("power", 1, Bounds::above(0))}});
    }

    Spec inverseRoot() const {
        kwargs.allowOnly({"timescale"});
        const Step timescale = kwargs.whole("timescale", warmup > 0 ? warmup : 10'000, 1);
        return timescale == warmup
                   ? standard("inverse_sqrt")
                   : formula(ramp(), cat("sqrt(", timescale, " / (t - ", warmup, " + ", timescale, "))"));
    }

    Spec warmupStableDecay() const {
        kwargs.allowOnly({"num_decay_steps", "num_stable_steps", "warmup_type", "decay_type", "min_lr_ratio",
                          "num_cycles"});
        const Step decay = kwargs.whole("num_decay_steps");
        const Step decayStart = warmup + kwargs.whole("num_stable_steps", steps - warmup - decay);
        const std::string rise = kwargs.choice("warmup_type", {"linear", "cosine", "1-sqrt"});
        const std::string fall = kwargs.choice("decay_type", {"cosine", "linear", "1-sqrt"});
        const double floor = kwargs.number("min_lr_ratio", 0);
        if (warmup > 0 && floor > 0) {
            notices.push_back(kwargs.path("min_lr_ratio") +
                              ": the warm-up starts from this share, as "
                              "since Transformers 4.49; in 4.46 it starts from 0");
        }
        const bool plainRise = warmup == 0 || (rise == "linear" && floor == 0);
        if (plainRise && decay > 0 && decayStart >= warmup && decayStart + decay == steps &&
            (fall != "cosine" || cycles() == 0.5)) {
            return withFields(standard("wsd", levelOf(floor)), {{"decay", Duration::ofSteps(decay)},
                                                                {"shape", fall == "1-sqrt" ? "sqrt" : fall}});
        }
        if ((warmup == 0 || rise == "linear") && decay > 0 && decayStart >= warmup &&
            (fall != "cosine" || cycles() == 0.5)) {
            using enum RateShape::Fall;
            return curveOfShape({fall == "cosine" ? Cosine : (fall == "linear" ? Linear : Sqrt), peak,
                                 levelOf(floor), levelOf(floor), static_cast<double>(warmup),
                                 static_cast<double>(decayStart), static_cast<double>(decayStart + decay)},
                                {steps});
        }
        const std::string down = cat("(t - ", decayStart, ") / ", std::max<Step>(1, decay));
        const std::map<std::string, std::pair<std::string, std::string>> shapes{
            {"linear", {ramp(), "1 - " + down}},
            {"cosine", {cat("(1 - cos(pi * ", ramp(), ")) / 2"), wave(down)}},
            {"1-sqrt", {cat("1 - sqrt(1 - ", ramp(), ")"), cat("1 - sqrt(", down, ")")}}};
        return formula(above(floor, shapes.at(rise).first),
                       cat("t < ", decayStart, " ? 1 : t < ", decayStart + decay, " ? ",
                           above(floor, shapes.at(fall).second), " : ", floor));
    }
};

} // namespace

Spec transformersRate(const std::string& type, const std::string& path, const Section& kwargs,
                      const TransformersRun& run, Strings& notices) {
    using Entry = std::pair<std::string, Spec (TransformersSchedules::*)() const>;
    static const std::vector<Entry> types{
        {"linear", &TransformersSchedules::linear},
        {"cosine", &TransformersSchedules::cosine},
        {"cosine_with_restarts", &TransformersSchedules::restarts},
        {"cosine_with_min_lr", &TransformersSchedules::cosineWithFloor},
        {"cosine_warmup_with_min_lr", &TransformersSchedules::earlyCosine},
        {"polynomial", &TransformersSchedules::polynomial},
        {"constant", &TransformersSchedules::constant},
        {"constant_with_warmup", &TransformersSchedules::constantWithWarmup},
        {"inverse_sqrt", &TransformersSchedules::inverseRoot},
        {"warmup_stable_decay", &TransformersSchedules::warmupStableDecay},
        {"reduce_lr_on_plateau", nullptr},
        {"greedy", nullptr}};
    Strings names;
    std::ranges::transform(types, std::back_inserter(names), &Entry::first);
    const auto schedule =
        std::ranges::find(types, Section({{path, type}}, "").choice(path, names), &Entry::first)->second;
    if (!schedule) {
        throw InputError(path,
                         type + " follows the loss, not the step; import the run's trainer_state.json, which "
                                "has the rates that it chose");
    }
    return (TransformersSchedules{run, kwargs, notices}.*schedule)();
}

std::vector<TransformersSchedule> transformersSchedulesLike(const RateShape& shape, Step steps) {
    using enum RateShape::Fall;
    if (shape.fall == None || shape.fall == InverseSqrt) {
        const char* flat = shape.warmupSteps() > 0 ? "constant_with_warmup" : "constant";
        return {{shape.fall == None ? flat : "inverse_sqrt"}};
    }
    if (shape.fall == Restarts) {
        return {{"cosine_with_restarts", {{"num_cycles", std::max<Step>(1, std::llround(shape.power))}}}};
    }
    const bool rests = std::llround(shape.fallTo) < steps;
    std::vector<TransformersSchedule> all;
    if (!shape.hasPlateau() && shape.fall == Cosine) {
        all.push_back(shape.end == 0
                          ? TransformersSchedule{"cosine"}
                          : TransformersSchedule{"cosine_with_min_lr", {{"min_lr_rate", shape.endShare()}}});
    } else if (!shape.hasPlateau() && (shape.fall == Linear || shape.fall == Power)) {
        all.push_back(
            shape.end == 0 && shape.power == 1
                ? TransformersSchedule{"linear"}
                : TransformersSchedule{"polynomial", {{"lr_end", shape.end}, {"power", shape.power}}});
    }
    if (shape.fall <= Sqrt && (shape.hasPlateau() || rests || shape.fall == Sqrt)) {
        const Step stable = std::max<Step>(0, std::llround(shape.fallFrom - shape.warmup));
        all.push_back(
            {"warmup_stable_decay",
             {{"num_stable_steps", stable},
              {"num_decay_steps", shape.fallSteps()},
              {"decay_type", shape.fall == Sqrt ? "1-sqrt" : (shape.fall == Cosine ? "cosine" : "linear")}}});
        if (shape.end > 0) {
            all.back().kwargs["min_lr_ratio"] = shape.endShare();
        }
    }
    return all;
}

} // namespace lrlab
