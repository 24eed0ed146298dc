// The flags of Megatron-LM's pretraining scripts. Its scheduler counts samples.
#include "core/configs/batch_schedule.h"
#include "core/configs/schedule_keys.h"
#include "core/configs/torch_optimizer.h"
#include "core/configs/wish.h"
#include "core/curves/curves.h"
#include "core/formula/expression.h"
#include "core/project/curve_json.h"

#include <regex>

namespace lrlab {
namespace megatron_trainer {

using Fall = RateShape::Fall;

const std::map<std::string, Fall>& styles() {
    static const std::map<std::string, Fall> all{
        {"linear", Fall::Linear},   {"cosine", Fall::Cosine},
        {"constant", Fall::None},   {"inverse-square-root", Fall::InverseSqrt},
        {"minus_sqrt", Fall::Sqrt}, {"exponential", Fall::Halving}};
    return all;
}

Likeness likeness(const Config& config) {
    return config.syntax == Syntax::Flags &&
                   config.setsAny({"train_iters", "train_samples", "lr_decay_style"})
               ? Likeness::Sure
               : Likeness::None;
}

void screen(const ConfigReading& reading, Strings&) {
    static const Strings known{"lr",
                               "min_lr",
                               "train_iters",
                               "train_samples",
                               "lr_decay_style",
                               "lr_decay_iters",
                               "lr_decay_samples",
                               "lr_warmup_fraction",
                               "lr_warmup_iters",
                               "lr_warmup_samples",
                               "lr_warmup_init",
                               "lr_wsd_decay_style",
                               "lr_wsd_decay_iters",
                               "lr_wsd_decay_samples",
                               "decoupled_lr",
                               "decoupled_min_lr"};
    refuseUnknownScheduleKeys(reading.settings.json(), "Megatron-LM", [](const std::string& key) {
        return std::ranges::count(known, key) > 0 || key.starts_with("cuda_graph") || key.starts_with("moe_");
    });
}

BatchSchedule batchesOf(const ConfigReading& reading, Strings& notices) {
    const Section& flags = reading.settings;
    if (flags.has("step_batch_size_schedule")) {
        const Json& given = flags.json().at("step_batch_size_schedule");
        const std::string text =
            given.is_array() ? join(given.get<Strings>(), " ") : flags.text("step_batch_size_schedule");
        return under("step_batch_size_schedule",
                     [&] { return BatchSchedule::inSteps(text, flags.whole("seq_length", 1, 1)); });
    }
    const Step batch =
        flags.has("global_batch_size")
            ? flags.whole("global_batch_size", {}, 1)
            : reading
                  .answer("global_batch_size",
                          "the schedule counts samples, and the batch depends on the number of devices", "",
                          notices)
                  .whole("global_batch_size", {}, 1);
    if (!flags.has("rampup_batch_size") || !flags.has("train_samples") ||
        !reading
             .answer(
                 "ramps_up",
                 "the batch ramps up in megatron-core 0.16 and before, and later versions ignore the flag",
                 "true", notices)
             .flag("ramps_up", true)) {
        return BatchSchedule(batch);
    }
    return under("rampup_batch_size",
                 [&] { return BatchSchedule::rampedUp(flags.numbers("rampup_batch_size"), batch); });
}

/// In iterations the size of a constant batch drops out, and so need not be known.
BatchSchedule clockOf(const ConfigReading& reading, Strings& notices) {
    const Section& flags = reading.settings;
    const bool rootsSamples = flags.text("lr_decay_style", "") == "inverse-square-root" &&
                              flags.number("lr_warmup_iters", 0) + flags.number("lr_warmup_fraction", 0) == 0;
    return flags.has("train_samples") || flags.has("step_batch_size_schedule") || rootsSamples
               ? batchesOf(reading, notices)
               : BatchSchedule(1);
}

/// In samples.
RateShape shapeOf(const Section& flags, const std::string& unit, double size) {
    const auto counted = [&](const std::string& stem, std::optional<Step> usual) {
        return size * static_cast<double>(flags.whole(stem + unit, usual));
    };
    const std::string style =
        flags.choice("lr_decay_style", {"linear", "cosine", "constant", "inverse-square-root", "WSD"});
    RateShape shape{.peak = flags.number("lr"), .fallTo = counted("lr_decay_", flags.whole("train_" + unit))};
    shape.end = flags.number("min_lr", 0, Bounds::between(0, shape.peak));
    shape.start = flags.number("lr_warmup_init", 0, Bounds::between(0, shape.peak));
    shape.warmup = counted("lr_warmup_", 0);
    if (flags.has("lr_warmup_fraction")) {
        if (shape.warmup > 0) {
            throw InputError("lr_warmup_fraction",
                             cat("Megatron-LM refuses it beside lr_warmup_", unit, "; keep one"));
        }
        shape.warmup = flags.number("lr_warmup_fraction") * shape.fallTo;
    }
    if (shape.warmup >= shape.fallTo) {
        throw InputError("lr_warmup_" + unit, "Megatron-LM refuses a warm-up that is as long as the decay");
    }
    shape.fall = styles().at(
        style == "WSD" ? flags.choice("lr_wsd_decay_style", {"exponential", "linear", "cosine", "minus_sqrt"})
                       : style);
    shape.fallFrom = style == "WSD" ? shape.fallTo - counted("lr_wsd_decay_", {}) : shape.warmup;
    shape.fallFrom = shape.fall == Fall::InverseSqrt ? std::max(1.0, shape.warmup) : shape.fallFrom;
    return shape;
}

Spec curveInSamples(const RateShape& shape, const BatchSchedule& batches, Step steps) {
    const RateShape inSteps = shape.slowed(static_cast<double>(batches.fullSize()));
    // The warm-up has its last step to itself, also where a long WSD has begun to fall.
    const bool overlaps = shape.warmup > 0 && shape.fallFrom < shape.warmup && shape.fall != Fall::None;
    const auto formulaOf = [&](const RateShape& one) {
        return cat(overlaps ? cat("t == ", one.warmup, " ? 1 : ") : "", formulaOfShape(one));
    };
    if (batches.isConstant()) {
        return overlaps ? formulaCurve(formulaOf(inSteps), shape.peak) : curveOfShape(inSteps, {steps});
    }
    if (const std::string samples = batches.formula(); !samples.empty()) {
        static const std::regex clock(R"(\bt\b)");
        return formulaCurve(std::regex_replace(formulaOf(shape), clock, samples), shape.peak);
    }
    if (constexpr Step mostListed = 5'000'000; steps > mostListed) {
        throw InputError("", cat("a run whose batch grows may have up to ", counted(mostListed, "step"),
                                 ", and this has ", grouped(steps)));
    }
    const Expression rate = parseFormula(formulaOf(shape), {"t"});
    Numbers values;
    for (Step step = 0; step < steps; ++step) {
        values.push_back(shape.peak * rate.evaluate(std::array{batches.samplesBefore(step)}));
    }
    return Spec(findKind(curveKinds(), "list"), {{"values", std::move(values)}});
}

void readOptimizer(const Section& flags, Imported& imported) {
    const std::string name = flags.text("optimizer", "adam");
    Json arguments{{"weight_decay", flags.number("weight_decay", 0.01)}};
    if (name == "sgd") {
        arguments["momentum"] = flags.number("sgd_momentum", 0.9);
    } else if (name == "lion") {
        arguments["betas"] = {flags.number("lion_beta1", 0.95), flags.number("lion_beta2", 0.98)};
    } else {
        arguments["betas"] = {flags.number("adam_beta1", 0.9), flags.number("adam_beta2", 0.999)};
        arguments.update(flags.has("adam_eps") ? Json{{"eps", flags.number("adam_eps")}} : Json::object());
    }
    setOptimizer(
        imported,
        name == "adam"
            ? "adamw"
            : (name == "sgd" || name == "lion" ? name : standInFor(name, "optimizer", imported.notices)),
        {arguments, ""});
    imported.project.settings = imported.project.settings.with("spare_norms", true);
    setStepSettings(imported.project, 1, flags.number("clip_grad", 1));
}

Imported read(const ConfigReading& reading) {
    const Section& flags = reading.settings;
    const bool inSamples = flags.has("train_samples");
    const std::string unit = inSamples ? "samples" : "iters";
    for (const std::string stem : {"train_", "lr_decay_", "lr_warmup_"}) {
        if (const std::string key = stem + (inSamples ? "iters" : "samples"); flags.number(key, 0) > 0) {
            throw InputError(key,
                             cat("Megatron-LM refuses it beside train_", unit, "; count all in one unit"));
        }
    }
    Imported imported;
    Project& project = imported.project;
    const BatchSchedule batches = clockOf(reading, imported.notices);
    const Step length = flags.whole("train_" + unit, {}, 1);
    const Step steps =
        checkedLength(static_cast<double>(inSamples ? batches.stepsFor(length) : length), "train_" + unit);
    const auto size = static_cast<double>(inSamples ? 1 : batches.fullSize());
    project.length = Duration::ofSteps(steps);
    RateShape shape = shapeOf(flags, unit, size);
    project.curves[Channel::Lr] = curveInSamples(shape, batches, steps);
    if (!batches.isConstant()) {
        imported.notices.emplace_back(
            "the batch grows and the schedule counts samples, so no usual curve has its steps. "
            "Its peak can be changed exactly, and another shape only nearly");
    }
    readOptimizer(flags, imported);
    if (const std::string style = flags.choice("weight_decay_incr_style", {"constant", "linear", "cosine"});
        style != "constant") {
        const RateShape rise{.fall = styles().at(style),
                             .peak = flags.number("start_weight_decay"),
                             .end = flags.number("end_weight_decay"),
                             .fallTo = size * static_cast<double>(length)};
        project.curves[Channel::WeightDecay] = curveInSamples(rise, batches, steps);
    }
    if (flags.has("decoupled_lr")) {
        shape.peak = flags.number("decoupled_lr");
        shape.end = flags.number("decoupled_min_lr", shape.end);
        project.groups = {{.name = "embeddings", .match = {"*embedding*", "*output_layer*"}},
                          {.name = "others", .match = {"*"}}};
        project.groups.front().curves[Channel::Lr] = curveInSamples(shape, batches, steps);
    }
    return imported;
}

/// What a place in steps is called and comes to in the script's own unit.
class Counter {
public:
    explicit Counter(const Wish& wish) {
        if (Strings unheard; wish.sets("train_samples")) {
            batches_ = batchesOf(wish.reading(), unheard);
        }
    }

    std::string key(const char* stem) const { return cat(stem, batches_ ? "samples" : "iters"); }
    Step at(double step) const {
        const Step whole = std::llround(batches_ ? std::floor(step) : step);
        return batches_ ? std::llround(std::lerp(batches_->samplesBefore(whole),
                                                 batches_->samplesBefore(whole + 1),
                                                 step - static_cast<double>(whole)))
                        : whole;
    }

    /// While the batch ramps up, the last sample starts another.
    Step length(Step steps) const {
        const Step count = at(static_cast<double>(steps));
        return batches_ && batches_->stepsFor(count) > steps ? count - 1 : count;
    }

private:
    std::optional<BatchSchedule> batches_;
};

void putDecay(Keys& keys, const Wish& wish) {
    const PlannedCurve& decay = *wish.design().curve(wish.group(), Channel::WeightDecay);
    const std::optional<RateShape> rise = shapeOfCurve(decay.spec, wish.design().timeline);
    if (rise && rise->end > rise->peak && rise->fall != Fall::None) {
        keys.update({{"weight_decay_incr_style", rise->fall == Fall::Cosine ? "cosine" : "linear"},
                     {"start_weight_decay", rise->peak},
                     {"end_weight_decay", rise->end}});
    } else if (wish.level(Channel::WeightDecay)) {
        keys["weight_decay"] = *wish.level(Channel::WeightDecay);
        keys["weight_decay_incr_style"] = keys["start_weight_decay"] = keys["end_weight_decay"] = nullptr;
    }
}

Keys keys(const Wish& wish) {
    const Counter counter(wish);
    Keys keys{{counter.key("train_"), counter.length(wish.steps())}};
    const std::string name = wish.optimizerName();
    if (name == "sgd") {
        keys["optimizer"] = name;
        putGiven(keys, "sgd_momentum", wish.level(Channel::Momentum));
    } else if (const std::string own = name == "lion" ? name : "adam"; name == "adamw" || name == own) {
        keys["optimizer"] = own;
        putGiven(keys, own + "_beta1", wish.level(Channel::Momentum));
        putGiven(keys, own + "_beta2", wish.level(Channel::Beta2));
        putGiven(keys, "adam_eps", wish.eps());
    }
    putDecay(keys, wish);
    putGiven(keys, "clip_grad", wish.clipNorm());
    if (const std::size_t own = wish.groupNamed("embeddings"); own != wish.group()) {
        const std::optional<RateShape> shape =
            shapeOfCurve(wish.design().rate(own).spec, wish.design().timeline);
        keys["decoupled_lr"] = roundToDigits(wish.design().peakRate(own), 14);
        putGiven(keys, "decoupled_min_lr",
                 shape ? std::optional(roundToDigits(shape->end * wish.design().groups[own].lrScale, 14))
                       : std::nullopt);
    } else if (wish.isWhole()) {
        keys["decoupled_lr"] = keys["decoupled_min_lr"] = nullptr;
    }
    return keys;
}

std::vector<Keys> shapeKeys(const Wish& wish, const RateShape& shape) {
    const auto style =
        std::ranges::find(styles(), shape.fall, [](const auto& entry) { return entry.second; });
    if (style == styles().end() || (shape.fall == Fall::InverseSqrt && shape.warmup == 0)) {
        return {};
    }
    const Counter counter(wish);
    const bool isFlat = shape.fall == Fall::None;
    const bool isWsd = shape.fall == Fall::Sqrt || shape.fall == Fall::Halving ||
                       (shape.hasPlateau() && (shape.fall == Fall::Linear || shape.fall == Fall::Cosine));
    const Step warmup = counter.at(shape.warmup);
    const Step decay =
        std::max(warmup + 1, counter.at(isFlat ? static_cast<double>(wish.steps()) : shape.fallTo));
    Keys keys{{"lr", shape.peak},
              {"min_lr", isFlat ? 0 : std::min(shape.end, shape.peak)},
              {"lr_decay_style", isWsd ? "WSD" : style->first},
              {counter.key("lr_decay_"), decay},
              {"lr_warmup_init", std::min(shape.start, shape.peak)}};
    if (wish.sets("lr_warmup_fraction")) {
        keys["lr_warmup_fraction"] =
            roundToDigits(static_cast<double>(warmup) / static_cast<double>(decay), 15);
    }
    if (!wish.sets("lr_warmup_fraction") ||
        roundToDigits(keys["lr_warmup_fraction"], 6) != keys["lr_warmup_fraction"]) {
        keys.update({{"lr_warmup_fraction", nullptr}, {counter.key("lr_warmup_"), warmup}});
    }
    if (isWsd) {
        keys.update({{"lr_wsd_decay_style", style->first},
                     {counter.key("lr_wsd_decay_"),
                      std::max<Step>(1, decay - counter.at(std::max(shape.fallFrom, shape.warmup)))}});
    }
    return {keys};
}

} // namespace megatron_trainer

const TrainerFormat& megatronTrainer() {
    using namespace megatron_trainer;
    static const TrainerFormat trainer{
        {.name = "megatron", .label = "Megatron-LM", .help = "The flags of a Megatron-LM launch script."},
        {.source = "Megatron-LM's flags",
         .snippet = {"megatron", Syntax::Flags, "schedule.sh", "torchrun pretrain_gpt.py"},
         .dash = '-',
         .levels = {{"lr", 0}, {"min_lr", 0}, {"lr_warmup_init", 0}},
         .resuming = "add --override-opt_param-scheduler, or it refuses a checkpoint of another schedule"},
        {.likeness = likeness, .screen = screen, .read = read, .keys = keys, .shapeKeys = shapeKeys}};
    return trainer;
}

} // namespace lrlab
