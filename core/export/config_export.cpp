#include "core/export/config_export.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/configs/trainers.h"
#include "core/export/draft.h"
#include "core/project/tied_edits.h"

namespace lrlab {
namespace {

namespace fs = std::filesystem;

bool isLinkedTo(const Project& project, const fs::path& file) {
    std::error_code absent;
    return project.config &&
           (file.empty() || fs::equivalent(project.folder / project.config->path, file, absent));
}

Approximation approximationOf(const Plan& design, const Rewrite& rewrite) {
    const auto rateOf = [](const Plan& plan) {
        const std::size_t group = mainGroupOf(plan);
        const Curve& curve = plan.rate(group).curve;
        return Curve(
            curve.steps(),
            [curve, scale = plan.groups[group].lrScale](Step step) { return curve.at(step) * scale; },
            curve.turns());
    };
    return {rateOf(design), rateOf(*rewrite.applied), rewrite.gaps.rate};
}

const TrainerFormat& trainerFor(const Config& config, const ImportOptions& answers) {
    if (const TrainerFormat* trainer = trainerOf(config, answers)) {
        return *trainer;
    }
    if (const std::string other = otherTrainerOf(config); !other.empty() || config.own.contains("lrlab")) {
        throw InputError("", other.empty() ? "the file is a project, and no trainer's config"
                                           : cat("the file looks like a config of ", other,
                                                 ", which lrlab does not write"));
    }
    Strings names;
    std::ranges::transform(trainers(), std::back_inserter(names), &Kind::name);
    throw ImportQuestion(ImportQuestion::Need::Format, "", "nothing shows which trainer this is for", names);
}

/// The epoch of a design's own small task says nothing of the real run's.
void settleAnswers(const Plan& design, const ConfigSource& source, ExportOptions& options,
                   ImportOptions& answers) {
    answers.stepsPerEpoch = options.stepsPerEpoch ? options.stepsPerEpoch : answers.stepsPerEpoch;
    if (!answers.stepsPerEpoch && !design.task && !options.steps) {
        answers.stepsPerEpoch = design.timeline.stepsPerEpoch;
    }
    if (isLinkedTo(design.project, source.file)) {
        const ConfigLink& link = *design.project.config;
        answers = withAnswers(std::move(answers), link.answers);
        answers.format = answers.format.empty() ? link.format : answers.format;
        options.steps = options.steps ? options.steps : link.steps;
    }
    options.steps = options.steps == design.timeline.steps ? std::nullopt : options.steps;
    if (options.steps || answers.stepsPerEpoch != design.timeline.stepsPerEpoch) {
        options.stepsPerEpoch = answers.stepsPerEpoch;
    }
}

Draft draftOf(const Plan& design, const ExportOptions& options) {
    Draft draft = makeDraft(design, options);
    if (options.steps && design.project.config) {
        draft.plan.project.config = design.project.config;
        draft.plan = *makePlan(keepingTie(design, draft.plan.project));
    }
    return draft;
}

Export snippetExport(const TrainerFormat& trainer, Draft& draft) {
    // Its own notices say so, where the trainer keeps none.
    draft.averaging.clear();
    const Rewrite rewrite = writeSnippet(draft.plan, trainer, {.answers = draft.answers});
    for (const Compromise& made : rewrite.gaps.compromises) {
        draft.compromise(made);
    }
    for (const std::string& notice : rewrite.gaps.notices) {
        draft.notice(notice);
    }
    Export made = textExport(trainer.traits.snippet.fileName, rewrite.text);
    made.approximation = approximationOf(draft.plan, rewrite);
    return made;
}

} // namespace

ConfigSource readConfigSource(const fs::path& file) {
    // A byte-order mark may make four bytes of each letter.
    return {realFileOf(file), readFile(file, 4 * configBytes)};
}

Approximation ConfigExport::approximation() const { return approximationOf(*design, rewrite); }

ConfigExport exportInto(const Plan& design, const ConfigSource& source, ExportOptions options,
                        ImportOptions answers) {
    settleAnswers(design, source, options, answers);
    Draft draft = draftOf(design, options);
    const bool isWhole = design.project.config && design.project.config->isImported;
    ConfigExport made{.oldText = decodeText(source.bytes, answers.encoding), .notices = draft.notices};
    if (source.file.empty() && source.bytes.empty()) {
        made.trainer = &findTrainer(answers.format, "config.format");
        made.rewrite = writeSnippet(draft.plan, *made.trainer, answers);
    } else {
        const Config config = parseConfig(made.oldText, source.file, answers);
        made.trainer = &trainerFor(config, answers);
        made.rewrite = rewriteConfig(draft.plan, config, *made.trainer, answers, isWhole);
    }
    made.bytes = encodeLike(source.bytes, answers.encoding, made.rewrite.text);
    made.notices.insert(made.notices.end(), made.rewrite.gaps.notices.begin(),
                        made.rewrite.gaps.notices.end());
    if (draft.resumption) {
        made.notices.push_back(cat("to resume the run at step ", grouped(draft.resumption->step), ": ",
                                   made.trainer->traits.resuming));
    }
    made.link = {made.trainer->name, source.file.string(), answersIn(answers), isWhole, options.steps};
    made.design = std::make_shared<const Plan>(std::move(draft.plan));
    return made;
}

Project withSettingsOf(const Plan& design, const Project& read) {
    Project project = withRecipe(design.project, recipeOf(read));
    project.length = read.length.steps({}, "") == design.timeline.steps ? project.length : read.length;
    for (const char* name : {"steps_per_epoch", "accumulate", "clip_norm", "spare_norms", "layer_decay"}) {
        const Spec::Values& given = read.settings.given();
        // A task has its own epoch and batches.
        if (!design.task ||
            (name != std::string_view("steps_per_epoch") && name != std::string_view("accumulate"))) {
            project.settings = project.settings.with(
                name, given.contains(name) ? std::optional(given.at(name)) : std::nullopt);
        }
    }
    return project;
}

Project withApplied(const Plan& design, const ConfigExport& exported) {
    Project whole = withSettingsOf(design, exported.rewrite.applied->project);
    const auto isOfRate = [](const Compromise& made) { return made.field == "lr" || made.field == "steps"; };
    if (!std::ranges::all_of(exported.rewrite.gaps.compromises, isOfRate) || !whole.groups.empty() ||
        !design.project.groups.empty()) {
        return whole;
    }
    Project project = design.project;
    project.length = whole.length;
    project.curves[Channel::Lr] = whole.curves[Channel::Lr];
    if (whole.settings.find("steps_per_epoch")) {
        project.settings = project.settings.with("steps_per_epoch", whole.settings.number("steps_per_epoch"));
    }
    return project;
}

bool saveConfig(const ConfigSource& source, const std::string& bytes) {
    if (readConfigSource(source.file).bytes != source.bytes) {
        return false;
    }
    if (bytes != source.bytes) {
        writeFile(source.file, bytes);
    }
    return true;
}

const std::vector<ExportTarget>& trainerTargets() {
    static const std::vector<ExportTarget> targets = [] {
        std::vector<ExportTarget> all;
        for (const Kind* kind : trainers()) {
            const TrainerFormat& trainer = findTrainer(kind->name);
            if (const TrainerFormat::Snippet& snippet = trainer.traits.snippet; !snippet.target.empty()) {
                all.push_back(
                    {{.name = snippet.target,
                      .label = cat(trainer.label, snippet.syntax == Syntax::Flags ? " flags" : " config"),
                      .help = trainer.help},
                     [&trainer](Draft& draft) { return snippetExport(trainer, draft); },
                     {},
                     [&trainer](const ResumePoint&) { return trainer.traits.resuming + "."; }});
            }
        }
        return all;
    }();
    return targets;
}

const TrainerFormat* trainerOfTarget(std::string_view target) {
    for (const Kind* kind : trainers()) {
        if (const TrainerFormat& trainer = findTrainer(kind->name); trainer.traits.snippet.target == target) {
            return &trainer;
        }
    }
    return nullptr;
}

} // namespace lrlab
