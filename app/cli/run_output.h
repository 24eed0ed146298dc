#pragma once

#include "app/cli/commands.h"
#include "core/base/folder_lock.h"
#include "core/client/run.h"
#include "core/store/run_folder.h"

#include <chrono>

namespace lrlab::cli {

/// Makes the folder if it can. Throws an InputError while another command writes to it.
std::unique_ptr<FolderLock> claimOutput(const std::filesystem::path& folder);

/// The folder of `train --out`.
class RunOutput {
public:
    /// Throws an InputError when the folder may not be written. `resumed` is null for a run from step 0.
    RunOutput(const RunFlags& flags, const std::string& projectFile, const Project& project,
              const SavedRun* resumed);

    /// Has the run's state written when that is due. A failure is a notice, since the run is worth more.
    void keepUpWith(Run& run);
    /// For a run that has ended in any way.
    void finish(const Run& run);

private:
    using Clock = std::chrono::steady_clock;

    void write(const RunRecord& record);

    std::string folder_;
    std::unique_ptr<FolderLock> lock_;
    const SavedRun* resumed_;
    std::chrono::duration<double> interval_;
    std::chrono::duration<double> wait_;
    Clock::time_point waitingSince_ = Clock::now();
    /// When the steps or validations last grew. An engine sends its files after those.
    Clock::time_point progressed_;
    std::pair<Step, Step> progress_;
    /// The step of this run's checkpoint in the folder.
    std::optional<Step> checkpointed_;
    /// The folder holds another run, which the first write must keep.
    bool mustKeepEarlier_ = true;
    std::filesystem::path earlier_;
    bool warned_ = false;
};

} // namespace lrlab::cli
