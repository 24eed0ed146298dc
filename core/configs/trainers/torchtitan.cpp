// Its TOML, and the flags that override that or a config in Python.
#include "core/configs/schedule_keys.h"
#include "core/configs/torch_optimizer.h"
#include "core/configs/wish.h"

namespace lrlab {
namespace torchtitan_trainer {

using Fall = RateShape::Fall;

Likeness likeness(const Config& config) {
    const bool hasOwn = config.sets({"training", "steps"}) || config.sets({"model", "flavor"}) ||
                        config.sets({"lr_scheduler", "min_lr_factor"}) || config.sets({"job", "config_file"});
    if (config.runs("torchtitan") || config.runs("run_train.sh") ||
        (hasOwn && config.syntax >= Syntax::Toml)) {
        return Likeness::Sure;
    }
    return config.syntax >= Syntax::Toml &&
                   (config.sets({"optimizer", "lr"}) || config.sets({"lr_scheduler", "warmup_steps"}))
               ? Likeness::Possible
               : Likeness::None;
}

void screen(const ConfigReading& reading, Strings& notices) {
    static const Strings known{"optimizer.lr",
                               "training.warmup_steps",
                               "lr_scheduler.warmup_steps",
                               "lr_scheduler.total_steps",
                               "lr_scheduler.decay_ratio",
                               "lr_scheduler.decay_type",
                               "lr_scheduler.min_lr_factor",
                               "lr_scheduler.lr_min"};
    if (reading.config.sets({"module"})) {
        notices.emplace_back(
            "from torchtitan 0.3 the optimizer's flags are gone, and from 0.4 all are; put those values in "
            "its Python config");
    }
    const Section scheduler = reading.settings.child("lr_scheduler");
    scheduler.allowOnly(
        {"warmup_steps", "total_steps", "decay_ratio", "decay_type", "min_lr_factor", "lr_min"});
    refuseUnknownScheduleKeys(changed(reading.settings.json(), {{{"lr_scheduler"}, nullptr}}), "torchtitan",
                              [](const std::string& path) { return std::ranges::count(known, path) > 0; });
}

/// Before it had a section for its scheduler.
RateShape firstShapeOf(const Section& training, double peak, double steps) {
    const auto warmup = static_cast<double>(training.whole("warmup_steps"));
    return {Fall::Linear, peak, peak / (warmup + 1), 0, warmup, warmup, std::max(steps, warmup + 1)};
}

RateShape shapeOf(const Section& scheduler, double peak, Step steps) {
    const auto total = static_cast<double>(scheduler.whole("total_steps", steps, 1));
    const double warmup = std::min(total, static_cast<double>(scheduler.whole("warmup_steps", 200)));
    const double decay = std::min(
        total - warmup, std::nearbyint(total * scheduler.number("decay_ratio", 1, Bounds::between(0, 1))));
    if (total < static_cast<double>(steps) && decay > 0) {
        throw InputError(scheduler.path("total_steps"),
                         "it is under training.steps, where some versions hold the last rate and "
                         "others fall on past it, even below 0");
    }
    const std::string type = scheduler.choice("decay_type", {"linear", "sqrt", "cosine"});
    const double floor =
        scheduler.number(scheduler.has("lr_min") ? "lr_min" : "min_lr_factor", 0, Bounds::between(0, 1));
    return {.fall = decay == 0
                        ? Fall::None
                        : (type == "linear" ? Fall::Linear : (type == "sqrt" ? Fall::Sqrt : Fall::Cosine)),
            .peak = peak,
            .end = roundToDigits(floor * peak, 15),
            .warmup = warmup,
            .fallFrom = total - decay,
            .fallTo = total,
            .ramp = RateShape::Ramp::Ahead};
}

Imported read(const ConfigReading& reading) {
    const Section optimizer = reading.settings.child("optimizer");
    const Section training = reading.settings.child("training");
    const Step steps = training.whole("steps", 10'000, 1, limits::scheduleSteps);
    const double peak = optimizer.number("lr", 8e-4);
    Imported imported;
    imported.project.length = Duration::ofSteps(steps);
    imported.project.curves[Channel::Lr] = curveOfShape(
        training.has("warmup_steps") ? firstShapeOf(training, peak, static_cast<double>(steps))
                                     : shapeOf(reading.settings.child("lr_scheduler"), peak, steps),
        {steps});
    const std::string name = optimizer.text("name", "AdamW");
    const std::string kind =
        name == "AdamW" ? "adamw"
                        : (name == "Adam" ? "adam" : standInFor(name, "optimizer.name", imported.notices));
    Json arguments{{"betas", {optimizer.number("beta1", 0.9), optimizer.number("beta2", 0.95)}},
                   {"weight_decay", optimizer.number("weight_decay", 0.1)}};
    if (optimizer.has("eps")) {
        arguments["eps"] = optimizer.number("eps");
    }
    setOptimizer(imported, kind == "adam" ? kind : "adamw", {arguments, "optimizer"});
    setStepSettings(imported.project, 1, training.number("max_norm", 1));
    return imported;
}

Keys keys(const Wish& wish) {
    Keys keys = Keys::object();
    if (const std::string name = wish.optimizerName(); name == "adamw" || name == "adam") {
        keys["optimizer.name"] = name == "adam" ? "Adam" : "AdamW";
        putGiven(keys, "optimizer.beta1", wish.level(Channel::Momentum));
        putGiven(keys, "optimizer.beta2", wish.level(Channel::Beta2));
        putGiven(keys, "optimizer.eps", wish.eps());
    }
    putGiven(keys, "optimizer.weight_decay", wish.level(Channel::WeightDecay));
    keys["training.steps"] = wish.steps();
    // A limit of 0 would not turn clipping off, but every gradient to 0.
    if (wish.clipNorm() > 0.0) {
        keys["training.max_norm"] = *wish.clipNorm();
    }
    return keys;
}

std::vector<Keys> shapeKeys(const Wish& wish, const RateShape& shape) {
    if (wish.sets("training.warmup_steps")) {
        return {{{"optimizer.lr", shape.peak}, {"training.warmup_steps", shape.warmupSteps()}}};
    }
    if (shape.fall > Fall::Sqrt) {
        return {};
    }
    const bool isFlat = shape.fall == Fall::None;
    const auto total = static_cast<double>(wish.steps());
    const double decay = isFlat ? 0 : std::round(total - std::max(shape.warmup, shape.fallFrom));
    // A config in Python may have any value, so flags spell each out.
    const bool spellsOut = !wish.reading().config.unreadBase.empty();
    const double ratio =
        roundestThat(decay / total, [&](double share) { return std::nearbyint(total * share) == decay; });
    std::vector<Keys> all;
    // A curve with no fields has its top a step before the end of such a warm-up.
    for (const Step warmup : {shape.warmupSteps(), shape.warmupSteps() + 1}) {
        if (all.empty() || (shape.ramp != RateShape::Ramp::Ahead && shape.start > 0)) {
            all.push_back(
                {{"optimizer.lr", shape.peak},
                 {"lr_scheduler.warmup_steps", warmup},
                 {"lr_scheduler.decay_type",
                  shape.fall == Fall::Sqrt ? "sqrt" : (shape.fall == Fall::Cosine ? "cosine" : "linear")},
                 {"lr_scheduler.decay_ratio",
                  isFlat || shape.hasPlateau() ? Json(ratio) : (spellsOut ? Json(1.0) : Json())},
                 {wish.sets("lr_scheduler.lr_min") ? "lr_scheduler.lr_min" : "lr_scheduler.min_lr_factor",
                  std::min(1.0, shape.endShare())},
                 {"lr_scheduler.total_steps", nullptr}});
        }
    }
    return all;
}

} // namespace torchtitan_trainer

const TrainerFormat& torchtitanTrainer() {
    using namespace torchtitan_trainer;
    static const TrainerFormat trainer{
        {.name = "torchtitan",
         .label = "torchtitan",
         .help = "The sections of a torchtitan config, as TOML."},
        {.source = "torchtitan's settings",
         .snippet = {"torchtitan", Syntax::Toml, "schedule.toml"},
         .essentials = {"training.steps", "optimizer.lr", "lr_scheduler.warmup_steps",
                        "lr_scheduler.decay_ratio", "lr_scheduler.decay_type", "lr_scheduler.min_lr_factor"},
         .levels = {{"optimizer.lr", 8e-4}},
         .floorIsShare = true,
         .resuming = "a checkpoint gives the step, and the config the rates"},
        {.likeness = likeness, .screen = screen, .read = read, .keys = keys, .shapeKeys = shapeKeys}};
    return trainer;
}

} // namespace lrlab
