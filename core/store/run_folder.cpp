#include "core/store/run_folder.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/project/project_file.h"
#include "core/project/read_files.h"
#include "core/project/same_design.h"
#include "core/store/runs_home.h"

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

/// Says why the run differs from an unbroken one, if it does.
constexpr const char* inexactFileName = "inexact.txt";
constexpr std::array runFileNames{projectFileName, metricsFileName,    weightsFileName,
                                  averageFileName, checkpointFileName, inexactFileName};

} // namespace

std::optional<Project> projectIn(const fs::path& folder) try {
    return readProject(folder / projectFileName).project;
} catch (const InputError&) {
    return std::nullopt;
}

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
    saved.project = projectIn(folder);
    if (fs::exists(folder / inexactFileName, unreadable)) {
        saved.inexact = trim(readFile(folder / inexactFileName, limits::projectBytes));
    }
    // Format 1 kept the data's edition only there.
    if (saved.header.data.edition.empty() && saved.project && saved.project->described) {
        saved.header.data.edition = saved.project->described->data.edition;
    }
    return saved;
}

void prepareRunFolder(const fs::path& folder, const Project& project, const fs::path& projectFile,
                      const SavedRun* resumed) {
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
    for (const char* name : runFileNames) {
        requireUnread(folder / name, project, projectFile);
        if (fs::exists(folder / name) && !holdsRun(folder) && !(resumed && resumed->liesIn(folder))) {
            throw InputError("", cat(folder.string(), " is not a run's folder and its ", name,
                                     " would be lost; choose another"));
        }
    }
}

fs::path keepEarlierRun(const fs::path& folder) {
    if (!fs::exists(folder / metricsFileName)) {
        return {};
    }
    int number = 1;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "earlier", absent)) {
        number = std::max(
            number,
            static_cast<int>(std::min(parseNumber(entry.path().filename().string()).value_or(0), 1e9)) + 1);
    }
    const fs::path earlier = folder / "earlier" / cat(number);
    fs::create_directories(earlier);
    const std::optional<Project> project = projectIn(folder);
    for (const char* name : runFileNames) {
        if (project && name == projectFileName) {
            // Its paths start somewhere else now.
            writeProject(*project, earlier / name);
        } else if (std::error_code noLinks; fs::exists(folder / name)) {
            // Files are replaced and never rewritten, so a link keeps the old one and takes no room.
            if (fs::create_hard_link(fs::canonical(folder / name), earlier / name, noLinks); noLinks) {
                fs::copy_file(folder / name, earlier / name);
            }
        }
    }
    return earlier;
}

bool dropIfRepeated(const fs::path& earlier, const fs::path& folder) {
    const auto isRepeated = [&](const char* name) {
        const auto bytes = [](std::string read) { return read; };
        return fs::exists(earlier / name) == fs::exists(folder / name) &&
               (!fs::exists(folder / name) ||
                readPart(earlier / name, bytes) == readPart(folder / name, bytes));
    };
    const std::optional<Project> before = projectIn(earlier);
    const std::optional<Project> now = projectIn(folder);
    if (!before || !now || !sameDesign(*before, *now) || !isRepeated(metricsFileName) ||
        !isRepeated(checkpointFileName)) {
        return false;
    }
    fs::remove_all(earlier);
    std::error_code notEmpty;
    fs::remove(earlier.parent_path(), notEmpty);
    return true;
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
        writeStoredProject(result.plan->project, folder / projectFileName);
    }
    if (result.inexact.empty()) {
        fs::remove(folder / inexactFileName);
    } else {
        writeFile(folder / inexactFileName, result.inexact + '\n');
    }
    if (!files.checkpoint.empty()) {
        writeFile(folder / checkpointFileName, files.checkpoint);
    }
    for (const auto& [name, bytes] :
         {std::pair(weightsFileName, files.weights), {averageFileName, files.average}}) {
        if (!bytes.empty()) {
            writeFile(folder / name, bytes);
        } else if (!inPlace || !files.weights.empty()) {
            fs::remove(folder / name);
        }
    }
}

} // namespace lrlab
