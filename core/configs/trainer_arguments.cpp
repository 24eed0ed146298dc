#include "core/configs/trainer_arguments.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/configs/schedule_keys.h"
#include "core/configs/torch_optimizer.h"
#include "core/curves/curves.h"
#include "core/tables/spelling.h"

namespace lrlab {
namespace {

/// A scheduler in the DeepSpeed config takes the place of the arguments' own.
void checkDeepSpeed(const ConfigReading& reading, Strings& notices) {
    const Section& arguments = reading.settings;
    if (!valueAt(arguments.json(), {"deepspeed"}).is_string()) {
        return;
    }
    const std::string name = arguments.text("deepspeed");
    const std::filesystem::path file = fileNamedBy(reading.config, name);
    if (file.empty()) {
        notices.push_back(cat(arguments.path("deepspeed"), ": ", quote(name),
                              " was not found; a scheduler in it would replace the one imported from here"));
    } else if (under(arguments.path("deepspeed"), [&] {
                   return parseJson(decodeText(readFile(file, limits::projectBytes))).contains("scheduler");
               })) {
        throw InputError(arguments.path("deepspeed"),
                         cat("the scheduler in ", quote(name),
                             " takes the place of these arguments' own; import that file, with these "
                             "values for its \"auto\""));
    }
}

/// `optim_args` is a text such as `momentum=0.9, nesterov=True`.
Section extraArguments(const Section& arguments) {
    if (arguments.has("optim_args") && arguments.json().at("optim_args").is_object()) {
        return arguments.child("optim_args");
    }
    Json extras = Json::object();
    for (const std::string& pair : split(arguments.text("optim_args", ""), ",")) {
        const Strings sides = split(pair, "=");
        if (sides.size() != 2) {
            throw InputError(arguments.path("optim_args"), "expected name=value, got " + quote(pair));
        }
        extras[sides[0]] = sides[1];
    }
    return {extras, arguments.path("optim_args")};
}

bool takesExtraArguments(const std::string& kind) {
    return kind == "sgd" || kind == "adagrad" || kind == "rmsprop";
}

/// The keys of `optim_args` that Trainer gives to an optimizer of another package, under lrlab's names.
Strings ownExtraArguments(const std::string& kind) {
    return kind.starts_with("schedule_free") ? Strings{"r", "weight_lr_power"}
                                             : (kind == "ademamix" ? Strings{"alpha", "beta3"} : Strings());
}

/// What Trainer builds Adafactor, AdEMAMix and the schedule-free optimizers with.
Section packageArguments(const Section& arguments, const std::string& kind, Step ownWarmup,
                         Strings& notices) {
    Json own = Json::object();
    if (kind == "adafactor") {
        own["scale_parameter"] = false;
    } else if (kind != "schedule_free_sgd") {
        own["betas"] = {arguments.number("adam_beta1", 0.9, Bounds::fraction()),
                        arguments.number("adam_beta2", 0.999, Bounds::fraction())};
        own.update(arguments.has("adam_epsilon") ? Json{{"eps", arguments.number("adam_epsilon")}}
                                                 : Json::object());
    }
    if (kind.starts_with("schedule_free") && ownWarmup > 0) {
        own["warmup_steps"] = ownWarmup;
        notices.push_back(cat(arguments.path("warmup_steps"),
                              ": Trainer gives it to the scheduler and to the optimizer, so both warm up"));
    }
    const Section extras = extraArguments(arguments);
    const bool warmsAlike =
        extras.has("t_alpha") && extras.has("t_beta3") && extras.whole("t_alpha") == extras.whole("t_beta3");
    for (const auto& [key, value] : extras.json().items()) {
        if (std::ranges::count(ownExtraArguments(kind), key) > 0 || (kind == "ademamix" && key == "eps")) {
            own[key] = value;
        } else if (kind == "ademamix" && (key == "beta1" || key == "beta2")) {
            own["betas"][key == "beta1" ? 0 : 1] = value;
        } else if (kind == "ademamix" && warmsAlike && key.starts_with("t_")) {
            own["t_alpha_beta3"] = value;
        } else {
            notices.push_back(cat(extras.path(key), ": left out for ", kind));
        }
    }
    return {own, extras.path("")};
}

void putOptimizerArguments(Keys& keys, const Wish& wish, const ArgumentNames& names) {
    static const std::map<std::string, std::string> spellings{{"adamw", "adamw_torch"},
                                                              {"adam", "adamw_torch"},
                                                              {"sgd", "sgd"},
                                                              {"adagrad", "adagrad"},
                                                              {"rmsprop", "rmsprop"},
                                                              {"lion", "lion_32bit"},
                                                              {"adafactor", "adafactor"},
                                                              {"ademamix", "ademamix"},
                                                              {"schedule_free_adamw", "schedule_free_adamw"},
                                                              {"schedule_free_sgd", "schedule_free_sgd"}};
    const std::string kind = wish.optimizerName();
    putGiven(keys, "weight_decay", wish.level(Channel::WeightDecay));
    if (spellings.contains(kind)) {
        keys[names.optimizer] = spellings.at(kind);
        keys["optim_args"] = keys["adafactor"] = nullptr;
    }
    if (!ownExtraArguments(kind).empty()) {
        Strings pairs;
        for (const std::string& key : ownExtraArguments(kind)) {
            if (wish.optimizer()->given().contains(key)) {
                pairs.push_back(cat(key, "=", wish.optimizer()->number(key)));
            }
        }
        if (kind == "ademamix" && wish.optimizer()->whole("t_alpha_beta3") > 0) {
            const Step steps = wish.optimizer()->whole("t_alpha_beta3");
            pairs.push_back(cat("t_alpha=", steps, ",t_beta3=", steps));
        }
        keys["optim_args"] = pairs.empty() ? Json() : Json(join(pairs, ","));
    }
    if (kind == "adafactor" || kind == "schedule_free_sgd") {
        return;
    }
    if (takesExtraArguments(kind)) {
        Strings pairs;
        for (const Json arguments = torchArgumentsOf(wish); const auto& entry : arguments.items()) {
            if (entry.key() != "weight_decay" && entry.value() != false) {
                pairs.push_back(
                    cat(entry.key(), "=", entry.value() == true ? "True" : numberText(entry.value(), "")));
            }
        }
        keys["optim_args"] = pairs.empty() ? Json() : Json(join(pairs, ","));
        return;
    }
    // Muon's own are fixed, and these are for the rest.
    const std::size_t group = kind == "muon" ? wish.groupNamed("others") : wish.group();
    if (kind != "muon" || group != wish.group()) {
        const Plan& design = wish.design();
        putGiven(keys, "adam_beta1",
                 kind == "muon" ? design.value(group, Channel::Momentum, 0) : wish.level(Channel::Momentum));
        putGiven(keys, "adam_beta2",
                 kind == "muon" ? design.value(group, Channel::Beta2, 0) : wish.level(Channel::Beta2));
        putGiven(keys, "adam_epsilon", kind == "muon" ? std::nullopt : wish.eps());
    }
}

} // namespace

Strings ArgumentNames::all() const {
    return {"learning_rate", schedule,        "lr_scheduler_kwargs",
            "warmup_steps",  "warmup_ratio",  "max_steps",
            epochs,          optimizer,       "optim_args",
            "weight_decay",  "adam_beta1",    "adam_beta2",
            "adam_epsilon",  "max_grad_norm", "gradient_accumulation_steps"};
}

void screenArguments(const ConfigReading& reading, const ArgumentNames& names, const Strings& others,
                     Strings& notices) {
    const Section& arguments = reading.settings;
    Strings known = names.all();
    known.insert(known.end(), others.begin(), others.end());
    refuseUnknownScheduleKeys(reading.config.values(), names.owner, [&](const std::string& path) {
        return std::ranges::any_of(known,
                                   [&](const std::string& key) { return path == arguments.path(key); });
    });
    for (const auto& [key, usual] :
         {std::pair("learning_rate", "5e-5"), {names.schedule, names.usualSchedule}}) {
        if (!arguments.has(key)) {
            notices.push_back(
                cat(arguments.path(key), ": not given, so it is the default of ", names.owner, ", ", usual));
        }
    }
    checkDeepSpeed(reading, notices);
}

Step argumentsLength(const ConfigReading& reading, const ArgumentNames& names, Strings& notices) {
    const Section& arguments = reading.settings;
    if (arguments.number("max_steps", -1, {}) > 0) {
        return arguments.whole("max_steps", {}, 1, limits::scheduleSteps);
    }
    if (reading.options.steps) {
        return *reading.options.steps;
    }
    const double epochs = arguments.number(names.epochs, names.usualEpochs, Bounds::above(0));
    if (!arguments.has(names.epochs)) {
        if (!reading.options.stepsPerEpoch) {
            throw ImportQuestion(ImportQuestion::Need::Steps, arguments.path("max_steps"),
                                 "the file does not say how many steps the run has");
        }
        notices.push_back(cat(arguments.path(names.epochs), ": not given, so it is the default of ",
                              names.owner, ", ", epochs));
    }
    return checkedLength(std::ceil(epochs * static_cast<double>(reading.epoch(names.epochs, epochs))),
                         arguments.path(names.epochs));
}

TransformersRun argumentsRun(const Section& arguments, Step steps, Strings& notices) {
    const double count = arguments.number("warmup_steps", 0, Bounds::between(0, limits::wholeNumber));
    const double ratio = arguments.number("warmup_ratio", 0, Bounds::between(0, 1));
    if (count > 0 && ratio > 0 && count != ratio) {
        notices.push_back(arguments.path("warmup_ratio") + ": left out, since warmup_steps overrides it");
    }
    const double share = count > 0 ? count : ratio;
    const auto warmup = static_cast<Step>(count >= 1 ? count : std::ceil(static_cast<double>(steps) * share));
    TransformersRun run{arguments.number("learning_rate", 5e-5), steps, warmup, warmup};
    const auto percent = Duration::of(roundToDigits(100 * share, 12), Duration::Unit::Percent);
    if (count < 1 && percent && percent->steps({.steps = steps}, "") == warmup) {
        run.warmupDuration = percent->text();
    }
    return run;
}

/// Transformers also takes these as JSON in a string.
Section argumentsKwargs(const Section& arguments) {
    constexpr const char* key = "lr_scheduler_kwargs";
    if (!arguments.has(key) || !arguments.json().at(key).is_string()) {
        return arguments.child(key);
    }
    Json kwargs;
    try {
        kwargs = parseJson(arguments.text(key));
    } catch (const InputError& error) {
        throw InputError(arguments.path(key), error.problem());
    }
    return {kwargs, arguments.path(key)};
}

void readArgumentsOptimizer(const Section& arguments, const ArgumentNames& names, Imported& imported,
                            std::optional<Step> warmup) {
    const std::string name = arguments.flag("adafactor", false)
                                 ? "adafactor"
                                 : foldedName(arguments.text(names.optimizer, "adamw_torch"));
    const bool isExact = takesExtraArguments(name) || name == "adamw_torch" || name == "adamw_torch_fused" ||
                         name == "adamw_torch_xla" || name == "adamw_torch_npu_fused" ||
                         name == "adafactor" || name == "ademamix" || name == "schedule_free_adamw" ||
                         name == "schedule_free_sgd";
    const std::string kind = isExact && name.starts_with("adamw") ? "adamw"
                             : isExact                            ? name
                                       : standInFor(name, arguments.path(names.optimizer), imported.notices);
    ChannelCurves& curves = imported.project.curves;
    if (takesExtraArguments(kind)) {
        setOptimizer(imported, kind, extraArguments(arguments));
        if (!extraArguments(arguments).json().empty()) {
            imported.notices.push_back(cat(arguments.path("optim_args"), ": Transformers 5 gives these to ",
                                           kind, ", and 4 ignores them"));
        }
    } else if (kind == "adafactor" || !ownExtraArguments(kind).empty()) {
        // Its schedule-free RAdam is given none.
        const Step ownWarmup =
            isExact ? warmup.value_or(static_cast<Step>(arguments.number("warmup_steps", 0))) : 0;
        setOptimizer(imported, kind, packageArguments(arguments, kind, ownWarmup, imported.notices));
    } else {
        Spec optimizer = optimizerOf(kind);
        if (const Field* eps = optimizer.kind().findField("eps"); eps && arguments.has("adam_epsilon")) {
            optimizer = optimizer.with("eps", arguments.number("adam_epsilon", {}, eps->bounds));
        }
        imported.project.optimizers = {optimizer};
        curves[Channel::Momentum] = constantCurve(arguments.number("adam_beta1", 0.9, Bounds::fraction()));
        curves[Channel::Beta2] = constantCurve(arguments.number("adam_beta2", 0.999, Bounds::fraction()));
        if (const Json& extras = valueAt(arguments.json(), {"optim_args"});
            !extras.empty() && extras != Json("")) {
            imported.notices.push_back(cat(arguments.path("optim_args"), ": left out for ", kind));
        }
    }
    curves[Channel::WeightDecay] = constantCurve(arguments.number("weight_decay", 0));
    imported.project.settings = imported.project.settings.with("spare_norms", true);
    setStepSettings(imported.project, arguments.whole("gradient_accumulation_steps", 1, 1),
                    arguments.json().contains("max_grad_norm") ? arguments.number("max_grad_norm", 0, {})
                                                               : 1);
}

void readLoraPlus(const Section& arguments, Project& project) {
    addScaledGroup(project, "lora_B", {"*lora_B*"}, arguments.number("loraplus_lr_ratio", 1));
}

Keys argumentsKeys(const Wish& wish, const ArgumentNames& names) {
    Keys keys = Keys::object();
    if (const std::optional<double> epochs = wish.epochs();
        epochs && wish.sets(names.epochs) && !(wish.oldNumber("max_steps") > 0)) {
        keys[names.epochs] = valueAt(wish.reading().settings.json(), {names.epochs}).is_number_float()
                                 ? Json(*epochs)
                                 : plainNumber(*epochs);
    } else {
        keys["max_steps"] = wish.steps();
    }
    putOptimizerArguments(keys, wish, names);
    putGiven(keys, "max_grad_norm", wish.clipNorm());
    putGiven(keys, "gradient_accumulation_steps", wish.accumulate());
    return keys;
}

Keys warmupKeys(const Wish& wish, Step warmup, double (*stepsOf)(double)) {
    const double old = wish.oldNumber("warmup_steps");
    const bool hasRatio = wish.sets("warmup_ratio") && old == 0;
    const bool staysAShare = old > 0 && old < 1 && warmup < wish.steps();
    if (!hasRatio && !staysAShare) {
        return {{"warmup_steps", warmup}, {"warmup_ratio", nullptr}};
    }
    const auto steps = static_cast<double>(wish.steps());
    const auto count = static_cast<double>(std::min(warmup, wish.steps()));
    return {{hasRatio ? "warmup_ratio" : "warmup_steps",
             roundestThat(count / steps, [&](double share) { return stepsOf(steps * share) == count; })}};
}

Keys scheduleKeys(const Wish& wish, const ArgumentNames& names, const TransformersSchedule& schedule) {
    const bool isText = wish.reading().config.syntax == Syntax::Flags ||
                        valueAt(wish.reading().settings.json(), {"lr_scheduler_kwargs"}).is_string();
    return {{"learning_rate", wish.peak()},
            {names.schedule, schedule.type},
            {"lr_scheduler_kwargs", schedule.kwargs.empty()
                                        ? Json()
                                        : (isText ? Json(jsonLine(schedule.kwargs)) : schedule.kwargs)}};
}

std::vector<Keys> argumentsShapeKeys(const Wish& wish, const RateShape& shape) {
    std::vector<Keys> all;
    for (TransformersSchedule schedule : transformersSchedulesLike(shape, wish.steps())) {
        if (schedule.kwargs.contains("min_lr_rate") &&
            (wish.sets("lr_scheduler_kwargs.min_lr") ||
             roundToDigits(shape.endShare(), 6) != shape.endShare())) {
            schedule.kwargs = {{"min_lr", shape.end}};
        }
        all.push_back(scheduleKeys(wish, {}, schedule));
        all.back().update(
            warmupKeys(wish, shape.warmupSteps(), [](double steps) { return std::ceil(steps); }));
    }
    return all;
}

Keys loraPlusKeys(const Wish& wish, const Section&) {
    return {{"loraplus_lr_ratio", wish.scaleOf("lora_B") == 1 ? Json() : Json(wish.scaleOf("lora_B"))}};
}

} // namespace lrlab
