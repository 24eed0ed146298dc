// Transformers' schedules under other names and defaults, and a few of its own.
#include "core/configs/torch_optimizer.h"
#include "core/configs/trainer_arguments.h"
#include "core/curves/curves.h"
#include "core/project/curve_json.h"

namespace lrlab {
namespace axolotl_trainer {

const ArgumentNames names{.owner = "Axolotl",
                          .epochs = "num_epochs",
                          .usualEpochs = 1,
                          .schedule = "lr_scheduler",
                          .usualSchedule = "cosine",
                          .optimizer = "optimizer"};

Likeness likeness(const Config& config) {
    if (config.runs("axolotl") || config.setsAny({"cosine_min_lr_ratio", "sample_packing"}) ||
        (config.sets({"base_model"}) && config.setsAny({"micro_batch_size", "sequence_len", "datasets"}) &&
         !config.sets({"lr_scheduler_type"}) && config.syntax != Syntax::Flags)) {
        return Likeness::Sure;
    }
    return config.sets({"learning_rate"}) && config.syntax <= Syntax::Yaml &&
                   !config.sets({"lr_warmup_steps"})
               ? Likeness::Possible
               : Likeness::None;
}

void screen(const ConfigReading& reading, Strings& notices) {
    for (const char* key : {"jagged_restart_steps", "relora_steps"}) {
        if (reading.settings.has(key)) {
            throw InputError(
                key, "ReLoRA's jagged restarts are not read; import the run's log of rates in its place");
        }
    }
    screenArguments(reading, names,
                    {"lr_quadratic_warmup", "cosine_min_lr_ratio", "cosine_constant_lr_ratio",
                     "lr_div_factor", "embedding_lr", "embedding_lr_scale", "lr_groups", "loraplus_lr_ratio",
                     "loraplus_lr_embedding", "dion_lr"},
                    notices);
}

/// Shares are rounded down, where Transformers rounds up.
Step warmupOf(const ConfigReading& reading, Step steps, Strings& notices) {
    const Section& settings = reading.settings;
    if (settings.number("warmup_steps", 0) > 0 && settings.number("warmup_ratio", 0) > 0) {
        throw InputError("warmup_ratio", "Axolotl refuses it beside warmup_steps; keep one");
    }
    auto total = static_cast<double>(steps);
    if (!settings.has("warmup_steps") && settings.number("max_steps", 0, {}) > 0 &&
        !settings.has("pretraining_dataset")) {
        if (const std::optional<Step> epoch = reading.options.stepsPerEpoch) {
            total =
                std::min(total, std::ceil(settings.number("num_epochs", 1) * static_cast<double>(*epoch)));
        } else {
            notices.emplace_back(
                "the warm-up is a share of max_steps; it is of num_epochs if those are shorter, "
                "which the length of an epoch would tell");
        }
    }
    const double share = settings.has("warmup_ratio")
                             ? settings.number("warmup_ratio", {}, Bounds::between(0, 1)) * total
                             : std::min(0.03 * total, 100.0);
    const Step warmup = settings.whole("warmup_steps", static_cast<Step>(share));
    return warmup == 1 ? 2 : warmup;
}

/// PyTorch's, which also cycles the momentum unless it is told not to.
void readOneCycle(const Section& kwargs, const TransformersRun& run, Project& project) {
    kwargs.allowOnly({"pct_start", "anneal_strategy", "cycle_momentum", "base_momentum", "max_momentum",
                      "div_factor", "final_div_factor", "three_phase"});
    const double rise = static_cast<double>(run.warmup) / static_cast<double>(run.steps);
    project.curves[Channel::Lr] = curveOf({{"kind", "torch_one_cycle"},
                                           {"peak", run.peak},
                                           {"pct_start", kwargs.number("pct_start", rise)},
                                           {"div_factor", kwargs.number("div_factor", 25)},
                                           {"final_div_factor", kwargs.number("final_div_factor", 1e4)},
                                           {"anneal", kwargs.choice("anneal_strategy", {"cos", "linear"})},
                                           {"three_phase", kwargs.flag("three_phase", false)}});
    if (kwargs.flag("cycle_momentum", true)) {
        project.curves[Channel::Momentum] = curveOf({{"kind", "mirror"},
                                                     {"low", kwargs.number("base_momentum", 0.85)},
                                                     {"high", kwargs.number("max_momentum", 0.95)}});
    }
}

/// It counts from 1.
Spec rexCurve(const TransformersRun& run, double floor) {
    const std::string left = cat("(T - t - 1) / (T - ", run.warmup, ")");
    return formulaCurve(cat("t < ", run.warmup, " ? (t + 1) / ", std::max<Step>(1, run.warmup), " : ", floor,
                            " + (1 - ", floor, ") * ", left, " / (0.1 + 0.9 * ", left, ")"),
                        run.peak);
}

Spec cosineCurve(const Section& settings, const TransformersRun& run, double floor) {
    const auto warmup = static_cast<double>(run.warmup);
    const auto steps = static_cast<double>(run.steps);
    RateShape shape{RateShape::Fall::Cosine, run.peak, 0, 0, warmup, warmup, steps};
    if (settings.flag("lr_quadratic_warmup", false)) {
        return formulaCurve(
            cat("t < ", warmup, " ? (t / ", std::max(1.0, warmup), ") ^ 2 : ", formulaOfShape(shape)),
            run.peak);
    }
    shape.end = roundToDigits(floor * run.peak, 15);
    if (const double share = settings.number("cosine_constant_lr_ratio", 0, Bounds::between(0, 1));
        share > 0) {
        shape.fallTo = std::floor(steps * share);
        if (shape.fallTo <= warmup) {
            throw InputError("cosine_constant_lr_ratio", "the cosine would end within its warm-up");
        }
    }
    return curveOfShape(shape, {run.steps});
}

void readGroups(const Section& settings, double peak, Project& project) {
    if (settings.has("loraplus_lr_ratio") || peak == 0) {
        readLoraPlus(settings, project);
        return;
    }
    const double scale = settings.number("embedding_lr_scale", 0);
    const double rate = settings.number("embedding_lr", 0);
    addScaledGroup(project, "embeddings", {"*embed_tokens*", "*lm_head*"},
                   scale > 0 ? scale : (rate > 0 ? rate / peak : 1));
    for (std::size_t i = 0; settings.has("lr_groups") && i < settings.json().at("lr_groups").size(); ++i) {
        const Section group(valueAt(settings.json(), {"lr_groups", cat(i)}), itemPath("lr_groups", i));
        Strings patterns;
        for (const Json& module : valueAt(group.json(), {"modules"})) {
            patterns.push_back(
                cat("*", module.is_string() ? module.get<std::string>() : jsonLine(module), "*"));
        }
        addScaledGroup(project, group.text("name"), patterns, group.number("lr") / peak);
    }
}

Imported read(const ConfigReading& reading) {
    const Section& settings = reading.settings;
    Imported imported;
    Project& project = imported.project;
    TransformersRun run{settings.number("learning_rate"), argumentsLength(reading, names, imported.notices)};
    run.warmupDuration = run.warmup = warmupOf(reading, run.steps, imported.notices);
    if (settings.number("max_steps", 0, {}) <= 0 && !reading.options.steps &&
        settings.number("num_epochs", 1) > 1) {
        imported.notices.emplace_back(
            "Axolotl rounds the whole run's rows and not each epoch's, so it may be a "
            "step an epoch shorter; its log tells the steps");
    }
    project.length = Duration::ofSteps(run.steps);
    readArgumentsOptimizer(settings, names, imported, run.warmup);
    const std::string type = settings.text("lr_scheduler", "cosine");
    const double floor = settings.number("cosine_min_lr_ratio", 0, Bounds::between(0, 1));
    if (type == "one_cycle") {
        readOneCycle(argumentsKwargs(settings), run, project);
    } else if (type == "rex") {
        project.curves[Channel::Lr] = rexCurve(run, floor);
    } else if (type == "cosine" && (floor > 0 || settings.flag("lr_quadratic_warmup", false))) {
        project.curves[Channel::Lr] = cosineCurve(settings, run, floor);
    } else {
        project.curves[Channel::Lr] =
            transformersRate(type, "lr_scheduler", argumentsKwargs(settings), run, imported.notices);
    }
    readGroups(settings, run.peak, project);
    return imported;
}

Keys keys(const Wish& wish) { return argumentsKeys(wish, names); }

Keys groupKeys(const Wish& wish, const Section& written) {
    Keys keys = loraPlusKeys(wish, written);
    const auto rateOf = [&](const std::string& group) {
        return roundToDigits(wish.scaleOf(group) * written.number("learning_rate"), 12);
    };
    if (wish.sets("embedding_lr_scale")) {
        keys["embedding_lr_scale"] = wish.scaleOf("embeddings");
    } else if (wish.sets("embedding_lr") || wish.scaleOf("embeddings") != 1) {
        keys["embedding_lr"] = rateOf("embeddings");
    }
    for (std::size_t i = 0; i < valueAt(written.json(), {"lr_groups"}).size(); ++i) {
        if (const Json& name = valueAt(written.json(), {"lr_groups", cat(i), "name"}); name.is_string()) {
            keys[cat("lr_groups.", i, ".lr")] = rateOf(name.get<std::string>());
        }
    }
    return keys;
}

Keys plainKeys(const Wish& wish, const TransformersSchedule& schedule) {
    Keys keys = scheduleKeys(wish, names, schedule);
    keys["cosine_min_lr_ratio"] = keys["cosine_constant_lr_ratio"] = keys["lr_quadratic_warmup"] = nullptr;
    return keys;
}

std::vector<Keys> shapeKeys(const Wish& wish, const RateShape& shape) {
    std::vector<Keys> all;
    if (shape.fall == RateShape::Fall::Cosine && !shape.hasPlateau() && shape.end > 0) {
        const auto steps = static_cast<double>(wish.steps());
        all.push_back(plainKeys(wish, {"cosine"}));
        all.back()["cosine_min_lr_ratio"] = shape.endShare();
        if (shape.fallTo < steps) {
            all.back()["cosine_constant_lr_ratio"] = roundestThat(shape.fallTo / steps, [&](double share) {
                return std::floor(steps * share) == shape.fallTo;
            });
        }
    }
    for (const TransformersSchedule& schedule : transformersSchedulesLike(shape, wish.steps())) {
        all.push_back(plainKeys(wish, schedule));
    }
    // A share is of the epochs if those are fewer than max_steps, so a count is the sure way.
    for (std::size_t i = 0, ways = all.size(); i < ways; ++i) {
        all.push_back(all[i]);
        all[i].update(warmupKeys(wish, shape.warmupSteps(), [](double steps) { return std::floor(steps); }));
        all.back().update({{"warmup_steps", shape.warmupSteps()}, {"warmup_ratio", nullptr}});
    }
    return all;
}

std::vector<Keys> otherKeys(const Wish& wish) {
    const Spec& rate = wish.design().rate(wish.group()).spec;
    const bool isTorchs = rate.kind().name == "torch_one_cycle";
    if (!isTorchs && rate.kind().name != "one_cycle") {
        return {};
    }
    const double fromPeak = rate.number(isTorchs ? "div_factor" : "start_div");
    Json kwargs{{"pct_start", rate.number(isTorchs ? "pct_start" : "phase_ratio")},
                {"div_factor", fromPeak},
                {"final_div_factor", isTorchs ? rate.number("final_div_factor")
                                              : roundToDigits(rate.number("end_div") / fromPeak, 12)},
                {"anneal_strategy", isTorchs ? rate.text("anneal") : "linear"},
                {"three_phase", !isTorchs || rate.flag("three_phase")}};
    const PlannedCurve* momentum = wish.design().curve(wish.group(), Channel::Momentum);
    kwargs.update(momentum && behaviour(momentum->spec).followsRate
                      ? Json{{"base_momentum", momentum->spec.number("low")},
                             {"max_momentum", momentum->spec.number("high")}}
                      : Json{{"cycle_momentum", false}});
    return {plainKeys(wish, {"one_cycle", kwargs})};
}

} // namespace axolotl_trainer

const TrainerFormat& axolotlTrainer() {
    using namespace axolotl_trainer;
    static const TrainerFormat trainer{
        {.name = "axolotl", .label = "Axolotl", .help = "The keys of an Axolotl config, as YAML."},
        {.source = "an Axolotl config",
         .snippet = {"axolotl", Syntax::Yaml, "schedule.yml"},
         .dash = '-',
         .essentials = names.essentials(),
         .levels = {{"learning_rate", 0},
                    {"lr_scheduler_kwargs.min_lr", 0},
                    {"lr_scheduler_kwargs.lr_end", 0}},
         .floorIsShare = true,
         .resuming = "a checkpoint brings its own peak back, so only the shape and the length can change"},
        {.likeness = likeness,
         .screen = screen,
         .read = read,
         .keys = keys,
         .shapeKeys = shapeKeys,
         .otherKeys = otherKeys,
         .groupKeys = groupKeys}};
    return trainer;
}

} // namespace lrlab
