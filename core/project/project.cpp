#include "core/project/project.h"

#include <algorithm>

namespace lrlab {
namespace fs = std::filesystem;

const Kind& settingsKind() {
    static const Kind kind{
        .name = "project",
        .fields = {
            {.name = "steps_per_epoch",
             .label = "Epoch steps",
             .help = "The steps in an epoch, for a project with no data.",
             .type = FieldType::Whole,
             .bounds = Bounds::between(1, limits::wholeNumber),
             .placeholder = "none",
             .advanced = true},
            {.name = "seed",
             .label = "Seed",
             .help = "Decides the first weights and the order of the batches.",
             .type = FieldType::Whole,
             .fallback = 0.0,
             .bounds = Bounds::between(0, limits::wholeNumber),
             .advanced = true},
            {.name = "accumulate",
             .label = "Accumulate",
             .help = "Batches whose gradients are averaged into one step.",
             .type = FieldType::Whole,
             .fallback = 1.0,
             .bounds = Bounds::between(1, 1e6),
             .advanced = true},
            {.name = "clip_norm",
             .label = "Clip norm",
             .help = "Scales the whole gradient down when its norm is above this.",
             .bounds = Bounds::above(0),
             .placeholder = "off",
             .advanced = true},
            {.name = "ema",
             .label = "EMA decay",
             .help = "Keeps a moving average of all the weights with this decay, such as 0.99, and "
                     "validates it too.",
             .bounds = Bounds::fraction(),
             .placeholder = "off",
             .advanced = true},
            {.name = "spare_norms",
             .label = "Spare norms",
             .help = "No weight decay on biases and norms: what has fewer than two dimensions.",
             .type = FieldType::Flag,
             .fallback = false,
             .advanced = true},
            {.name = "layer_decay",
             .label = "Layer decay",
             .help =
                 "Each block gets this share of the next one's rate, such as 0.8, and the head the whole.",
             .bounds = {.low = 0, .high = 1, .lowExcluded = true},
             .placeholder = "off",
             .advanced = true},
            {.name = "validate_every",
             .label = "Validate every",
             .help = "How often to validate: steps, a share such as 10%, or epochs such as 1ep.",
             .type = FieldType::Duration,
             .placeholder = "automatic",
             .advanced = true}}};
    return kind;
}

Field depthField() { return wholeField("depth", "Depth", "", 0.0, Bounds::between(0, 1e6)); }

Task makeTask(std::optional<Spec> data, Spec model, const Spec& settings) {
    const auto given = [&](const char* name) {
        return settings.find(name) ? std::optional(settings.number(name)) : std::nullopt;
    };
    return {.data = std::move(data),
            .model = std::move(model),
            .seed = settings.whole("seed"),
            .accumulate = settings.whole("accumulate"),
            .clipNorm = given("clip_norm"),
            .ema = given("ema")};
}

Recipe recipeOf(const Project& project) { return {project.optimizers, project.curves, project.groups}; }

Project withRecipe(Project project, Recipe recipe) {
    project.optimizers = std::move(recipe.optimizers);
    project.curves = std::move(recipe.curves);
    project.groups = std::move(recipe.groups);
    return project;
}

const char* lengthKey(const Project& project) {
    return project.length.unit() == Duration::Unit::Epochs ? "epochs" : "steps";
}

std::vector<Group> effectiveGroups(const Project& project) {
    return project.groups.empty() ? std::vector<Group>{{.name = "all", .match = {"*"}}} : project.groups;
}

Project withExplicitGroups(Project project) {
    project.groups = effectiveGroups(project);
    return project;
}

bool sparesNorms(const Project& project, const Group& group) {
    return group.sparesNorms.value_or(project.settings.flag("spare_norms"));
}

double layerShare(const Project& project, const Group& group) {
    const Spec& settings = project.settings;
    return settings.find("layer_decay")
               ? std::pow(settings.number("layer_decay"), static_cast<double>(group.depth))
               : 1;
}

bool hasDepths(const Project& project) { return std::ranges::any_of(project.groups, &Group::depth); }

Project withoutDepths(Project project) {
    for (Group& group : project.groups) {
        group.depth = 0;
    }
    return project;
}

const Optimizers& optimizersOf(const Project& project, std::size_t group) {
    const bool own = !project.groups.empty() && !project.groups[group].optimizers.empty();
    return own ? project.groups[group].optimizers : project.optimizers;
}

Project relocated(Project project, const fs::path& folder) {
    const auto moved = [&](const std::string& path) {
        std::error_code unresolved;
        const fs::path whole = fs::absolute(project.folder / path, unresolved);
        const fs::path near = folder.empty() ? fs::path() : fs::relative(whole, folder, unresolved);
        return path.empty() || fs::path(path).is_absolute() ? path : (near.empty() ? whole : near).string();
    };
    const auto move = [&](std::optional<Spec>& spec) {
        if (!spec) {
            return;
        }
        for (const Field& field : spec->kind().fields) {
            if (field.type == FieldType::Path && spec->find(field.name)) {
                spec = spec->with(field.name, moved(spec->text(field.name)));
            }
        }
    };
    if (folder.empty() || folder != project.folder) {
        move(project.data);
        move(project.model);
        if (project.config) {
            project.config->path = moved(project.config->path);
        }
    }
    project.folder = folder;
    return project;
}

} // namespace lrlab
