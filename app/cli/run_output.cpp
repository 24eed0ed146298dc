#include "app/cli/run_output.h"

#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/project/own_task.h"
#include "core/project/project_file.h"
#include "core/project/same_design.h"

#include <utility>

namespace lrlab::cli {
namespace {

bool holds(const std::filesystem::path& file, const std::string& bytes) {
    std::error_code absent;
    return std::filesystem::file_size(file, absent) == bytes.size() && readFile(file, bytes.size()) == bytes;
}

} // namespace

std::unique_ptr<FolderLock> claimOutput(const std::filesystem::path& folder) {
    std::error_code reportedByTheWriter;
    std::filesystem::create_directories(folder, reportedByTheWriter);
    auto lock = std::make_unique<FolderLock>(folder);
    if (!lock->holdAlone()) {
        throw InputError("", cat("another lrlab is using ", folder.string(), "; choose another folder"));
    }
    return lock;
}

RunOutput::RunOutput(const RunFlags& flags, const std::string& projectFile, const Project& project,
                     const SavedRun* resumed)
    : folder_(flags.out), lock_(claimOutput(folder_)), resumed_(resumed), interval_(flags.checkpointEvery),
      wait_(interval_) {
    if (resumed && resumed->liesIn(folder_)) {
        checkpointed_ = resumed->header.step;
        mustKeepEarlier_ = !resumed->project || !sameDesign(*resumed->project, project) ||
                           fileHasChanged(*resumed->project, project);
    }
    // A run that goes on in its own folder may read the project there, unless rewriting would lose comments.
    const bool mayRewrite = checkpointed_ && !readProject(projectFile).hasComments;
    prepareRunFolder(folder_, project, mayRewrite ? "" : projectFile, resumed);
}

void RunOutput::keepUpWith(Run& run) {
    const Clock::time_point asked = Clock::now();
    if (const std::pair progress(run.record().steps(), run.record().series(metric::validationLoss).size());
        std::exchange(progress_, progress) != progress) {
        progressed_ = asked;
    }
    if (interval_.count() == 0 || asked - waitingSince_ < wait_ ||
        run.record().steps() <= checkpointed_.value_or(run.inheritedSteps())) {
        return;
    }
    run.snapshot([this, asked](const RunRecord& record) {
        try {
            write(record);
        } catch (const std::exception& error) {
            if (!std::exchange(warned_, true)) {
                printNotice(cat("the run goes on, but no new checkpoint is kept for now: ", error.what()));
            }
        }
        waitingSince_ = Clock::now();
        // However large the files, writing them takes under a tenth of the time.
        wait_ = std::max<std::chrono::duration<double>>(interval_,
                                                        10 * (waitingSince_ - std::max(asked, progressed_)));
    });
}

void RunOutput::write(const RunRecord& record) {
    if (mustKeepEarlier_) {
        earlier_ = keepEarlierRun(folder_);
        mustKeepEarlier_ = false;
    }
    try {
        writeRunFolder(folder_, record, {record.weights, record.checkpoint, record.average}, resumed_,
                       checkpointed_.has_value());
    } catch (const std::exception&) {
        // If only the weights found no room, the next try must leave this checkpoint alone.
        if (holds(std::filesystem::path(folder_) / checkpointFileName, record.checkpoint)) {
            checkpointed_ = record.steps();
        }
        throw;
    }
    if (!record.checkpoint.empty()) {
        checkpointed_ = record.steps();
    }
}

void RunOutput::finish(const Run& run) {
    const RunRecord& record = run.record();
    write(record);
    if (!earlier_.empty() && !dropIfRepeated(earlier_, folder_)) {
        printNotice(cat("the run that was in ", folder_, " is kept in ", earlier_.string()));
    }
    if (record.checkpoint.empty() && checkpointed_) {
        printNotice(
            cat("the checkpoint and weights in ", folder_, " are still those of step ", *checkpointed_));
    } else if (record.checkpoint.empty() && record.status && record.status != RunStatus::Diverged) {
        printNotice("the engine sent no checkpoint, so this run cannot be resumed");
    }
}

} // namespace lrlab::cli
