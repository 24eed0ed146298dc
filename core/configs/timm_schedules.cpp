#include "core/configs/timm_schedules.h"

#include "core/configs/trainer_format.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

namespace lrlab {
namespace {

/// The scheduler ticks once an epoch or once an update. Places here are in updates.
class TimmScheduler {
public:
    TimmScheduler(const Section& arguments, double peak, Step epoch)
        : arguments_(arguments), peak_(peak), epoch_(static_cast<double>(epoch)),
          tick_(arguments.flag("sched_on_updates", false) ? 1 : epoch_),
          warmup_(arguments.number("warmup_epochs", 5) * epoch_), start_(arguments.number("warmup_lr", 1e-5)),
          floor_(arguments.number("min_lr", 0)),
          span_(static_cast<double>(arguments.whole("epochs", 300, 1)) * epoch_),
          prefix_(arguments.flag("warmup_prefix", false) ? warmup_ : 0) {}

    TimmSchedule schedule() {
        const std::string type = arguments_.choice("sched", {"cosine", "tanh", "poly", "step", "multistep",
                                                             "constant", "none", "wsd", "rsqrt", "plateau"});
        if (type == "plateau" || (arguments_.has("lr_noise") && type != "none")) {
            throw InputError(type == "plateau" ? "sched" : "lr_noise",
                             cat("the rate then follows ",
                                 type == "plateau" ? "the loss" : "PyTorch's random numbers",
                                 "; import the run's summary.csv in its place"));
        }
        if (type == "cosine" || type == "tanh" || type == "poly") {
            return cycles(type);
        }
        if (type == "wsd" || type == "rsqrt") {
            return stableAndDecay(type == "rsqrt");
        }
        setLength(span_ + prefix_);
        if (type == "none" || type == "constant") {
            return {timeline_, type == "none" ? constantCurve(peak_)
                                              : curveOfShape(shape(RateShape::Fall::None, 0, 0), timeline_)};
        }
        return type == "step" ? everyFewEpochs() : milestones();
    }

private:
    void setLength(double steps) {
        timeline_ = {checkedLength(std::floor(steps / epoch_) * epoch_, "epochs"), static_cast<Step>(epoch_)};
    }

    double cooldown() const { return static_cast<double>(arguments_.whole("cooldown_epochs", 0)) * epoch_; }
    double share(double level) const { return peak_ > 0 ? level / peak_ : 0; }
    std::string clock() const { return prefix_ > 0 ? cat("(t - ", prefix_, ")") : "t"; }

    RateShape shape(RateShape::Fall fall, double from, double to) const {
        return {.fall = fall,
                .peak = peak_,
                .start = start_,
                .end = floor_,
                .warmup = warmup_,
                .fallFrom = from,
                .fallTo = to,
                .every = static_cast<Step>(tick_)};
    }

    /// `top` is the share that the warm-up aims at.
    TimmSchedule withFormula(const std::string& after, const std::string& top = "1") const {
        const std::string rise = cat(share(start_), " + (", top, " - ", share(start_), ") * t / ", warmup_);
        // Until its first step the optimizer has its own rate.
        const Spec formula = formulaCurve(
            warmup_ > 0 ? cat("t < ", warmup_, " ? ", rise, " : ", after) : "t == 0 ? 1 : " + after, peak_);
        return {timeline_, tick_ > 1 ? formula.with("every", Duration::parse("1ep")) : formula};
    }

    /// As a share of the peak, at a place on the cycles' own clock.
    std::string cycleFormula(const std::string& type, const std::string& place) const {
        const double growth = arguments_.number("lr_cycle_mul", 1, Bounds::above(0));
        const Step limit = arguments_.whole("lr_cycle_limit", 1, 1);
        // As timm works them out, so that a cycle starts on the same side of a rounding.
        const std::string ticks = cat("(", place, " / ", tick_, ")");
        const double first = span_ / tick_;
        const std::string cycle = limit == 1 && growth == 1 ? "0"
                                  : growth == 1             ? cat("floor(", ticks, " / ", first, ")")
                                                : cat("floor(log(1 - ", ticks, " / ", first, " * (",
                                                      1 - growth, ")) / log(", growth, "))");
        const std::string part =
            growth == 1 ? cat("(mod(", ticks, ", ", first, ") / ", first, ")")
                        : cat("(max(0, ", ticks, " - (1 - ", growth, " ^ ", cycle, ") / (", 1 - growth,
                              ") * ", first, ") / (", growth, " ^ ", cycle, " * ", first, "))");
        const double bend = arguments_.number("lr_k_decay", 1);
        const std::string bent = bend == 1 ? part : cat(part, " ^ ", bend);
        const std::string left = type == "cosine" ? cat("(1 + cos(pi * ", bent, ")) / 2")
                                 : type == "poly"
                                     ? cat("max(0, 1 - ", bent, ") ^ ", arguments_.number("decay_rate", 0.1))
                                     : cat("(1 - tanh(10 * ", part, " - 7)) / 2");
        const std::string top =
            cycle == "0" ? "1" : cat(arguments_.number("lr_cycle_decay", 0.5), " ^ ", cycle);
        return cat("(", cycle == "0" ? cat(place, " >= ", span_) : cat(cycle, " >= ", limit), " ? ",
                   share(floor_), " : ", share(floor_), " + (", top, " - ", share(floor_), ") * ", left, ")");
    }

    TimmSchedule cycles(const std::string& type) {
        const double growth = arguments_.number("lr_cycle_mul", 1, Bounds::above(0));
        const auto count = static_cast<double>(arguments_.whole("lr_cycle_limit", 1, 1));
        const double ticks = span_ / tick_;
        setLength(tick_ * (growth == 1 ? ticks * count
                                       : std::floor(-ticks * (std::pow(growth, count) - 1) / (1 - growth))) +
                  prefix_ + cooldown());
        if (count == 1 && growth == 1 && type != "tanh" && arguments_.number("lr_k_decay", 1) == 1) {
            RateShape one = shape(type == "poly" ? RateShape::Fall::Power : RateShape::Fall::Cosine, prefix_,
                                  prefix_ + span_);
            one.power = type == "poly" ? arguments_.number("decay_rate", 0.1, Bounds::above(0)) : 1;
            return {timeline_, curveOfShape(one, timeline_)};
        }
        return withFormula(cycleFormula(type, clock()),
                           type == "tanh" && prefix_ == 0 ? cycleFormula(type, cat(warmup_)) : "1");
    }

    TimmSchedule everyFewEpochs() const {
        const double period = arguments_.number("decay_epochs", 90, Bounds::above(0)) * (epoch_ / tick_);
        // Python divides exactly before it rounds down, and so finds only nine of 0.1 in 1.
        const double multiple = std::round(1000 * period);
        const bool fallsShort =
            std::fmod(multiple, period) > period / 2 && std::abs(multiple - 1000 * period) < 1e-6;
        const char* nudge = period == std::floor(period) ? "" : (fallsShort ? " - 1e-12" : " + 1e-12");
        return withFormula(cat(arguments_.number("decay_rate", 0.1), " ^ max(0, floor(", clock(), " / ",
                               tick_, " / ", period, nudge, "))"));
    }

    /// Each takes effect a tick early.
    TimmSchedule milestones() const {
        const double factor = arguments_.number("decay_rate", 0.1);
        Numbers places = arguments_.numbers("decay_milestones", {90, 180, 270});
        if (!std::ranges::is_sorted(places)) {
            throw InputError("decay_milestones", "expected them in rising order");
        }
        const auto placeOf = [&](double step) {
            return Duration::spanning(static_cast<Step>(std::min(std::ceil(step / tick_) * tick_, 1e12)),
                                      tick_ > 1 ? Duration::Unit::Epochs : Duration::Unit::Steps, timeline_);
        };
        Points points = warmup_ > 0
                            ? Points{{Duration::ofSteps(0), start_}, {placeOf(warmup_), peak_, "hold"}}
                            : Points{{Duration::ofSteps(0), peak_, "hold"}};
        if (warmup_ > 0) {
            points[1].value = start_ + (peak_ - start_) * (std::ceil(warmup_ / tick_) * tick_ / warmup_);
            points.insert(points.end(), points[1].value == peak_ ? 0 : 1, {points[1].at, peak_, "hold"});
        }
        for (double level = peak_; const double place : places) {
            level *= factor;
            points.push_back({placeOf(std::max({prefix_ + place * epoch_ - tick_, warmup_, tick_})),
                              roundToDigits(level, 14), "hold"});
        }
        const Spec curve(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
        return {timeline_, tick_ > 1 && warmup_ > 0 ? curve.with("every", Duration::parse("1ep")) : curve};
    }

    TimmSchedule stableAndDecay(bool takesRoot) {
        const double room = (span_ + prefix_ - warmup_) / tick_;
        const double given = arguments_.number("decay_epochs", 0.2, Bounds::above(0));
        const double decay = std::nearbyint(given < 1 ? given * room : given * (epoch_ / tick_));
        if (decay < 1 || decay > room) {
            throw InputError("decay_epochs",
                             "timm refuses a decay that is empty, or longer than what follows the warm-up");
        }
        const double end = span_ + prefix_;
        setLength(end + cooldown());
        const std::string fall =
            arguments_.has("lr_decay_fn")
                ? arguments_.choice("lr_decay_fn", {"linear", "1-sqrt", "cosine", "power", "exp"})
                : (takesRoot ? "linear" : "1-sqrt");
        RateShape whole =
            shape(fall == "linear" ? RateShape::Fall::Linear
                                   : (fall == "cosine" ? RateShape::Fall::Cosine : RateShape::Fall::Sqrt),
                  end - decay * tick_, end);
        if (!takesRoot && fall != "exp") {
            return {timeline_, curveOfShape(whole, timeline_)};
        }
        const double timescale = arguments_.number("lr_stable_timescale", warmup_ / epoch_) * epoch_;
        if (takesRoot && timescale == 0) {
            throw InputError("lr_stable_timescale", "timm needs it where there is no warm-up");
        }
        const std::string stable =
            takesRoot ? cat("max(", share(floor_), ", (1 + (t - ", warmup_, ") / ", timescale, ") ^ (-0.5))")
                      : "1";
        const std::string left =
            fall == "exp"
                ? cat("(0.1 ^ min(1, max(0, t - ", whole.fallFrom, ") / ", decay * tick_, ") - 0.1) / 0.9")
                : formulaOfShape({.fall = whole.fall, .peak = 1, .fallFrom = whole.fallFrom, .fallTo = end});
        return withFormula(cat(share(floor_), " + (", stable, " - ", share(floor_), ") * (", left, ")"));
    }

    const Section& arguments_;
    double peak_;
    double epoch_;
    double tick_;
    double warmup_;
    double start_;
    double floor_;
    double span_;
    /// How much of the warm-up comes before the schedule, and not in place of its start.
    double prefix_;
    Timeline timeline_;
};

} // namespace

TimmSchedule timmSchedule(const Section& arguments, double peak, Step epoch) {
    return TimmScheduler(arguments, peak, epoch).schedule();
}

} // namespace lrlab
