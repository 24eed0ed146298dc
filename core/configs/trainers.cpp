#include "core/configs/trainers.h"

namespace lrlab {

const TrainerFormat& transformersTrainer();
const TrainerFormat& llamaFactoryTrainer();
const TrainerFormat& axolotlTrainer();
const TrainerFormat& timmTrainer();
const TrainerFormat& ultralyticsTrainer();
const TrainerFormat& torchtitanTrainer();
const TrainerFormat& megatronTrainer();
const TrainerFormat& kohyaTrainer();
const TrainerFormat& deepSpeedTrainer();

namespace {

/// A flag's value: `none` for one that is not given, and a list for several words.
Json answerValue(const std::string& answer) {
    const Strings words = split(answer, " ");
    if (words.empty() || words == Strings{"none"} || words == Strings{"None"}) {
        return nullptr;
    }
    return words.size() == 1 || answer.starts_with('{') ? Json(answer) : Json(words);
}

Json settledValues(const Config& config, const TrainerFormat& trainer, const ImportOptions& options,
                   const Changes& changes) {
    Json values = config.values(changes);
    for (const std::string& key : config.unreadBase.empty() ? Strings() : trainer.traits.essentials) {
        if (valueAt(values, split(key, ".")).is_null()) {
            values = changed(std::move(values),
                             {{split(key, "."),
                               openValue(cat("the flags leave it to ", quote(config.unreadBase),
                                             ", which lrlab cannot read; none stands for its default"))}});
        }
    }
    for (const auto& [name, answer] : options.answers) {
        if (isOpen(valueAt(values, split(name, ".")))) {
            values = changed(std::move(values), {{split(name, "."), answerValue(answer)}});
        }
    }
    return values;
}

} // namespace

const Registry& trainers() {
    static const Registry all{&transformersTrainer(), &llamaFactoryTrainer(), &axolotlTrainer(),
                              &timmTrainer(),         &ultralyticsTrainer(),  &torchtitanTrainer(),
                              &megatronTrainer(),     &kohyaTrainer(),        &deepSpeedTrainer()};
    return all;
}

const TrainerFormat& findTrainer(std::string_view name, const std::string& path) {
    return static_cast<const TrainerFormat&>(findKind(trainers(), name, path));
}

const TrainerFormat* trainerOf(const Config& config, const ImportOptions& options) {
    if (!options.format.empty()) {
        return &findTrainer(options.format, "format");
    }
    if (!config.own.is_object() || !otherTrainerOf(config).empty()) {
        return nullptr;
    }
    std::map<Likeness, Strings> names;
    for (const Kind* kind : trainers()) {
        names[findTrainer(kind->name).does.likeness(config)].push_back(kind->name);
    }
    if (names[Likeness::Sure].size() == 1) {
        return &findTrainer(names[Likeness::Sure].front());
    }
    const Strings& choices = names[names[Likeness::Sure].empty() ? Likeness::Possible : Likeness::Sure];
    if (choices.empty()) {
        return nullptr;
    }
    throw ImportQuestion(
        ImportQuestion::Need::Format, "",
        cat("nothing shows which trainer this is for, and each makes another curve of the same "
            "keys; of those that lrlab reads, it could be ",
            join(choices, " or ")),
        choices);
}

std::string otherTrainerOf(const Config& config) {
    static const std::vector<std::pair<const char*, Strings>> marks{
        {"GPT-NeoX", {"lr_decay_style", "train_iters"}},
        {"GPT-NeoX", {"lr-decay-style", "train-iters"}},
        {"nanotron", {"tokens", "optimizer"}},
        {"MaxText", {"warmup_steps_fraction"}},
        {"mlx-lm", {"iters", "model", "learning_rate"}},
        {"LLaMA-Factory's v1", {"model", "train_dataset", "cutoff_len"}},
        {"torchtune", {"checkpointer", "optimizer"}}};
    for (const auto& [trainer, keys] : marks) {
        if (config.syntax != Syntax::Flags && !config.setsAny({"lr_scheduler_type", "base_model"}) &&
            std::ranges::all_of(keys, [&](const std::string& key) { return config.own.contains(key); })) {
            return trainer;
        }
    }
    return {};
}

ConfigReading readingOf(const Config& config, const TrainerFormat& trainer, const ImportOptions& options,
                        const Changes& changes) {
    Json values = settledValues(config, trainer, options, changes);
    return {config, trainer.does.view ? trainer.does.view(values) : Section(std::move(values), ""), options};
}

Imported readSettings(const TrainerFormat& trainer, const ConfigReading& reading) {
    Imported imported = trainer.does.read(reading);
    if (const std::optional<Step> epoch = reading.options.stepsPerEpoch) {
        imported.project.settings =
            imported.project.settings.with("steps_per_epoch", static_cast<double>(*epoch));
    }
    return imported;
}

Imported importConfig(const Config& config, const TrainerFormat& trainer, const ImportOptions& options) {
    const ConfigReading reading = readingOf(config, trainer, options);
    Strings notices = config.notices;
    trainer.does.screen(reading, notices);
    Imported imported = readSettings(trainer, reading);
    imported.notices.insert(imported.notices.end(), notices.begin(), notices.end());
    imported.source = trainer.traits.source;
    imported.exportTarget =
        trainer.traits.exportTarget.empty() ? trainer.traits.snippet.target : trainer.traits.exportTarget;
    imported.project.config = {trainer.name, config.file.filename().string(), answersIn(options), true};
    return imported;
}

Answers answersIn(const ImportOptions& options) {
    Answers all = options.answers;
    for (const auto& [name, answer] :
         {std::pair("steps", options.steps ? cat(*options.steps) : ""),
          {"steps_per_epoch", options.stepsPerEpoch ? cat(*options.stepsPerEpoch) : ""},
          {"run", options.run},
          {"encoding", options.encoding}}) {
        if (!answer.empty()) {
            all[name] = answer;
        }
    }
    return all;
}

ImportOptions withAnswers(ImportOptions options, Answers answers) {
    const Section kept(answers, "config.answers");
    for (const auto& [name, count] :
         {std::pair("steps", &options.steps), {"steps_per_epoch", &options.stepsPerEpoch}}) {
        if (!*count && answers.contains(name)) {
            *count = kept.whole(name, {}, 1, limits::scheduleSteps);
        }
        answers.erase(name);
    }
    for (const auto& [name, text] : {std::pair("run", &options.run), {"encoding", &options.encoding}}) {
        *text = text->empty() ? kept.text(name, "") : *text;
        answers.erase(name);
    }
    options.answers.merge(answers);
    return options;
}

} // namespace lrlab
