// The fields of `TrainingArguments`, versions 4 and 5, at any depth of a file. TRL's configs have the same.
#include "core/configs/trainer_arguments.h"
#include "core/configs/trainers.h"
#include "core/tables/spelling.h"

namespace lrlab {
namespace transformers_trainer {

using ObjectVisitor = std::function<void(const Json& object, const KeyPath& path)>;

void visitObjects(const Json& json, const KeyPath& path, const ObjectVisitor& visit) {
    if (json.is_object()) {
        visit(json, path);
        for (const auto& entry : json.items()) {
            KeyPath inner = path;
            inner.push_back(entry.key());
            visitObjects(entry.value(), inner, visit);
        }
    }
}

/// Nearly every trainer has a `learning_rate`, so it takes a key that is Transformers' alone, or a file of
/// nothing but its arguments.
Likeness likeness(const Config& config) {
    static const Strings own{"lr_scheduler_type", "num_train_epochs", "per_device_train_batch_size",
                             "evaluation_strategy", "eval_strategy"};
    static const Strings usual{"output_dir", "logging_steps", "save_steps", "eval_steps", "seed",
                               "fp16",       "bf16",          "deepspeed",  "report_to"};
    // These have some of its keys, and other rules.
    for (const char* other : {"llama-factory", "axolotl", "kohya"}) {
        if (findTrainer(other).does.likeness(config) == Likeness::Sure) {
            return Likeness::None;
        }
    }
    const Json values = config.values();
    bool hasOwn = config.runs("trl ");
    visitObjects(values, {}, [&](const Json& object, const KeyPath&) {
        hasOwn |= std::ranges::any_of(own, [&](const std::string& key) { return object.contains(key); });
    });
    const Strings arguments = ArgumentNames().all();
    bool hasOthers = false;
    for (const auto& entry : values.items()) {
        hasOthers |= std::ranges::count(arguments, entry.key()) + std::ranges::count(usual, entry.key()) == 0;
    }
    if (hasOwn || (values.contains("learning_rate") && values.size() > 1 && !hasOthers)) {
        return Likeness::Sure;
    }
    return values.contains("learning_rate") && !values.contains("lr_scheduler") ? Likeness::Possible
                                                                                : Likeness::None;
}

/// The top, if the file has no rate.
KeyPath placeOfArguments(const Json& values) {
    std::optional<KeyPath> found;
    std::string foundKey;
    visitObjects(values, {}, [&](const Json& object, const KeyPath& path) {
        if (!object.contains("learning_rate") && !object.contains("lr_scheduler_type")) {
            return;
        }
        const std::string key = childPath(
            join(path, "."), object.contains("learning_rate") ? "learning_rate" : "lr_scheduler_type");
        if (found) {
            throw InputError(key, cat("the file has ", foundKey,
                                      " too, so it is unclear which arguments count; keep one set"));
        }
        found = path;
        foundKey = key;
    });
    return found.value_or(KeyPath());
}

Section view(const Json& values) {
    const KeyPath place = placeOfArguments(values);
    return {valueAt(values, place), join(place, ".")};
}

KeyPath home(const Json& values, const std::string& key) {
    KeyPath path = placeOfArguments(values);
    std::ranges::move(split(key, "."), std::back_inserter(path));
    return path;
}

void screen(const ConfigReading& reading, Strings& notices) {
    const Section& arguments = reading.settings;
    for (const char* lookalike : {"lr_scheduler", "scheduler", "lr_schedule", "scheduler_type"}) {
        if (arguments.has(lookalike) && !arguments.has("lr_scheduler_type")) {
            throw InputError(arguments.path(lookalike),
                             "not an argument of Transformers; if it names one of "
                             "that library's schedules, call it lr_scheduler_type");
        }
    }
    screenArguments(reading, {}, {}, notices);
    const Strings read = ArgumentNames().all();
    visitObjects(reading.config.values(), {}, [&](const Json& object, const KeyPath& path) {
        for (const auto& entry : object.items()) {
            const std::string key = foldedName(entry.key());
            const std::string whole = childPath(join(path, "."), entry.key());
            const bool isArgument = std::ranges::count(read, key) > 0;
            if ((isArgument || key == "optimizer" || key == "use_muon") &&
                !(isArgument && whole == arguments.path(key)) && !entry.value().is_null() &&
                entry.value() != false && entry.value() != "auto" && !entry.value().is_object()) {
                notices.push_back(whole + ": left out, since it is not among the Transformers arguments");
            }
        }
    });
}

Imported read(const ConfigReading& reading) {
    const Section& arguments = reading.settings;
    Imported imported;
    const bool isOfTrl =
        reading.config.runs("trl") ||
        reading.config.setsAny({"use_peft", "packing", "dataset_text_field", "num_generations", "loss_type"});
    if (!arguments.has("learning_rate") && !arguments.has("lr_scheduler_type") && !isOfTrl) {
        throw InputError("learning_rate", "missing; expected the peak rate");
    }
    TransformersRun run =
        argumentsRun(arguments, argumentsLength(reading, {}, imported.notices), imported.notices);
    if (isOfTrl && !arguments.has("learning_rate")) {
        run.peak =
            reading
                .answer("learning_rate",
                        "each of TRL's trainers has its own default, such as 2e-5 for SFT and 1e-6 for DPO",
                        "", imported.notices)
                .number("learning_rate");
    }
    imported.project.length = Duration::ofSteps(run.steps);
    imported.project.curves[Channel::Lr] =
        transformersRate(arguments.text("lr_scheduler_type", "linear"), arguments.path("lr_scheduler_type"),
                         argumentsKwargs(arguments), run, imported.notices);
    readArgumentsOptimizer(arguments, {}, imported);
    return imported;
}

Keys keys(const Wish& wish) { return argumentsKeys(wish, {}); }

} // namespace transformers_trainer

const TrainerFormat& transformersTrainer() {
    using namespace transformers_trainer;
    static const TrainerFormat trainer{
        {.name = "transformers",
         .label = "Transformers",
         .help = "The arguments of Trainer or of TRL, as YAML."},
        {.source = "Transformers training arguments",
         .snippet = {"transformers-yaml", Syntax::Yaml, "arguments.yaml"},
         .exportTarget = "transformers",
         .essentials = ArgumentNames().essentials(),
         .levels = {{"learning_rate", 5e-5},
                    {"lr_scheduler_kwargs.min_lr", 0},
                    {"lr_scheduler_kwargs.lr_end", 0}},
         .resuming = "a checkpoint brings its own peak back, so a new one needs the export for Transformers"},
        {.likeness = likeness,
         .screen = screen,
         .read = read,
         .keys = keys,
         .shapeKeys = argumentsShapeKeys,
         .view = view,
         .home = home}};
    return trainer;
}

} // namespace lrlab
