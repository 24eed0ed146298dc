#include "core/store/run_folder.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/project/project_file.h"

#include <unistd.h>

#include <fstream>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

bool holdsRun(const fs::path& folder) {
    std::string header;
    std::getline(std::ifstream(folder / metricsFileName), header);
    return header.starts_with("step,loss,") && header.find("lr/") != std::string::npos;
}

template <class Read> auto readPart(const fs::path& path, const Read& read) {
    return concerning(path, [&] { return read(readFile(path, std::numeric_limits<std::ptrdiff_t>::max())); });
}

} // namespace

bool SavedRun::liesIn(const fs::path& other) const {
    std::error_code unreadable;
    return fs::equivalent(folder, other, unreadable);
}

SavedRun readSavedRun(const fs::path& folder) {
    std::error_code unreadable;
    if (!fs::exists(folder / checkpointFileName, unreadable)) {
        throw InputError(
            folder.string(),
            holdsRun(folder)
                ? "this run has no checkpoint: it diverged, failed, or was made by an engine or a "
                  "version that keeps none. If it has weights, model.weights can start from them"
                : cat("expected a folder that train --out wrote, with a ", checkpointFileName));
    }
    SavedRun saved{.folder = folder};
    readPart(folder / checkpointFileName, [&](std::string bytes) {
        saved.checkpoint = std::move(bytes);
        saved.header = parseCheckpoint(saved.checkpoint).header;
    });
    saved.rows = readPart(folder / metricsFileName, [&](const std::string& bytes) {
        return parseCheckpointedRows(bytes, saved.header.step);
    });
    return saved;
}

void prepareRunFolder(const fs::path& folder, const Strings& inputs, const SavedRun* resumed) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error || ::access(folder.c_str(), W_OK) != 0) {
        throw InputError("", cat("cannot write to the folder ", folder.string(), ": ",
                                 error ? error.message() : std::generic_category().message(errno)));
    }
    if (fs::exists(folder / cardFileName) && holdsRun(folder)) {
        throw InputError("",
                         cat(folder.string(), " holds a run that the window keeps; choose another folder"));
    }
    for (const char* name : {projectFileName, metricsFileName, weightsFileName, checkpointFileName}) {
        for (const std::string& input : inputs) {
            if (fs::equivalent(folder / name, input, error) || fs::equivalent(folder, input, error)) {
                throw InputError(
                    "", cat("this run reads ", input, " and would overwrite it; choose another folder"));
            }
        }
        if (fs::exists(folder / name) && !holdsRun(folder) && !(resumed && resumed->liesIn(folder))) {
            throw InputError("", cat(folder.string(), " is not a run's folder and its ", name,
                                     " would be lost; choose another"));
        }
    }
}

void writeRunFolder(const fs::path& folder, const RunResult& result, RunFiles files, const SavedRun* resumed,
                    bool again) {
    // At no moment may a checkpoint lie beside another run's rows. The one that this run went on from suits
    // the new rows too, so it and its weights stay until later ones take their place.
    const bool inPlace = again || (resumed && resumed->liesIn(folder));
    if (!inPlace) {
        fs::remove(folder / checkpointFileName);
    }
    const RunResult none;
    writeFile(folder / metricsFileName,
              [&](std::ostream& out) { writeMetrics(out, result, resumed ? resumed->rows : none); });
    if (result.plan) {
        writeProject(result.plan->project, folder / projectFileName);
    }
    if (!files.checkpoint.empty()) {
        writeFile(folder / checkpointFileName, files.checkpoint);
    }
    if (!files.weights.empty()) {
        writeFile(folder / weightsFileName, files.weights);
    } else if (!inPlace) {
        fs::remove(folder / weightsFileName);
    }
}

} // namespace lrlab
