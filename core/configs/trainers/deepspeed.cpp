// A DeepSpeed config's optimizer, scheduler, accumulation and clipping.
#include "core/configs/deepspeed_fit.h"
#include "core/configs/deepspeed_schedules.h"
#include "core/configs/schedule_keys.h"
#include "core/configs/torch_optimizer.h"
#include "core/configs/wish.h"
#include "core/tables/spelling.h"

namespace lrlab {
namespace deepspeed_trainer {

Likeness likeness(const Config& config) {
    static const Strings shared{
        "optimizer", "scheduler", "gradient_clipping", "gradient_accumulation_steps", "fp16", "bf16", "amp"};
    static const Strings own{"zero_optimization", "train_micro_batch_size_per_gpu", "steps_per_print",
                             "wall_clock_breakdown"};
    const Json& values = config.own;
    if (values.contains("learning_rate") || config.syntax > Syntax::Yaml) {
        return Likeness::None;
    }
    bool hasOwn = false;
    bool hasOthers = false;
    for (const auto& entry : values.items()) {
        hasOwn |= std::ranges::count(own, entry.key()) > 0;
        hasOthers |= std::ranges::count(shared, entry.key()) == 0;
    }
    const auto hasKey = [&](const char* section, const char* key) {
        return values.contains(section) && values.at(section).contains(key);
    };
    const auto hasSection = [&](const char* section) {
        return hasKey(section, "type") || hasKey(section, "params");
    };
    const bool isOne = hasOwn ||
                       ((hasSection("scheduler") || hasSection("optimizer")) &&
                        (!hasOthers || values.contains("train_batch_size"))) ||
                       (values.contains("train_batch_size") &&
                        (hasKey("fp16", "enabled") || hasKey("bf16", "enabled") || values.size() == 1));
    return isOne ? Likeness::Sure : Likeness::None;
}

bool isDeepSpeeds(const std::string& path) {
    // These have schedules of other things than the rate.
    static const Strings sections{
        "optimizer.params",     "scheduler",         "curriculum_learning",    "data_efficiency",
        "compression_training", "quantize_training", "progressive_layer_drop", "autotuning",
        "zero_optimization"};
    return std::ranges::count(sections, path) > 0;
}

/// The section without those of its values that are "auto", except a rate, which no default can stand for.
Section withoutAuto(const Section& section, const Strings& keys, Strings& notices) {
    Json kept = section.json();
    for (const std::string& key : keys) {
        if (kept.value(key, Json()) == "auto") {
            kept.erase(key);
            notices.push_back(section.path(key) +
                              ": left out, since \"auto\" is filled in when training starts");
        }
    }
    return {kept, section.path("")};
}

/// Returns the optimizer's default rate.
double readOptimizer(const Section& optimizer, Imported& imported) {
    static const std::map<std::string, double> defaultRates{
        {"adam", 1e-3},  {"adamw", 1e-3}, {"lion", 1e-3},    {"sgd", 1e-3},    {"adagrad", 1e-2},
        {"radam", 1e-3}, {"nadam", 2e-3}, {"rmsprop", 1e-2}, {"adamax", 2e-3}, {"adadelta", 1}};
    const Section params =
        withoutAuto(optimizer.child("params"), {"betas", "eps", "weight_decay"}, imported.notices);
    const std::string type = optimizer.text("type");
    std::string kind = foldedName(type);
    if (!defaultRates.contains(kind)) {
        kind = standInFor(type, optimizer.path("type"), imported.notices);
    }
    // DeepSpeed's Adam decouples its decay unless told not to.
    kind = kind == "adam" && params.flag("adam_w_mode", true) ? "adamw" : kind;
    Json arguments = params.json();
    arguments.erase("adam_w_mode");
    arguments.erase("torch_adam");
    // Unlike PyTorch's AdamW, DeepSpeed's own has no decay by default.
    if (kind == "adamw" && !params.has("weight_decay") && !params.flag("torch_adam", false)) {
        arguments["weight_decay"] = 0;
    }
    setOptimizer(imported, kind, {arguments, params.path("")});
    return defaultRates.contains(kind) ? defaultRates.at(kind) : 1e-3;
}

void screen(const ConfigReading& reading, Strings&) {
    refuseUnknownScheduleKeys(reading.settings.json(), "DeepSpeed", isDeepSpeeds);
}

Imported read(const ConfigReading& reading) {
    Imported imported;
    const Json& values = reading.settings.json();
    const Section config =
        withoutAuto(reading.settings, {"gradient_accumulation_steps", "gradient_clipping"}, imported.notices);
    const Section optimizer = config.child("optimizer");
    const Section scheduler = config.child("scheduler");
    if (scheduler.json().empty() &&
        (optimizer.json().empty() || optimizer.child("params").json().value("lr", Json()) == "auto")) {
        throw InputError(
            "", "this DeepSpeed config has no scheduler and no rate, so it holds no schedule; import the "
                "training arguments that it is used with, such as those of Transformers");
    }
    for (const Section& section : {optimizer, scheduler}) {
        // DeepSpeed ignores other keys, but one in place of `params` is a typo.
        if (!section.has("params")) {
            section.allowOnly({"type", "params", "legacy_fusion"});
        }
        if (!section.json().empty()) {
            section.text("type");
        }
    }
    std::optional<double> defaultRate;
    if (optimizer.has("type")) {
        defaultRate = readOptimizer(optimizer, imported);
    } else {
        imported.project.optimizers = {optimizerOf("adamw")};
        imported.notices.emplace_back(
            "optimizer: not given, since the training code makes it; adamw is assumed");
    }
    const Section params = optimizer.child("params");
    bool usesDefault = false;
    const auto baseRate = [&] {
        usesDefault = !params.has("lr");
        return params.number("lr", defaultRate);
    };
    setDeepSpeedSchedule(imported, scheduler, baseRate, reading.options);
    if (usesDefault) {
        imported.notices.push_back(
            cat(params.path("lr"), ": not given, so it is the default, ", *defaultRate));
    }
    if (!scheduler.has("type")) {
        imported.notices.emplace_back(
            "scheduler: not given, so the rate is constant unless the training code "
            "brings a scheduler");
    }
    const bool clips = values.contains("gradient_clipping");
    if (!clips) {
        imported.notices.emplace_back("gradient_clipping: not given, so it is DeepSpeed 0.20's default, 1");
    }
    if (!values.contains("gradient_accumulation_steps") && config.has("train_batch_size") &&
        config.has("train_micro_batch_size_per_gpu")) {
        imported.notices.emplace_back(
            "gradient_accumulation_steps: left out, since it depends on the device count");
    }
    setStepSettings(imported.project, config.whole("gradient_accumulation_steps", 1, 1),
                    config.number("gradient_clipping", clips ? 0 : 1));
    return imported;
}

Keys keys(const Wish& wish) {
    Keys keys = Keys::object();
    putGiven(keys, "gradient_accumulation_steps", wish.accumulate());
    putGiven(keys, "gradient_clipping", wish.clipNorm());
    const std::string name = wish.optimizerName();
    const Spec* optimizer = wish.optimizer();
    if (!optimizer || !deepSpeedHas(optimizer->with("cautious", std::nullopt))) {
        keys["optimizer.type"] = wish.sets("optimizer.type")
                                     ? valueAt(wish.reading().settings.json(), {"optimizer", "type"})
                                     : "AdamW";
        return keys;
    }
    const OptimizerKind::Traits& traits = optimizerKind(*optimizer).traits;
    const std::string type =
        name == "adamw" || traits.torchClass.empty() ? traits.torchDecoupledClass : traits.torchClass;
    keys["optimizer.type"] = replaceAll(type, "torch.optim.", "");
    for (const char* key : {"betas", "eps", "momentum", "nesterov", "alpha", "rho", "centered", "amsgrad"}) {
        // Another optimizer would refuse them.
        if (!wish.old() || optimizerNameOf(wish.old()->project.optimizers.front()) != name) {
            keys[cat("optimizer.params.", key)] = nullptr;
        }
    }
    for (const Json arguments = torchArgumentsOf(wish); const auto& entry : arguments.items()) {
        keys["optimizer.params." + entry.key()] = entry.value();
    }
    keys["optimizer.params.adam_w_mode"] = name == "adam" ? Json(false) : Json();
    return keys;
}

/// For a design that none of its schedulers comes near as it is.
std::vector<Keys> shapeKeys(const Wish&, const RateShape& shape) {
    using enum RateShape::Fall;
    if (shape.fall > Cosine || shape.hasPlateau() || shape.peak == 0) {
        return {};
    }
    Json params{{"warmup_num_steps", std::max<Step>(2, shape.warmupSteps())}, {"warmup_type", "linear"}};
    params.update(shape.fall == Cosine
                      ? Json{{"warmup_min_ratio", roundToDigits(shape.start / shape.peak, 12)},
                             {"cos_min_ratio", shape.endShare()}}
                      : Json{{"warmup_min_lr", shape.start}, {"warmup_max_lr", shape.peak}});
    if (shape.fall != None) {
        params["total_num_steps"] = std::llround(shape.fallTo);
    }
    const char* type =
        shape.fall == None ? "WarmupLR" : (shape.fall == Linear ? "WarmupDecayLR" : "WarmupCosineLR");
    return {{{"optimizer.params.lr", shape.peak}, {"scheduler", {{"type", type}, {"params", params}}}}};
}

std::vector<Keys> otherKeys(const Wish& wish) {
    const DeepSpeedSchedule schedule = closestDeepSpeedSchedule(wish.design().rate(wish.group()).curve,
                                                                wish.design().groups[wish.group()].lrScale);
    return {{{"optimizer.params.lr", schedule.baseRate}, {"scheduler", schedule.config}}};
}

} // namespace deepspeed_trainer

const TrainerFormat& deepSpeedTrainer() {
    using namespace deepspeed_trainer;
    static const TrainerFormat trainer{
        {.name = "deepspeed", .label = "DeepSpeed"},
        {.source = "a DeepSpeed config",
         .snippet = {.syntax = Syntax::Json},
         .exportTarget = "deepspeed",
         .levels = {{"optimizer.params.lr", 0},
                    {"scheduler.params.warmup_min_lr", 0},
                    {"scheduler.params.warmup_max_lr", 0},
                    {"scheduler.params.cycle_min_lr", 0},
                    {"scheduler.params.cycle_max_lr", 0},
                    {"scheduler.params.lr_range_test_min_lr", 0}},
         .holdsLength = false,
         .resuming =
             "load_checkpoint brings the old values back; the export for DeepSpeed has lines that do not"},
        {.likeness = likeness,
         .screen = screen,
         .read = read,
         .keys = keys,
         .shapeKeys = shapeKeys,
         .otherKeys = otherKeys}};
    return trainer;
}

} // namespace lrlab
