#include "core/engine/kept_checkpoints.h"

#include "core/base/input_error.h"
#include "core/curves/curve.h"
#include "core/protocol/run_memory.h"

namespace lrlab {

std::string_view KeptCheckpoints::find(const RunSetup& setup) const {
    const auto found = files_.find(setup.resumesAt.value_or(0));
    if (setup.resumesFrom != owner_ || found == files_.end()) {
        throw InputError("resumes_from", cat("no checkpoint of run ", setup.resumesFrom, " at step ",
                                             setup.resumesAt.value_or(0), " is kept"));
    }
    return found->second;
}

void KeptCheckpoints::handTo(const RunSetup& setup, const ModelLayout& model) {
    const Step inherited = setup.resumesFrom == owner_ ? setup.resumesAt.value_or(0) : 0;
    files_.erase(files_.upper_bound(inherited), files_.end());
    owner_ = setup.run;
    // Keeping one costs about two steps, and spread over the run they must all fit.
    constexpr Step closest = 64;
    constexpr double most = 64;
    const double bytes = checkpointValues(setup, model) * sizeof(float);
    const auto count = static_cast<Step>(std::min(most, static_cast<double>(budget_) / bytes));
    every_ = count == 0 ? 0 : std::max(closest, stairCount(setup.steps, count + 1));
}

std::optional<Step> KeptCheckpoints::nextDue(RunId run, Step step) const {
    if (run != owner_ || every_ == 0) {
        return std::nullopt;
    }
    return step - step % every_ + every_;
}

bool KeptCheckpoints::keep(Step step, std::string file) {
    std::size_t bytes = file.size();
    for (const auto& kept : files_) {
        bytes += kept.second.size();
    }
    if (bytes > budget_) {
        every_ = 0;
        return false;
    }
    files_[step] = std::move(file);
    return true;
}

} // namespace lrlab
