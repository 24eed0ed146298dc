#include "core/project/own_task.h"

#include "core/base/input_error.h"
#include "core/data/edition.h"
#include "core/project/regrouping.h"
#include "core/project/resizing.h"
#include "core/project/same_design.h"
#include "core/project/script_groups.h"

namespace lrlab {
namespace {

/// A schedule has no shape to speak of in fewer.
constexpr Step fewestUsefulSteps = 300;

Project placed(const Project& project) {
    return relocated({.data = project.data, .model = project.model, .folder = project.folder}, {});
}

bool suits(const std::optional<Spec>& model, const DataInfo& data) {
    if (!model || !modelKind(*model).needsData) {
        return false;
    }
    try {
        modelKind(*model).layout(*model, data);
    } catch (const InputError&) {
        return false;
    }
    return true;
}

} // namespace

std::optional<Spec> subjectOf(const Project& project) {
    if (!needsDescription(project.data, project.model)) {
        return std::nullopt;
    }
    const Project whole = placed(project);
    return isScript(whole.model) ? whole.model->with("weights", std::nullopt) : rowsOf(*whole.data);
}

std::string scriptOf(const std::optional<Spec>& spec) {
    return spec && spec->find("script") ? spec->text("script") : std::string();
}

std::string fileNameOf(const Spec& subject) {
    const std::filesystem::path path = subject.text(pathFieldOf(subject));
    return (path.has_filename() ? path : path.parent_path()).filename();
}

bool differs(const Description& a, const Description& b) {
    const auto [quicker, slower] = std::minmax(a.secondsPerBatch, b.secondsPerBatch);
    return std::tie(a.data, a.parameters, a.fixed, a.batches) !=
               std::tie(b.data, b.parameters, b.fixed, b.batches) ||
           slower > 1.3 * quicker;
}

Project withNearSubject(Project project, const std::filesystem::path& folder) {
    const auto nearer = [&](const std::string& path) {
        const std::filesystem::path near = std::filesystem::path(path).lexically_relative(folder);
        return !near.empty() && *near.begin() != ".." && near != "." ? near.string() : path;
    };
    project = relocated(std::move(project), folder);
    if (subjectOf(project)) {
        Spec& subject = isScript(project.model) ? *project.model : *project.data;
        subject = subject.with(pathFieldOf(subject), nearer(subject.text(pathFieldOf(subject))));
    }
    if (project.config) {
        project.config->path = nearer(project.config->path);
    }
    return project;
}

Project withoutRunningScript(Project project) {
    const std::optional<Spec> subject = subjectOf(project);
    if (isScript(project.model) && !project.described) {
        project.model.reset();
    } else if (std::error_code unreadable; subject && subject->find("path") &&
                                           std::filesystem::exists(subject->text("path"), unreadable)) {
        project.described.reset();
    }
    return project;
}

bool fileHasChanged(const Project& a, const Project& b) {
    return a.described && b.described && hasChanged(a.described->data.edition, b.described->data.edition) &&
           sameFiles(subjectOf(a), subjectOf(b));
}

Project withDescription(Project project, Description described) {
    project = followingScript(std::move(project), std::move(described));
    if (const Project whole = placed(project); whole.model) {
        const ModelLayout model = describeTask({whole.data, *whole.model}, project.described).model;
        project.groups = fittedGroups(std::move(project.groups), model);
    }
    return project;
}

Project withOwnData(const Plan& plan, Spec data, const DataInfo& info) {
    Project project = plan.project;
    project.data = std::move(data);
    project.settings = project.settings.with("steps_per_epoch", std::nullopt);
    const std::optional<Spec> before = subjectOf(plan.project);
    const bool isNew =
        !before || !before->find("path") || before->text("path") != placed(project).data->text("path");
    if (project.model && isNew) {
        // They were trained on something else, with other inputs or classes.
        project.model = plan.taskInfo.data.input == info.input ? *project.model
                                                               : project.model->with("weights", std::nullopt);
    }
    for (const Kind* kind : modelKinds()) {
        if (!suits(project.model, info) && suits(Spec(*kind), info)) {
            project.model = Spec(*kind);
        }
    }
    const auto epoch =
        static_cast<double>(stepsPerEpoch(*project.data, info, project.settings.whole("accumulate")));
    if (isNew && project.length.unit() == Duration::Unit::Epochs &&
        project.length.amount() * epoch < fewestUsefulSteps) {
        // In steps, since as many epochs of the next data set could take hours.
        project.length = Duration::ofSteps(fewestUsefulSteps);
    }
    return keepingShape(plan, withDescription(std::move(project), {info}));
}

Project withScript(const Plan& plan, Spec model, Description described) {
    Project project = plan.project;
    project.data.reset();
    project.model = std::move(model);
    if (described.batches > 0) {
        project.settings = project.settings.with("steps_per_epoch", std::nullopt);
    } else if (const std::optional<Step> epoch = plan.timeline.stepsPerEpoch) {
        // A loader with no length has no epoch, and the design may count in them.
        project.settings = project.settings.with("steps_per_epoch", static_cast<double>(*epoch));
        project.length = Duration::ofSteps(plan.timeline.steps);
    }
    return keepingShape(plan, withDescription(std::move(project), std::move(described)));
}

const char* pathFieldOf(const Spec& subject) { return subject.find("script") ? "script" : "path"; }

} // namespace lrlab
