// The arguments of timm's train.py: a run's `args.yaml`, a config for `-c`, or flags.
#include "core/configs/schedule_keys.h"
#include "core/configs/timm_schedules.h"
#include "core/configs/torch_optimizer.h"
#include "core/configs/wish.h"
#include "core/tables/spelling.h"

namespace lrlab {
namespace timm_trainer {

using Fall = RateShape::Fall;

/// DeiT, Swin and others have taken its flags, with other defaults and a rate that scales with the batch.
Likeness likeness(const Config& config) {
    const bool hasOwn = config.setsAny({"sched", "lr_base", "sched_on_updates"}) ||
                        (config.sets({"opt"}) && config.setsAny({"lr", "epochs"}));
    const bool isItsScript =
        config.runs("distributed_train.sh") || config.runs(" train.py") || config.runs("/train.py");
    if (config.syntax == Syntax::Flags ? (hasOwn && isItsScript) || config.runs("distributed_train.sh")
                                       : hasOwn && !config.setsAny({"unscale_lr", "update_freq"})) {
        return Likeness::Sure;
    }
    return hasOwn || (config.syntax == Syntax::Flags && config.sets({"model"}) &&
                      config.setsAny({"lr", "epochs"}))
               ? Likeness::Possible
               : Likeness::None;
}

void screen(const ConfigReading& reading, Strings&) {
    static const Strings known{"sched",
                               "sched_on_updates",
                               "epochs",
                               "lr",
                               "lr_base",
                               "lr_base_size",
                               "lr_base_scale",
                               "min_lr",
                               "warmup_lr",
                               "warmup_epochs",
                               "warmup_prefix",
                               "cooldown_epochs",
                               "decay_epochs",
                               "decay_rate",
                               "decay_milestones",
                               "lr_cycle_mul",
                               "lr_cycle_decay",
                               "lr_cycle_limit",
                               "lr_k_decay",
                               "lr_decay_fn",
                               "lr_stable_timescale",
                               "lr_noise",
                               "lr_noise_pct",
                               "lr_noise_std",
                               "model_ema_warmup"};
    refuseUnknownScheduleKeys(reading.settings.json(), "timm", [](const std::string& key) {
        return std::ranges::count(known, key) > 0 || key == "opt_kwargs" || key == "model_kwargs";
    });
}

/// With the long names of its short flags.
Section view(const Json& values) {
    Json named = values;
    for (const auto& [brief, whole] : {std::pair("b", "batch_size"), {"dr", "decay_rate"}}) {
        if (values.contains(brief)) {
            named[whole] = values.at(brief);
        }
    }
    return {named, ""};
}

KeyPath home(const Json& values, const std::string& key) {
    return {key == "decay_rate" && values.contains("dr") ? "dr" : key};
}

double peakOf(const ConfigReading& reading, Strings& notices) {
    const Section& arguments = reading.settings;
    if (arguments.number("lr", 0) > 0) {
        return arguments.number("lr");
    }
    const std::string name = foldedName(arguments.text("opt", "sgd"));
    const std::string scale = arguments.text("lr_base_scale", "");
    const bool takesRoot =
        scale.empty() ? name.find("ada") != std::string::npos || name.find("lamb") != std::string::npos
                      : scale == "sqrt";
    const double batch = arguments.number("batch_size", 128) * arguments.number("grad_accum_steps", 1) *
                         static_cast<double>(reading.processes(
                             "with no lr, lr_base is scaled by the batch of all processes", "", notices));
    const double ratio = batch / arguments.number("lr_base_size", 256, Bounds::above(0));
    return arguments.number("lr_base", 0.1) * (takesRoot ? std::sqrt(ratio) : ratio);
}

/// A value of `opt` that is one of lrlab's rules, with a flag of that turned on.
struct NamedOptimizer {
    std::string_view name;
    const char* kind;
    const char* flag = nullptr;
};

constexpr std::array<NamedOptimizer, 13> namedOptimizers{{{"adam", "adam"},
                                                          {"adamw", "adamw"},
                                                          {"nadam", "nadam"},
                                                          {"radam", "radam"},
                                                          {"adamax", "adamax"},
                                                          {"adagrad", "adagrad"},
                                                          {"adadelta", "adadelta"},
                                                          {"rmsprop", "rmsprop"},
                                                          {"lion", "lion"},
                                                          {"lamb", "lamb"},
                                                          {"lambc", "lamb", "trust_clip"},
                                                          {"cadamw", "adamw", "cautious"},
                                                          {"clion", "lion", "cautious"}}};

void readOptimizer(const Section& arguments, Imported& imported) {
    const std::string name = foldedName(arguments.text("opt", "sgd"));
    const bool isSgd = name == "sgd" || name == "nesterov" || name == "momentum";
    const auto exact = std::ranges::find(namedOptimizers, name, &NamedOptimizer::name);
    const std::string kind =
        isSgd ? "sgd"
              : (exact != namedOptimizers.end() ? exact->kind : standInFor(name, "opt", imported.notices));
    Json own{{"weight_decay", arguments.number("weight_decay", 2e-5)}};
    if (kind == "sgd" || kind == "rmsprop") {
        own["momentum"] = arguments.number("momentum", 0.9);
        own.update(kind == "sgd" ? Json{{"nesterov", name != "momentum"}} : Json{{"alpha", 0.9}});
    } else if (const Numbers betas = arguments.numbers("opt_betas");
               betas.size() > 1 && !kind.starts_with("adag") && kind != "adadelta" && kind != "adafactor") {
        own["betas"] = {betas[0], betas[1]};
    }
    if (optimizerOf(kind).find("eps") && (arguments.has("opt_eps") || kind == "adagrad")) {
        own["eps"] = arguments.number("opt_eps", 1e-8);
    }
    if (exact != namedOptimizers.end() && exact->flag) {
        own[exact->flag] = true;
    }
    if (kind == "adafactor") {
        // Given a rate, it does not scale that.
        own["scale_parameter"] = false;
    }
    setOptimizer(imported, kind, {own, ""});
    if (arguments.flag("model_ema", false)) {
        imported.project.settings = imported.project.settings.with(
            "ema", arguments.number("model_ema_decay", 0.9998, Bounds::fraction()));
        if (arguments.flag("model_ema_warmup", false)) {
            imported.notices.emplace_back("model_ema_warmup: lrlab's average has one decay from the start");
        }
    }
    imported.project.settings = imported.project.settings.with("spare_norms", true);
    const bool clipsNorm = arguments.text("clip_mode", "norm") == "norm";
    setStepSettings(imported.project, arguments.whole("grad_accum_steps", 1, 1),
                    clipsNorm ? arguments.number("clip_grad", 0) : 0);
    if (!clipsNorm && arguments.has("clip_grad")) {
        imported.notices.emplace_back("clip_grad: left out, since lrlab clips only by the norm");
    }
    if (!valueAt(arguments.json(), {"opt_kwargs"}).empty()) {
        imported.notices.emplace_back("opt_kwargs: left out");
    }
}

Imported read(const ConfigReading& reading) {
    const Section& arguments = reading.settings;
    Imported imported;
    // A dry run first, so that nobody is asked about a config that is then refused.
    timmSchedule(arguments, 1, reading.options.stepsPerEpoch.value_or(1000));
    const Step epoch = reading.epoch("epochs", arguments.number("epochs", 300));
    const auto [timeline, rate] = timmSchedule(arguments, peakOf(reading, imported.notices), epoch);
    imported.project.length = Duration::ofSteps(timeline.steps);
    imported.project.curves[Channel::Lr] = rate;
    readOptimizer(arguments, imported);
    const Step first = arguments.whole("start_epoch", 0);
    if (first >= timeline.steps / epoch) {
        throw InputError("start_epoch", cat("a run of ", counted(timeline.steps / epoch, "epoch"),
                                            " would be over before it began"));
    }
    if (first > 0) {
        imported.notices.push_back(
            cat("start_epoch: this is the whole schedule, and the run takes it up at epoch ", first));
    }
    if (arguments.has("layer_decay")) {
        imported.notices.emplace_back(
            "layer_decay: this is the head's rate, and each block below gets that share of the next one's");
    }
    return imported;
}

/// train.py takes whole epochs.
Step epochsOf(const Wish& wish, double steps) {
    return std::llround(steps / static_cast<double>(*wish.reading().options.stepsPerEpoch));
}

/// Empty when the design names no optimizer, or one that timm lacks.
std::string optNameOf(const Wish& wish) {
    const std::string kind = wish.optimizerName();
    std::string name = kind == "sgd" ? (wish.optimizer()->flag("nesterov") ? "sgd" : "momentum") : "";
    for (const NamedOptimizer& one : namedOptimizers) {
        name = kind == one.kind && (!one.flag || wish.optimizer()->flag(one.flag)) ? one.name : name;
    }
    return name;
}

Keys keys(const Wish& wish) {
    // For a schedule that stays as it is; any other says its own.
    const Step others = wish.old() ? epochsOf(wish, static_cast<double>(wish.old()->timeline.steps)) -
                                         std::llround(wish.oldNumber("epochs"))
                                   : 0;
    Keys keys{{"epochs", std::max<Step>(1, epochsOf(wish, static_cast<double>(wish.steps())) -
                                               (wish.sets("epochs") ? others : 0))}};
    if (const Spec& settings = wish.design().project.settings; settings.find("ema")) {
        keys.update({{"model_ema", true}, {"model_ema_decay", settings.number("ema")}});
    } else if (wish.isWhole()) {
        keys["model_ema"] = nullptr;
    }
    if (const std::string name = optNameOf(wish); !name.empty()) {
        keys["opt"] = name;
        const Json arguments = torchArgumentsOf(wish);
        for (const auto& [own, torchs] :
             {std::pair("momentum", "momentum"), {"opt_betas", "betas"}, {"opt_eps", "eps"}}) {
            if (arguments.contains(torchs)) {
                keys[own] = arguments.at(torchs);
            }
        }
    }
    putGiven(keys, "weight_decay", wish.level(Channel::WeightDecay));
    putGiven(keys, "grad_accum_steps", wish.accumulate());
    if (const std::optional<double> norm = wish.clipNorm()) {
        keys["clip_grad"] = *norm > 0 ? Json(*norm) : Json();
        keys["clip_mode"] = nullptr;
    }
    return keys;
}

/// Once an epoch and once an update, each with the warm-up before the schedule and in place of its start.
std::vector<Keys> waysOf(const Wish& wish, const RateShape& shape,
                         const std::function<Keys(Step prefix, bool onUpdates)>& own) {
    const Step total = std::max<Step>(1, epochsOf(wish, static_cast<double>(wish.steps())));
    const Step warmup =
        std::min(total - 1, std::max<Step>(shape.warmup > 0 ? 1 : 0, epochsOf(wish, shape.warmup)));
    std::vector<Keys> all;
    for (const bool onUpdates : {false, true}) {
        for (const bool hasPrefix : {false, true}) {
            Keys keys{
                {"lr", shape.peak},           {"warmup_lr", shape.start},      {"warmup_epochs", warmup},
                {"warmup_prefix", hasPrefix}, {"sched_on_updates", onUpdates}, {"lr_noise", nullptr}};
            keys.update(own(hasPrefix ? warmup : 0, onUpdates));
            const Step cooldown = keys.value("cooldown_epochs", Step{0});
            keys["epochs"] = std::max<Step>(1, total - cooldown - (hasPrefix ? warmup : 0));
            all.push_back(std::move(keys));
        }
    }
    return all;
}

std::vector<Keys> shapeKeys(const Wish& wish, const RateShape& shape) {
    if (shape.fall > Fall::Power || shape.fall == Fall::Halving ||
        (shape.fall == Fall::Power && shape.hasPlateau())) {
        return {};
    }
    return waysOf(wish, shape, [&](Step, bool) {
        if (shape.fall == Fall::None) {
            // The same as `constant`, which older versions lack.
            return Keys{{"sched", "step"},
                        {"decay_rate", 1.0},
                        {"decay_epochs", wish.oldNumber("decay_epochs") > 0
                                             ? plainNumber(wish.oldNumber("decay_epochs"))
                                             : Json(1)}};
        }
        Keys keys{{"sched", shape.fall == Fall::Cosine ? "cosine" : "poly"},
                  {"min_lr", shape.end},
                  {"cooldown_epochs", epochsOf(wish, static_cast<double>(wish.steps()) - shape.fallTo)}};
        if (shape.hasPlateau() || shape.fall == Fall::Sqrt) {
            const double epochs = static_cast<double>(shape.fallSteps()) /
                                  static_cast<double>(*wish.reading().options.stepsPerEpoch);
            keys.update(
                {{"sched", "wsd"},
                 {"decay_epochs", plainNumber(std::max(1.0, roundToDigits(epochs, 10)))},
                 {"lr_decay_fn",
                  shape.fall == Fall::Sqrt ? "1-sqrt" : (shape.fall == Fall::Cosine ? "cosine" : "linear")}});
            return keys;
        }
        keys.update(shape.fall == Fall::Cosine ? Keys::object() : Keys{{"decay_rate", shape.power}});
        for (const char* key : {"lr_cycle_limit", "lr_cycle_mul", "lr_k_decay"}) {
            keys[key] = wish.sets(key) ? Json(1) : Json();
        }
        return keys;
    });
}

/// For a rate that drops now and then by a factor.
std::vector<Keys> otherKeys(const Wish& wish) {
    const Curve& rate = wish.design().rate(wish.group()).curve;
    const Step top = rate.highestStep();
    Numbers drops;
    for (const Step turn : rate.turns()) {
        if (turn > top && rate.at(turn) < rate.at(turn - 1)) {
            drops.push_back(static_cast<double>(turn));
        }
    }
    if (drops.empty() || drops.size() > 20 || rate.at(static_cast<Step>(drops[0]) - 1) != rate.peak()) {
        return {};
    }
    const double factor =
        std::pow(rate.at(wish.steps()) / rate.peak(), 1 / static_cast<double>(drops.size()));
    const RateShape rise{.peak = wish.peak(),
                         .start = top > 0 ? *wish.design().value(wish.group(), Channel::Lr, 0) : 0,
                         .warmup = static_cast<double>(top)};
    return waysOf(wish, rise, [&](Step prefix, bool onUpdates) {
        std::vector<Step> milestones;
        for (const double drop : drops) {
            milestones.push_back(epochsOf(wish, drop) - prefix + (onUpdates ? 0 : 1));
        }
        return Keys{{"sched", "multistep"},
                    {"decay_milestones", milestones},
                    {"decay_rate", roundToDigits(factor, 10)}};
    });
}

} // namespace timm_trainer

const TrainerFormat& timmTrainer() {
    using namespace timm_trainer;
    static const TrainerFormat trainer{
        {.name = "timm", .label = "timm", .help = "The flags of timm's train.py."},
        {.source = "timm's arguments",
         .snippet = {"timm", Syntax::Flags, "schedule.sh", "python train.py"},
         .dash = '-',
         .essentials = {"sched", "epochs", "lr", "warmup_epochs", "min_lr"},
         .levels = {{"lr", 0}, {"lr_base", 0.1}, {"min_lr", 0}, {"warmup_lr", 1e-5}},
         .countsEpochs = true,
         .resuming = "a checkpoint brings its own peak back, unless you add --no-resume-opt"},
        {.likeness = likeness,
         .screen = screen,
         .read = read,
         .keys = keys,
         .shapeKeys = shapeKeys,
         .otherKeys = otherKeys,
         .view = view,
         .home = home}};
    return trainer;
}

} // namespace lrlab
