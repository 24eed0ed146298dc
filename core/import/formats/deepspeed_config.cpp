// A DeepSpeed config's optimizer, scheduler, accumulation and clipping.
#include "core/import/deepspeed_schedules.h"
#include "core/import/import_format.h"
#include "core/import/other_files.h"
#include "core/import/schedule_keys.h"
#include "core/import/torch_optimizer.h"

namespace lrlab::importing {
namespace deepspeed_config_format {

bool recognises(const Source& source) {
    static const Strings shared{
        "optimizer", "scheduler", "gradient_clipping", "gradient_accumulation_steps", "fp16", "bf16", "amp"};
    static const Strings own{"zero_optimization", "train_micro_batch_size_per_gpu", "steps_per_print",
                             "wall_clock_breakdown"};
    if (!source.document || !source.document->is_object() || source.has("learning_rate") ||
        !otherTrainerOf(*source.document).empty()) {
        return false;
    }
    bool hasOwn = false;
    bool hasOthers = false;
    for (const auto& entry : source.document->items()) {
        hasOwn |= std::ranges::count(own, entry.key()) > 0;
        hasOthers |= std::ranges::count(shared, entry.key()) == 0;
    }
    const auto hasKey = [&](const char* section, const char* key) {
        return source.has(section) && source.document->at(section).contains(key);
    };
    const auto hasSection = [&](const char* section) {
        return hasKey(section, "type") || hasKey(section, "params");
    };
    return hasOwn ||
           ((hasSection("scheduler") || hasSection("optimizer")) &&
            (!hasOthers || source.has("train_batch_size"))) ||
           (source.has("train_batch_size") &&
            (hasKey("fp16", "enabled") || hasKey("bf16", "enabled") || source.document->size() == 1));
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
        kind = kind.ends_with("sgd") ? "sgd" : "adamw";
        imported.notices.push_back(
            cat(optimizer.path("type"), ": lrlab has no ", quote(type), ", so ", kind, " stands in for it"));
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
    return defaultRates.at(kind);
}

Imported read(const Source& source, const ImportOptions& options) {
    Imported imported{.source = "a DeepSpeed config"};
    const Section config = withoutAuto(
        {*source.document, ""}, {"gradient_accumulation_steps", "gradient_clipping"}, imported.notices);
    const Section optimizer = config.child("optimizer");
    const Section scheduler = config.child("scheduler");
    refuseUnknownScheduleKeys(*source.document, "DeepSpeed", isDeepSpeeds);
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
    setDeepSpeedSchedule(imported, scheduler, baseRate, options);
    if (usesDefault) {
        imported.notices.push_back(
            cat(params.path("lr"), ": not given, so it is the default, ", *defaultRate));
    }
    if (!scheduler.has("type")) {
        imported.notices.emplace_back(
            "scheduler: not given, so the rate is constant unless the training code "
            "brings a scheduler");
    }
    const bool clips = source.has("gradient_clipping");
    if (!clips) {
        imported.notices.emplace_back("gradient_clipping: not given, so it is DeepSpeed 0.20's default, 1");
    }
    if (!source.has("gradient_accumulation_steps") && config.has("train_batch_size") &&
        config.has("train_micro_batch_size_per_gpu")) {
        imported.notices.emplace_back(
            "gradient_accumulation_steps: left out, since it depends on the device count");
    }
    setStepSettings(imported.project, config.whole("gradient_accumulation_steps", 1, 1),
                    config.number("gradient_clipping", clips ? 0 : 1));
    return imported;
}

} // namespace deepspeed_config_format

extern const Format deepSpeedConfig{deepspeed_config_format::recognises, deepspeed_config_format::read,
                                    "deepspeed"};

} // namespace lrlab::importing
