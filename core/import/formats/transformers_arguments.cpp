// The fields of `TrainingArguments`, versions 4 and 5, at any depth of a JSON or YAML file.
#include "core/curves/curves.h"
#include "core/import/import_format.h"
#include "core/import/torch_optimizer.h"
#include "core/import/transformers_schedules.h"

#include <cmath>
#include <set>

namespace lrlab::importing {
namespace transformers_arguments_format {

using ObjectVisitor = std::function<void(const Json& object, const std::string& path)>;

void visitObjects(const Json& json, const std::string& path, const ObjectVisitor& visit) {
    if (json.is_object()) {
        visit(json, path);
        for (const auto& entry : json.items()) {
            visitObjects(entry.value(), childPath(path, entry.key()), visit);
        }
    }
}

bool holdsArguments(const Json& object) {
    return object.contains("learning_rate") || object.contains("lr_scheduler_type");
}

bool recognises(const Source& source) {
    bool found = false;
    if (source.document) {
        visitObjects(*source.document, "", [&](const Json& object, const std::string&) {
            found |= holdsArguments(object) || object.contains("per_device_train_batch_size");
        });
    }
    return found;
}

Section findArguments(const Json& document) {
    std::optional<Section> found;
    visitObjects(document, "", [&](const Json& object, const std::string& path) {
        if (!holdsArguments(object)) {
            return;
        }
        const auto keyOf = [](const Section& section) {
            return section.path(section.json().contains("learning_rate") ? "learning_rate"
                                                                         : "lr_scheduler_type");
        };
        if (found) {
            throw InputError(keyOf({object, path}),
                             cat("the file has ", keyOf(*found),
                                 " too, so it is unclear which arguments count; keep one set"));
        }
        found.emplace(object, path);
    });
    if (!found) {
        throw InputError("learning_rate", "missing; expected the peak rate");
    }
    return *found;
}

/// Tools built on Transformers add keys of their own that shape the schedule, and a typo would too.
void noteUnread(const Json& document, const Section& arguments, Strings& notices) {
    static const std::set<std::string> read{"learning_rate",
                                            "lr_scheduler_type",
                                            "lr_scheduler_kwargs",
                                            "warmup_steps",
                                            "warmup_ratio",
                                            "max_steps",
                                            "num_train_epochs",
                                            "optim",
                                            "optim_args",
                                            "weight_decay",
                                            "adam_beta1",
                                            "adam_beta2",
                                            "adam_epsilon",
                                            "max_grad_norm",
                                            "gradient_accumulation_steps"};
    visitObjects(document, "", [&](const Json& object, const std::string& path) {
        for (const auto& entry : object.items()) {
            const std::string key = '_' + lowerCase(entry.key()) + '_';
            const bool isRead = path == arguments.path("") ? read.contains(entry.key())
                                                           : path == arguments.path("lr_scheduler_kwargs");
            const bool matters =
                read.contains(lowerCase(entry.key())) ||
                std::ranges::any_of(
                    std::array{"_lr_", "learning_rate", "sched", "warm", "_epochs_", "_optimizer_"},
                    [&](const char* part) { return key.find(part) != std::string::npos; });
            if (!isRead && matters && !entry.value().is_null() && !entry.value().is_object()) {
                notices.push_back(childPath(path, entry.key()) + ": left out, since it is not among the "
                                                                 "Transformers arguments");
            }
        }
    });
    if (arguments.has("deepspeed")) {
        notices.push_back(arguments.path("deepspeed") +
                          ": a scheduler or optimizer in that config replaces the one imported from here");
    }
}

Step lengthOf(const Section& arguments, const ImportOptions& options, Strings& notices) {
    if (arguments.number("max_steps", -1, {}) > 0) {
        return arguments.whole("max_steps", {}, 1, limits::scheduleSteps);
    }
    if (options.steps) {
        return *options.steps;
    }
    const std::string path = arguments.path("num_train_epochs");
    const double epochs = arguments.number("num_train_epochs", 3, Bounds::above(0));
    const bool given = arguments.has("num_train_epochs");
    if (!options.stepsPerEpoch && given) {
        throw ImportQuestion(ImportQuestion::Need::StepsPerEpoch, path,
                             cat("the run lasts ", epochs, epochs == 1 ? " epoch" : " epochs",
                                 ", and the file does not say how many steps an epoch has"));
    }
    if (!options.stepsPerEpoch) {
        throw ImportQuestion(ImportQuestion::Need::Steps, arguments.path("max_steps"),
                             "the file does not say how many steps the run has");
    }
    if (!given) {
        notices.push_back(path + ": not given, so it is Transformers' default, 3");
    }
    const double steps = std::ceil(epochs * static_cast<double>(*options.stepsPerEpoch));
    if (steps > limits::scheduleSteps) {
        throw InputError(
            path, cat(epochs, " epochs are over the limit of ", counted(limits::scheduleSteps, "step")));
    }
    return static_cast<Step>(steps);
}

TransformersRun runOf(const Section& arguments, Step steps, Strings& notices) {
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

/// `optim_args` is a text such as `momentum=0.9, nesterov=True`.
Section extraArguments(const Section& arguments) {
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

void readOptimizer(const Section& arguments, Imported& imported) {
    static const std::set<std::string> exact{
        "adamw_torch", "adamw_torch_fused", "adamw_torch_xla", "adamw_torch_npu_fused",
        "sgd",         "adagrad",           "rmsprop"};
    const std::string name =
        arguments.flag("adafactor", false) ? "adafactor" : lowerCase(arguments.text("optim", "adamw_torch"));
    std::string kind = "adamw";
    for (const char* family : {"sgd", "adagrad", "rmsprop", "lion", "radam"}) {
        kind = name.find(family) != std::string::npos ? family : kind;
    }
    if (!exact.contains(name)) {
        imported.notices.push_back(
            cat(arguments.path("optim"), ": lrlab has no ", quote(name), ", so ", kind, " stands in for it"));
    }
    ChannelCurves& curves = imported.project.curves;
    if (kind == "sgd" || kind == "adagrad" || kind == "rmsprop") {
        setOptimizer(imported, kind, extraArguments(arguments));
    } else {
        Spec optimizer = optimizerOf(kind);
        if (const Field* eps = optimizer.kind().findField("eps"); eps && arguments.has("adam_epsilon")) {
            optimizer = optimizer.with("eps", arguments.number("adam_epsilon", {}, eps->bounds));
        }
        imported.project.optimizers = {optimizer};
        curves[Channel::Momentum] = constantCurve(arguments.number("adam_beta1", 0.9, Bounds::fraction()));
        curves[Channel::Beta2] = constantCurve(arguments.number("adam_beta2", 0.999, Bounds::fraction()));
        if (!arguments.text("optim_args", "").empty()) {
            imported.notices.push_back(cat(arguments.path("optim_args"), ": left out for ", kind));
        }
    }
    const double decay = arguments.number("weight_decay", 0);
    curves[Channel::WeightDecay] = constantCurve(decay);
    if (decay > 0) {
        imported.notices.push_back(arguments.path("weight_decay") +
                                   ": Trainer spares biases and norm layers; here every parameter decays");
    }
}

Imported read(const Source& source, const ImportOptions& options) {
    const Section arguments = findArguments(*source.document);
    Imported imported{.source = "Transformers training arguments"};
    for (const char* lookalike : {"lr_scheduler", "scheduler", "lr_schedule", "scheduler_type"}) {
        if (arguments.has(lookalike) && !arguments.has("lr_scheduler_type")) {
            throw InputError(arguments.path(lookalike),
                             "not an argument of Transformers; if it names one of "
                             "that library's schedules, call it lr_scheduler_type");
        }
    }
    for (const auto& [key, fallback] :
         {std::pair("learning_rate", "5e-5"), std::pair("lr_scheduler_type", "linear")}) {
        if (!arguments.has(key)) {
            imported.notices.push_back(
                cat(arguments.path(key), ": not given, so it is Transformers' default, ", fallback));
        }
    }
    noteUnread(*source.document, arguments, imported.notices);
    const TransformersRun run =
        runOf(arguments, lengthOf(arguments, options, imported.notices), imported.notices);
    imported.project.length = Duration::ofSteps(run.steps);
    imported.project.curves[Channel::Lr] = transformersRate(arguments, run, imported.notices);
    readOptimizer(arguments, imported);
    setStepSettings(imported.project, arguments.whole("gradient_accumulation_steps", 1, 1),
                    arguments.json().contains("max_grad_norm") ? arguments.number("max_grad_norm", 0, {})
                                                               : 1);
    return imported;
}

} // namespace transformers_arguments_format

extern const Format transformersArguments{transformers_arguments_format::recognises,
                                          transformers_arguments_format::read};

} // namespace lrlab::importing
