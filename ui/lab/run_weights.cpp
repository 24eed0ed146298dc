#include "ui/lab/run_weights.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "core/project/own_task.h"
#include "core/store/run_folder.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace lrlab::ui {

std::string finalWeights(const RunEntry& entry) {
    const bool isAveraged = entry.result->averageIsBetter();
    if (entry.training && !entry.training->record().weights.empty()) {
        return isAveraged ? entry.training->record().average : entry.training->record().weights;
    }
    // Those of a run that has been continued are of its stop.
    if (!entry.weightsFile.empty() && !entry.training) {
        const auto file = isAveraged ? entry.weightsFile.parent_path() / averageFileName : entry.weightsFile;
        return concerning(file, [&] { return readFile(file, std::numeric_limits<std::ptrdiff_t>::max()); });
    }
    if (!entry.result->plan) {
        throw std::runtime_error(
            cat("run #", entry.number, " was trained elsewhere, so it has no weights here"));
    }
    const bool sound = entry.result->status && entry.result->status != RunStatus::Diverged;
    throw std::runtime_error(
        cat("run #", entry.number,
            !entry.result->done() ? " has not ended yet"
            : sound ? " is too large to keep its weights here; train it with lrlab-cli and --out"
                    : " did not end well, so it has no weights"));
}

std::filesystem::path keepWeights(const RunEntry& entry, const QString& projectPath) {
    const std::string weights = finalWeights(entry);
    const QFileInfo project(projectPath.isEmpty() ? std::filesystem::path()
                                                  : realFileOf(projectPath.toStdString()));
    const QString folder =
        projectPath.isEmpty() ? QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/weights"
                              : project.dir().filePath(project.completeBaseName() + "-weights");
    const QByteArray digest =
        QCryptographicHash::hash(QByteArrayView(weights), QCryptographicHash::Sha256).toHex().left(10);
    const std::filesystem::path file = std::filesystem::path(folder.toStdString()) /
                                       cat(digest.toStdString(), "-run", entry.number, ".safetensors");
    std::filesystem::create_directories(file.parent_path());
    writeFile(file, weights);
    return file;
}

Project startingFrom(const Plan& design, const Plan& source, const std::filesystem::path& file) {
    const bool beside =
        !design.project.folder.empty() && file.parent_path().parent_path() == design.project.folder;
    Spec model = source.project.model->with(
        "weights", (beside ? file.lexically_relative(design.project.folder) : file).string());
    const auto& data = design.project.data;
    if (model.kind().findField("new_head")) {
        const bool sameClasses = !data || rowsOf(*data) == rowsOf(*source.project.data);
        model = model.with("new_head", sameClasses ? std::nullopt : std::optional<Value>(true));
    }
    if (isScript(model)) {
        return withScript(design, model.with("script", scriptOf(source.task->model)),
                          *source.project.described);
    }
    Project base = design.project;
    if (!data && source.project.data) {
        base = withData(*makePlan(withModel(design, std::nullopt)), source.task->data);
        base.described = source.project.described;
    }
    return withModel(*makePlan(base), model);
}

} // namespace lrlab::ui
