// The fields of `TrainingArguments`, versions 4 and 5, at any depth of a JSON or YAML file.
#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/curves/curves.h"
#include "core/import/import_format.h"
#include "core/import/other_files.h"
#include "core/import/schedule_keys.h"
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

const std::set<std::string>& argumentsRead() {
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
    return read;
}

/// Nearly every trainer has a `learning_rate`, so it takes a key that is Transformers' alone, or a file of
/// nothing but its arguments.
bool recognises(const Source& source) {
    static const Strings own{"lr_scheduler_type", "num_train_epochs", "per_device_train_batch_size",
                             "evaluation_strategy", "eval_strategy"};
    static const Strings usual{"output_dir", "logging_steps", "save_steps", "eval_steps", "seed",
                               "fp16",       "bf16",          "deepspeed",  "report_to"};
    if (!source.document || !otherTrainerOf(*source.document).empty()) {
        return false;
    }
    bool hasOwn = false;
    visitObjects(*source.document, "", [&](const Json& object, const std::string&) {
        hasOwn |= std::ranges::any_of(own, [&](const std::string& key) { return object.contains(key); });
    });
    bool hasOthers = false;
    for (const auto& entry : source.document->items()) {
        hasOthers |= !argumentsRead().contains(entry.key()) && std::ranges::count(usual, entry.key()) == 0;
    }
    return hasOwn || (source.has("learning_rate") && source.document->size() > 1 && !hasOthers);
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
void checkUnread(const Json& document, const Section& arguments, Strings& notices) {
    const auto isRead = [&](const std::string& path) {
        return std::ranges::any_of(argumentsRead(),
                                   [&](const std::string& key) { return path == arguments.path(key); });
    };
    refuseUnknownScheduleKeys(document, "Transformers", [&](const std::string& path) {
        // LLaMA-Factory's default, which does nothing without loraplus_lr_ratio.
        return isRead(path) || path.ends_with("loraplus_lr_embedding");
    });
    visitObjects(document, "", [&](const Json& object, const std::string& path) {
        for (const auto& entry : object.items()) {
            const std::string key = foldedName(entry.key());
            const bool matters = argumentsRead().contains(key) || key == "optimizer" || key == "use_muon";
            if (matters && !isRead(childPath(path, entry.key())) && !entry.value().is_null() &&
                entry.value() != false && entry.value() != "auto" && !entry.value().is_object()) {
                notices.push_back(childPath(path, entry.key()) + ": left out, since it is not among the "
                                                                 "Transformers arguments");
            }
        }
    });
}

/// A scheduler in the DeepSpeed config takes the place of the arguments' own.
void checkDeepSpeed(const Section& arguments, const std::filesystem::path& file, Strings& notices) {
    if (!arguments.has("deepspeed") || !arguments.json().at("deepspeed").is_string()) {
        return;
    }
    const std::string name = arguments.text("deepspeed");
    // It is named from where training is started, which is often some folders up.
    for (std::filesystem::path folder = file.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (std::error_code absent; std::filesystem::is_regular_file(folder / name, absent)) {
            const Json config = under(arguments.path("deepspeed"), [&] {
                return parseJson(decodeText(readFile(folder / name, limits::projectBytes)));
            });
            if (config.contains("scheduler")) {
                throw InputError(arguments.path("deepspeed"),
                                 cat("the scheduler in ", quote(name),
                                     " takes the place of these arguments' own; import that file, with these "
                                     "values for its \"auto\""));
            }
            return;
        }
    }
    notices.push_back(cat(arguments.path("deepspeed"), ": ", quote(name),
                          " was not found; a scheduler in it would replace the one imported from here"));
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
        arguments.flag("adafactor", false) ? "adafactor" : foldedName(arguments.text("optim", "adamw_torch"));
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
    curves[Channel::WeightDecay] = constantCurve(arguments.number("weight_decay", 0));
    imported.project.settings = imported.project.settings.with("spare_norms", true);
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
    checkUnread(*source.document, arguments, imported.notices);
    checkDeepSpeed(arguments, source.file, imported.notices);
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
                                          transformers_arguments_format::read, "transformers"};

} // namespace lrlab::importing
