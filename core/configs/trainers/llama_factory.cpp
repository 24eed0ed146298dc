// Transformers' arguments, with keys that replace the optimizer and other defaults for its WSD.
#include "core/configs/trainer_arguments.h"
#include "core/curves/curves.h"

namespace lrlab {
namespace llama_factory_trainer {

const ArgumentNames names{.owner = "LLaMA-Factory"};

Likeness likeness(const Config& config) {
    const bool isOwn = config.runs("llamafactory") || config.setsAny({"finetuning_type", "use_muon"}) ||
                       (config.setsAny({"stage", "cutoff_len"}) && config.sets({"template"}));
    return isOwn && !config.sets({"base_model"}) ? Likeness::Sure : Likeness::None;
}

void screen(const ConfigReading& reading, Strings& notices) {
    screenArguments(reading, names, {"loraplus_lr_ratio", "loraplus_lr_embedding"}, notices);
}

/// A third of what follows the warm-up is stable, whatever the other key says.
Section kwargsOf(const Section& arguments, const TransformersRun& run) {
    const Section given = argumentsKwargs(arguments);
    Json kwargs = given.json();
    if (arguments.text("lr_scheduler_type", "") == "warmup_stable_decay") {
        const Step rest = std::max<Step>(0, run.steps - run.warmup);
        kwargs.emplace("num_stable_steps", rest / 3);
        kwargs.emplace("num_decay_steps", rest - rest / 3);
    }
    return {kwargs, given.path("")};
}

void readMuon(Project& project) {
    Group others{.name = "others",
                 .match = {"*embed*", "*lm_head*", "*norm*", "*.bias"},
                 .optimizers = project.optimizers};
    for (const Channel channel : {Channel::Momentum, Channel::Beta2}) {
        others.curves[channel] = std::exchange(project.curves[channel], std::nullopt);
    }
    project.groups = {others, {.name = "matrices", .match = {"*"}}};
    project.optimizers = {optimizerOf("muon").with("adjust_lr_fn", std::string("match_rms_adamw"))};
    project.settings = project.settings.with("spare_norms", std::nullopt);
}

/// The first of these keys that is on replaces the optimizer.
std::string replacementIn(const Section& arguments) {
    for (const char* key :
         {"use_galore", "use_apollo", "loraplus_lr_ratio", "use_badam", "use_adam_mini", "use_muon"}) {
        if (std::string_view(key).starts_with("use_") ? arguments.flag(key, false) : arguments.has(key)) {
            return key;
        }
    }
    return {};
}

Imported read(const ConfigReading& reading) {
    const Section& arguments = reading.settings;
    Imported imported;
    const TransformersRun run =
        argumentsRun(arguments, argumentsLength(reading, names, imported.notices), imported.notices);
    imported.project.length = Duration::ofSteps(run.steps);
    imported.project.curves[Channel::Lr] =
        transformersRate(arguments.text("lr_scheduler_type", "linear"), "lr_scheduler_type",
                         kwargsOf(arguments, run), run, imported.notices);
    const std::string replacement = replacementIn(arguments);
    const bool keepsOptim =
        replacement.empty() || replacement == "loraplus_lr_ratio" || replacement == "use_badam";
    readArgumentsOptimizer(keepsOptim ? arguments
                                      : Section(changed(arguments.json(), {{{"optim"}, nullptr}}), ""),
                           names, imported);
    if (replacement == "use_muon") {
        readMuon(imported.project);
    } else if (replacement == "loraplus_lr_ratio") {
        readLoraPlus(arguments, imported.project);
    } else if (!replacement.empty()) {
        imported.notices.push_back(cat(replacement, ": lrlab has no such optimizer, so ",
                                       imported.project.optimizers.front().kind().name, " stands in for it"));
    }
    return imported;
}

Keys keys(const Wish& wish) {
    Keys keys = argumentsKeys(wish, names);
    if (wish.optimizer() && (wish.optimizerName() == "muon" || wish.sets("use_muon"))) {
        keys["use_muon"] = wish.optimizerName() == "muon";
    }
    return keys;
}

} // namespace llama_factory_trainer

const TrainerFormat& llamaFactoryTrainer() {
    using namespace llama_factory_trainer;
    static const TrainerFormat trainer{
        {.name = "llama-factory",
         .label = "LLaMA-Factory",
         .help = "The keys of a LLaMA-Factory config, as YAML."},
        {.source = "a LLaMA-Factory config",
         .snippet = {"llama-factory", Syntax::Yaml, "schedule.yaml"},
         .essentials = names.essentials(),
         .levels = {{"learning_rate", 5e-5},
                    {"lr_scheduler_kwargs.min_lr", 0},
                    {"lr_scheduler_kwargs.lr_end", 0}},
         .resuming = "a checkpoint brings its own peak back, so only the shape and the length can change"},
        {.likeness = likeness,
         .screen = screen,
         .read = read,
         .keys = keys,
         .shapeKeys = argumentsShapeKeys,
         .groupKeys = loraPlusKeys}};
    return trainer;
}

} // namespace lrlab
