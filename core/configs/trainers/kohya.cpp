// kohya's sd-scripts. The schedules are Transformers', laid out over the steps of all processes and stepped
// once for each.
#include "core/configs/schedule_keys.h"
#include "core/configs/trainers/kohya_optimizer.h"
#include "core/configs/transformers_schedules.h"
#include "core/configs/wish.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

#include <array>

namespace lrlab {
namespace kohya_trainer {

constexpr std::array textEncoderKeys{"text_encoder_lr", "learning_rate_te", "learning_rate_te1",
                                     "learning_rate_te2"};

/// Its sections mean nothing, and a flag comes last.
Section view(const Json& values) {
    Json flat = Json::object();
    for (const auto& entry : values.items()) {
        flat.update(entry.value().is_object() && !isOpen(entry.value()) ? entry.value()
                                                                        : Json{{entry.key(), entry.value()}});
    }
    return {flat, ""};
}

KeyPath home(const Json& values, const std::string& key) {
    for (const std::string& near :
         {key, std::string(key.starts_with("max_train") ? "max_train_epochs" : "lr_scheduler"),
          std::string("learning_rate")}) {
        for (auto entry = values.rbegin(); entry != values.rend(); ++entry) {
            if (entry.key() == near || entry->contains(near)) {
                return entry.key() == near ? KeyPath{key} : KeyPath{entry.key(), key};
            }
        }
    }
    return {key};
}

/// The kohya_ss front end saves its forms under names of its own, and in other units.
bool isSavedForm(const Json& values) {
    return values.contains("lr_warmup") && values.contains("train_batch_size") &&
           values.contains("optimizer") && !values.contains("optimizer_type");
}

Likeness likeness(const Config& config) {
    const Json flat = view(config.values()).json();
    const auto hasAny = [&](const Strings& keys) {
        return std::ranges::any_of(keys, [&](const std::string& key) { return flat.contains(key); });
    };
    if (config.syntax < Syntax::Toml) {
        return isSavedForm(flat) ? Likeness::Sure : Likeness::None;
    }
    if (config.runs("train_network.py") ||
        hasAny({"network_module", "network_dim", "optimizer_type", "max_train_epochs", "unet_lr",
                "save_model_as", "lr_scheduler_num_cycles", "dataset_config"})) {
        return hasAny({"per_device_train_batch_size", "num_train_epochs"}) ? Likeness::None : Likeness::Sure;
    }
    return hasAny({"lr_warmup_steps", "max_train_steps"}) ? Likeness::Possible : Likeness::None;
}

void screen(const ConfigReading& reading, Strings& notices) {
    if (isSavedForm(reading.settings.json())) {
        throw InputError("",
                         "this is a preset of the kohya_ss window, which sd-scripts does not read. Open the "
                         "TOML file that its \"Print training command\" writes");
    }
    static const Strings known{"learning_rate",
                               "unet_lr",
                               "lr_scheduler",
                               "lr_warmup_steps",
                               "lr_decay_steps",
                               "max_train_steps",
                               "max_train_epochs",
                               "lr_scheduler_num_cycles",
                               "lr_scheduler_power",
                               "lr_scheduler_timescale",
                               "lr_scheduler_min_lr_ratio",
                               "lr_scheduler_type",
                               "lr_scheduler_args"};
    // It takes any key and ignores those that it does not know, as it does many that its front ends write.
    for (const std::string& key : scheduleKeysOf(reading.settings.json(), [](const std::string& path) {
             return std::ranges::count(known, path) + std::ranges::count(textEncoderKeys, path) > 0;
         })) {
        notices.push_back(key + ": left out; lrlab knows of no such setting of the schedule in sd-scripts");
    }
    if (const Json& more = valueAt(reading.settings.json(), {"network_args"});
        jsonLine(more).find("lr") != std::string::npos) {
        notices.emplace_back("network_args: its rates for parts of the network are left out");
    }
}

/// A float is a share of the run. So is 100.0 in TOML, and not on the command line.
bool isShare(const Json& value) {
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    return value.is_number_float() || text.ends_with('%') || parseNumber(text).value_or(1) < 1;
}

Step countOf(const Section& settings, const std::string& key, Step total) {
    if (!settings.has(key) || !isShare(settings.json().at(key))) {
        return settings.whole(key, 0);
    }
    const Json& value = settings.json().at(key);
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    const double share = text.ends_with('%')
                             ? Section({{key, text.substr(0, text.size() - 1)}}, "").number(key) / 100
                             : settings.number(key, {}, Bounds::between(0, 1e6));
    return static_cast<Step>(std::min(share * static_cast<double>(total), limits::wholeNumber));
}

/// Such as `1:10,0.1:20,0.01`: each factor holds until its step.
Spec piecewiseCurve(const Section& kwargs, double peak) {
    std::string formula;
    for (const std::string& rule : split(kwargs.text("step_rules"), ",")) {
        const Strings parts = split(rule, ":");
        const Section numbers({{"step_rules", parts}}, "lr_scheduler_args");
        const Numbers given = numbers.numbers("step_rules");
        formula += given.size() == 2 ? cat("t < ", given[1], " ? ", given[0], " : ")
                                     : cat(given.empty() ? 0 : given[0]);
    }
    return formulaCurve(formula, peak);
}

Json kwargsOf(const Section& settings, const std::string& type, const TransformersRun& run) {
    Json kwargs = argumentsOf(settings, "lr_scheduler_args").json();
    const double cycles = settings.number("lr_scheduler_num_cycles", 1);
    if (type == "inverse_sqrt" && settings.has("lr_scheduler_timescale")) {
        kwargs["timescale"] = settings.whole("lr_scheduler_timescale");
    } else if (type == "cosine_with_restarts") {
        kwargs["num_cycles"] = cycles;
    } else if (type == "polynomial") {
        kwargs["power"] = settings.number("lr_scheduler_power", 1);
    } else if (type == "cosine_with_min_lr") {
        kwargs.update(
            {{"num_cycles", cycles / 2}, {"min_lr_rate", settings.number("lr_scheduler_min_lr_ratio")}});
    } else if (type == "warmup_stable_decay") {
        kwargs.update({{"num_cycles", cycles / 2},
                       {"num_decay_steps", countOf(settings, "lr_decay_steps", run.steps)},
                       {"min_lr_ratio", settings.number("lr_scheduler_min_lr_ratio", 0)}});
    }
    return kwargs;
}

/// On the scheduler's clock.
Spec rateOf(const Section& settings, const TransformersRun& run, Strings& notices) {
    const std::string own = settings.text("lr_scheduler_type", "");
    const std::string type = own.empty() ? settings.text("lr_scheduler", "constant") : own;
    if (isScheduleFree(settings)) {
        notices.emplace_back("lr_scheduler: sd-scripts ignores it for a schedule-free optimizer");
        return constantCurve(run.peak);
    }
    if (followsOwnSchedule(settings)) {
        notices.emplace_back("learning_rate: Adafactor ignores it and the schedule, unless optimizer_args "
                             "has relative_step=False");
        return constantCurve(run.peak);
    }
    if ((type == "constant" || !own.empty()) && run.warmup > 0) {
        throw InputError("lr_warmup_steps",
                         cat("sd-scripts refuses a warm-up for the scheduler ", quote(type)));
    }
    const Section kwargs(kwargsOf(settings, type, run), "lr_scheduler_args");
    if (own.ends_with("CosineAnnealingLR")) {
        const double floor = run.peak > 0 ? kwargs.number("eta_min", 0) / run.peak : 0;
        return formulaCurve(
            cat(floor, " + (1 - ", floor, ") * (1 + cos(pi * t / ", kwargs.whole("T_max", {}, 1), ")) / 2"),
            run.peak);
    }
    if (!own.empty()) {
        throw InputError("lr_scheduler_type",
                         cat(quote(own), " is a class of Python, which lrlab never runs; import the "
                                         "run's log of rates in its place"));
    }
    return type == "piecewise_constant" ? piecewiseCurve(kwargs, run.peak)
                                        : transformersRate(type, "lr_scheduler", kwargs, run, notices);
}

/// It is asked for only where it would change the curve.
Step processesOf(const ConfigReading& reading, Strings& notices) {
    const Section& settings = reading.settings;
    const std::string type = settings.text("lr_scheduler", "constant");
    const auto isSet = [&](const char* key) { return countOf(settings, key, 1'000'000) > 0; };
    const bool matters = isSet("lr_warmup_steps") || type == "inverse_sqrt" || type == "piecewise_constant" ||
                         !settings.text("lr_scheduler_type", "").empty() ||
                         (type == "warmup_stable_decay" && isSet("lr_decay_steps"));
    return matters ? reading.processes("each process steps the scheduler, which shortens the warm-up", "1",
                                       notices)
                   : 1;
}

std::string textEncoderKeyIn(const Section& settings) {
    for (const char* key : textEncoderKeys) {
        if (!valueAt(settings.json(), {key}).empty()) {
            return key;
        }
    }
    return "";
}

void readTextEncoder(const Section& settings, double peak, Imported& imported) {
    const std::string key = textEncoderKeyIn(settings);
    const bool isTrained = key.starts_with("learning_rate_te") && key != "learning_rate_te"
                               ? settings.flag("train_text_encoder", false)
                               : !settings.flag("network_train_unet_only", false);
    const double rate = key.empty() ? settings.number("learning_rate", 2e-6) : settings.numbers(key).front();
    if (isTrained && rate != peak && peak > 0) {
        imported.project.groups = {
            {.name = "unet", .match = {"*unet*"}},
            {.name = "text_encoder", .match = {"*"}, .lrScale = roundToDigits(rate / peak, 14)}};
    }
}

Imported read(const ConfigReading& reading) {
    const Section& settings = reading.settings;
    Imported imported;
    Step steps = 0;
    if (!settings.has("max_train_epochs")) {
        steps = settings.whole("max_train_steps", 1600, 1, limits::scheduleSteps);
    } else if (const auto epochs = static_cast<double>(settings.whole("max_train_epochs", {}, 1));
               reading.options.steps) {
        steps = *reading.options.steps;
    } else {
        steps = checkedLength(epochs * static_cast<double>(reading.epoch("max_train_epochs", epochs)),
                              "max_train_epochs");
    }
    const Step pace = processesOf(reading, imported.notices);
    const double base = settings.number("learning_rate", 2e-6);
    const double peak = settings.number("unet_lr", base);
    // A polynomial's end is a share of `learning_rate`, whatever the group's own.
    TransformersRun run{base > 0 ? base : peak, steps * pace,
                        countOf(settings, "lr_warmup_steps", steps * pace)};
    run.warmupDuration = run.warmup;
    const Spec rate = slowedCurve(rateOf(settings, run, imported.notices), steps, pace);
    imported.project.length = Duration::ofSteps(steps);
    imported.project.curves[Channel::Lr] = peak == run.peak ? rate : scaledCurve(rate, run.peak, peak);
    readOptimizer(settings, imported);
    readTextEncoder(settings, peak, imported);
    return imported;
}

Keys keys(const Wish& wish) {
    const std::optional<double> epochs = wish.epochs();
    Keys keys = wish.sets("max_train_epochs") && epochs && plainNumber(*epochs).is_number_integer()
                    ? Keys{{"max_train_epochs", plainNumber(*epochs)}}
                    : Keys{{"max_train_steps", wish.steps()}, {"max_train_epochs", nullptr}};
    putOptimizer(keys, wish);
    putGiven(keys, "max_grad_norm", wish.clipNorm());
    putGiven(keys, "gradient_accumulation_steps", wish.accumulate());
    return keys;
}

Keys groupKeys(const Wish& wish, const Section& written) {
    const std::string own = textEncoderKeyIn(written);
    const double base = written.number("learning_rate", 2e-6);
    const double rate = roundToDigits(wish.scaleOf("text_encoder") * written.number("unet_lr", base), 12);
    if (own.empty()) {
        return rate == roundToDigits(base, 12) ? Keys::object() : Keys{{"text_encoder_lr", rate}};
    }
    const Json& old = written.json().at(own);
    return {{own, old.is_array() ? Json(Numbers(old.size(), rate)) : Json(rate)}};
}

Json countKey(const Wish& wish, const char* key, Step count, Step total) {
    const auto steps = static_cast<double>(total);
    if (!isShare(valueAt(wish.reading().settings.json(), {key})) || wish.oldNumber(key) == 0 || count == 0 ||
        count >= total) {
        return count;
    }
    return roundestThat(static_cast<double>(count) / steps,
                        [&](double share) { return static_cast<Step>(share * steps) == count; });
}

std::vector<Keys> shapeKeys(const Wish& wish, const RateShape& shape) {
    Strings unheard;
    const bool counts = shape.warmup > 0 || shape.hasPlateau();
    const Step pace =
        counts ? wish.reading().processes("each process steps the scheduler, which shortens the warm-up", "1",
                                          unheard)
               : 1;
    const RateShape fast = shape.slowed(1 / static_cast<double>(pace));
    std::vector<Keys> all;
    for (const auto& [type, kwargs] : transformersSchedulesLike(fast, wish.steps() * pace)) {
        Keys keys{
            {"learning_rate", shape.peak},
            {"unet_lr", wish.sets("unet_lr") ? Json(shape.peak) : Json()},
            {"lr_scheduler", type},
            {"lr_warmup_steps", countKey(wish, "lr_warmup_steps", fast.warmupSteps(), wish.steps() * pace)},
            {"lr_scheduler_type", nullptr},
            {"lr_scheduler_args", nullptr},
            {"lr_scheduler_timescale", nullptr}};
        keys["lr_scheduler_num_cycles"] =
            kwargs.value("num_cycles", wish.sets("lr_scheduler_num_cycles") ? Json(1) : Json());
        if (type == "polynomial") {
            keys.update({{"lr_scheduler_power", shape.power},
                         {"lr_scheduler_args", Json::array({"lr_end=" + argumentText(shape.end)})}});
        } else if (type == "cosine_with_min_lr" || type == "warmup_stable_decay") {
            keys["lr_scheduler_min_lr_ratio"] = shape.endShare();
        }
        if (type == "warmup_stable_decay") {
            keys["lr_decay_steps"] = countKey(wish, "lr_decay_steps", fast.fallSteps(), wish.steps() * pace);
            if (kwargs.at("decay_type") != "cosine") {
                keys["lr_scheduler_args"] =
                    Json::array({cat("decay_type=", jsonLine(kwargs.at("decay_type")))});
            }
        }
        all.push_back(keys);
    }
    return all;
}

} // namespace kohya_trainer

const TrainerFormat& kohyaTrainer() {
    using namespace kohya_trainer;
    static const TrainerFormat trainer{
        {.name = "kohya",
         .label = "sd-scripts",
         .help = "The keys of a config for kohya's sd-scripts, as TOML."},
        {.source = "a config of kohya's sd-scripts",
         .snippet = {"kohya", Syntax::Toml, "schedule.toml"},
         .essentials = {"learning_rate", "lr_scheduler", "lr_warmup_steps", "max_train_epochs",
                        "max_train_steps"},
         .levels = {{"learning_rate", 2e-6}, {"unet_lr", 0}},
         .countsProcesses = true,
         .floorIsShare = true,
         .resuming = "a saved state brings its own peak back, so only the shape and the length can change"},
        {.likeness = likeness,
         .screen = screen,
         .read = read,
         .keys = keys,
         .shapeKeys = shapeKeys,
         .groupKeys = groupKeys,
         .view = view,
         .home = home}};
    return trainer;
}

} // namespace lrlab
