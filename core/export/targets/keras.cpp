#include "core/curves/curves.h"
#include "core/export/phases.h"
#include "core/export/python_file.h"
#include "core/export/simplifying.h"
#include "core/export/template.h"
#include "core/project/combinations.h"

namespace lrlab {
namespace keras_target {

using enum SegmentShape;

/// Keras' class for an optimizer, and its names for the channels and options that it has.
struct KerasOptimizer {
    std::string className;
    Keywords names;
    /// It adds epsilon elsewhere than PyTorch does.
    bool movesEpsilon = false;
    /// Its condition in `keras_rules`, for a class that the export writes out.
    std::string ownRule;
};

const KerasOptimizer* findOptimizer(const std::string& kind) {
    static const Keywords adam{
        {"momentum", "beta_1"}, {"beta2", "beta_2"}, {"eps", "epsilon"}, {"amsgrad", "amsgrad"}};
    static const std::map<std::string, KerasOptimizer> all{
        {"sgd", {"SGD", {{"momentum", "momentum"}, {"nesterov", "nesterov"}}}},
        {"adam", {"Adam", adam, true}},
        {"adamw", {"AdamW", adam, true}},
        {"adamax", {"Adamax", adam, true}},
        {"nadam", {"Nadam", adam}},
        {"lion", {"Lion", adam}},
        {"schedule_free_adamw", {.className = "ScheduleFree", .ownRule = "schedule_free"}},
        {"schedule_free_sgd", {.className = "ScheduleFree", .ownRule = "schedule_free"}},
        {"prodigy", {.className = "Prodigy", .ownRule = "prodigy"}},
        {"adafactor", {.className = "Adafactor", .ownRule = "adafactor"}},
        {"ademamix", {.className = "AdEMAMix", .ownRule = "ademamix"}},
        {"lamb", {.className = "Lamb", .ownRule = "lamb"}},
        {"soap", {.className = "Soap", .ownRule = "soap"}},
        {"rmsprop",
         {"RMSprop",
          {{"beta2", "rho"}, {"momentum", "momentum"}, {"eps", "epsilon"}, {"centered", "centered"}}}},
        {"adagrad",
         {"Adagrad", {{"initial_accumulator_value", "initial_accumulator_value"}, {"eps", "epsilon"}}}},
        {"adadelta", {"Adadelta", {{"beta2", "rho"}, {"eps", "epsilon"}}}},
        {"ftrl",
         {"Ftrl",
          {{"lr_power", "learning_rate_power"},
           {"initial_accumulator_value", "initial_accumulator_value"},
           {"l1", "l1_regularization_strength"},
           {"l2", "l2_regularization_strength"}}}}};
    const auto found = all.find(kind);
    return found == all.end() ? nullptr : &found->second;
}

std::string phaseSchedule(const Phase& phase, const std::string& lead, std::size_t depth) {
    Keywords arguments{{"", pythonNumber(phase.start)}, {"decay_steps", cat(phase.width)}};
    if (phase.shape == Hold) {
        return cat(lead, "lambda step: ", pythonNumber(phase.start));
    }
    if (phase.shape == Linear) {
        arguments.insert(arguments.end(), {{"end_learning_rate", pythonNumber(phase.end)},
                                           {"power", pythonNumber(phase.power)}});
        return pythonCall(lead + "schedules.PolynomialDecay", arguments, depth);
    }
    arguments.emplace_back(phase.shape == Cosine ? "alpha" : "decay_rate",
                           pythonNumber(roundToDigits(phase.end / phase.start, 12)));
    return pythonCall(cat(lead, "schedules.", phase.shape == Cosine ? "Cosine" : "Exponential", "Decay"),
                      arguments, depth);
}

/// The assignment to RATE of one of Keras' own schedules; empty when it takes several.
std::string soleSchedule(const Phases& phases) {
    const std::vector<Phase>& all = phases.all;
    if (phases.areWarmupAndCosine()) {
        return pythonCall("RATE = schedules.CosineDecay",
                          {{"", pythonNumber(all[0].start)},
                           {"warmup_target", pythonNumber(all[1].start)},
                           {"warmup_steps", cat(all[1].from)},
                           {"decay_steps", cat(all[1].width)},
                           {"alpha", pythonNumber(roundToDigits(all[1].end / all[1].start, 12))}});
    }
    if (!phases.onlyHold() || all.size() == 1) {
        return all.size() == 1 ? phaseSchedule(all.front(), "RATE = ", 0) : "";
    }
    Strings boundaries;
    Strings values{pythonNumber(all.front().start)};
    for (std::size_t i = 1; i < all.size(); ++i) {
        boundaries.push_back(cat(all[i].from - 1));
        values.push_back(pythonNumber(all[i].start));
    }
    return "# A boundary is the last step of the value before it.\n" +
           pythonCall("RATE = schedules.PiecewiseConstantDecay",
                      {{"", pythonList("", boundaries, 1)}, {"", pythonList("", values, 1)}});
}

/// Fills in the template's parts for the rate, and returns the optimizer's argument.
std::string writeRate(const Draft& draft, CurveFunctions& functions, Sections& sections, Conditions& needs) {
    const PlannedCurve& rate = draft.plan.rate(0);
    const double scale = draft.plan.groups.front().lrScale;
    if (!varies(rate.curve)) {
        return pythonNumber(rate.curve.at(0) * scale);
    }
    const auto phases = phasesOf(draft.plan, rate, scale);
    std::string& value = sections["value"];
    if (!phases || !suitCompiledSchedules(*phases)) {
        needs.insert("table");
        const Step every = heldLength(rate.spec, draft.plan.timeline);
        sections["rate"] = cat(
            "# Worked out once, in double precision, so that compiled code only looks it up.\nRATES = "
            "np.fromiter((",
            scale == 1 ? "" : cat(scale, " * "), functions.nameOf(rate), "(step, LENGTH) for step in range(",
            every > 1 ? cat("0, DESIGN_STEPS, ", every) : "DESIGN_STEPS", ")), np.float32)\n");
        value = cat("        return keras.ops.take(RATES, step", every > 1 ? cat(" // ", every) : "", ")\n");
    } else {
        value = phases->every == 1 ? ""
                                   : cat("        step = step // ", phases->every,
                                         phases->stride > 1 ? cat(" * ", phases->stride) : "", "\n");
        if (const std::string sole = soleSchedule(*phases); !sole.empty()) {
            sections["rate"] = sole + "\n";
            value += "        return RATE(step)\n";
        } else {
            Strings items;
            for (const Phase& phase : phases->all) {
                items.push_back(phaseSchedule(phase, cat("(", phase.from, ", "), 1) + ")");
            }
            sections["rate"] = pythonList("PHASES = ", items) + "\n";
            value += "        rate = 0.0\n        for start, phase in PHASES:\n"
                     "            rate = keras.ops.where(step >= start, phase(step - start), rate)\n        "
                     "return rate\n";
        }
    }
    needs.insert({"schedule", draft.accumulate() > 1 ? "accumulate" : ""});
    return "Schedule()";
}

Keywords optionsOf(const Plan& plan, const Spec& spec, const KerasOptimizer& optimizer) {
    Keywords arguments;
    for (const auto& [ours, theirs] : optimizer.names) {
        const Value* option = spec.find(ours);
        if (ours == "momentum" || ours == "beta2") {
            arguments.emplace_back(theirs, pythonNumber(*plan.value(
                                               0, ours == "beta2" ? Channel::Beta2 : Channel::Momentum, 0)));
        } else if (ours == "eps" && (spec.kind().name == "rmsprop" || spec.kind().name == "adagrad")) {
            // Their epsilon is under the root.
            arguments.emplace_back(theirs,
                                   pythonNumber(roundToDigits(spec.number(ours) * spec.number(ours), 12)));
        } else if (option && *option != Value(false)) {
            arguments.emplace_back(theirs, pythonValue({}, *option));
        }
    }
    return arguments;
}

/// The argument that gives all its settings to a rule that is written out.
Keywords::value_type ownOptionsOf(const Plan& plan, const Spec& spec) {
    Keywords options;
    for (const auto& [name, channel] : {std::pair("b1", Channel::Momentum), {"b2", Channel::Beta2}}) {
        if (const std::optional<double> value = plan.value(0, channel, 0)) {
            options.emplace_back(name, pythonNumber(*value));
        }
    }
    for (const Field& field : spec.kind().fields) {
        if (const Value* value = spec.find(field.name);
            !isSharedOptimizerField(field) && field.name != "cautious") {
            options.emplace_back(field.name, value ? pythonValue(field, *value) : "None");
        }
    }
    const double decay = *plan.value(0, Channel::WeightDecay, 0);
    options.emplace_back("decay", pythonNumber(decaysItself(spec) ? decay : 0));
    // A cautious step needs the decayed gradient too, and adds that itself.
    options.emplace_back("coupled_decay",
                         pythonNumber(spec.flag("decoupled") || isCautious(spec) ? 0 : decay));
    return {"options", pythonDictionary("", options, 2)};
}

/// Where Keras' update rule is not the design's.
void compareRules(Draft& draft, const Spec& spec, const std::string& path, Conditions& needs) {
    const std::string& kind = spec.kind().name;
    const bool velocityDiffers =
        varies(draft.plan.rate(0).curve) && draft.plan.value(0, Channel::Momentum, 0) > 0.0;
    if (kind == "sgd" && velocityDiffers) {
        needs.insert({"own_step", "velocity", spec.flag("nesterov") ? "nesterov" : ""});
    }
    if (kind == "sgd" && spec.number("dampening") != 0) {
        draft.compromise({path + ".dampening", "Keras' SGD has no dampening", "it is left out"});
    }
    if (kind == "rmsprop" && velocityDiffers) {
        draft.compromise({path, "Keras' RMSprop keeps the rate in its velocity",
                          "its steps follow a change of rate late"});
    }
    if (kind == "nadam" && spec.number("momentum_decay") != 1) {
        draft.compromise(
            {path + ".momentum_decay", "Keras' Nadam has none", "its momentum warms up as at 1"});
    }
    if (kind == "lion" && draft.plan.value(0, Channel::Momentum, 0) == 0.0) {
        throw ExportRefusal(path, "Keras' Lion takes no momentum of 0");
    }
}

Export prepare(Draft& draft) {
    const std::string path = optimizerPath(draft.plan.project, keepOneRate(draft, "Keras"), 0);
    const Spec& spec = draft.plan.groups.front().stages.front().optimizer;
    const KerasOptimizer* optimizer = findOptimizer(spec.kind().name);
    if (!optimizer) {
        throw ExportRefusal(path, cat("Keras has nothing that gives lrlab's ", optimizerWords(spec)));
    }
    draft.averaging = "give the optimizer use_ema=True with this decay as ema_momentum, and fit with the "
                      "callback SwapEMAWeights";
    CurveFunctions functions(draft.plan);
    const bool isOwn = !optimizer->ownRule.empty();
    Sections sections{
        {"rate", ""},
        {"class", cat("class Optimizer(", isOwn ? "" : "keras.optimizers.", optimizer->className, "):\n")}};
    Conditions needs{optimizer->ownRule};
    if (isCautious(spec)) {
        needs.insert({"own_step", "cautious"});
    }
    compareRules(draft, spec, path, needs);
    if (optimizer->movesEpsilon) {
        draft.notice(cat(
            "Keras' ", optimizer->className,
            " adds eps at another place than PyTorch's, which matters only for gradients as small as eps"));
    }
    Keywords arguments =
        isOwn ? Keywords{ownOptionsOf(draft.plan, spec)} : optionsOf(draft.plan, spec, *optimizer);
    arguments.emplace(arguments.begin(), "learning_rate", writeRate(draft, functions, sections, needs));
    const double decay = *draft.plan.value(0, Channel::WeightDecay, 0);
    const bool coupled = decay > 0 && !spec.flag("decoupled");
    if (coupled && (!isOwn || isCautious(spec))) {
        needs.insert({"own_step", "coupled"});
        sections["rate"] += cat("WEIGHT_DECAY = ", pythonNumber(decay), "\n");
    }
    if ((decay > 0 && !coupled && !decaysItself(spec)) || optimizer->className == "AdamW") {
        arguments.emplace_back("weight_decay", pythonNumber(coupled ? 0 : decay));
    }
    if (const auto norm = draft.clipNorm()) {
        arguments.emplace_back("global_clipnorm", pythonNumber(*norm));
    }
    Keywords constants;
    if (draft.accumulate() > 1) {
        constants.emplace_back("ACCUMULATE", cat(draft.accumulate()));
        arguments.emplace_back("gradient_accumulation_steps", "ACCUMULATE");
    }
    needs.insert(draft.sparesNorms() ? "spare_norms" : "");
    sections["optimizer"] = cat("    ", pythonCall("return Optimizer", arguments, 1), "\n");
    return pythonExport(
        draft,
        {.oldest = "Keras 3.11",
         .usage = "    model.compile(optimizer=schedule.make_optimizer(), loss=loss)\n" +
                  std::string(needs.contains("schedule_free")
                                  ? "    model.fit(..., callbacks=[schedule.UseAverage()])\n"
                                  : ""),
         .parts = {functions.constants(constants), needs.contains("table") ? functions.definitions() : "",
                   isOwn ? fillTemplate("keras_rules", {}, needs) : "",
                   fillTemplate("for_keras", sections, needs)}},
        functions);
}

} // namespace keras_target

const ExportTarget& kerasTarget() {
    using namespace keras_target;
    static const ExportTarget target{
        {.name = "keras",
         .label = "Keras 3 code",
         .help = "An optimizer for model.compile, with the schedule of its rate."},
        prepare,
        {"optax", "pytorch", "transformers", "json"}};
    return target;
}

} // namespace lrlab
