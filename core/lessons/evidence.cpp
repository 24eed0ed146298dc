#include "core/lessons/evidence.h"

#include "core/base/input_error.h"
#include "core/experiments/probe_runs.h"

namespace lrlab {

RunRecord Evidence::train(const RunOptions& options) const {
    Run run(plan_, engine_.send, options);
    engine_.conduct(run);
    if (!run.record().isComplete()) {
        throw std::runtime_error("a run was stopped");
    }
    return run.record();
}

const Path& Evidence::path() {
    if (!path_ && path_.emplace(tracePath(*plan_)).steps() < plan_->timeline.steps && !path_->diverged()) {
        throw InputError("", cat("a racer iterates so often that only its first ",
                                 counted(path_->steps(), "step"), " can be followed"));
    }
    return *path_;
}

const RunRecord& Evidence::run() {
    return run_ ? *run_ : run_.emplace(train({.fetchWeights = true, .sampleGroups = true}));
}

const std::vector<event::Sharpness>& Evidence::sharpness() {
    if (!sharpness_) {
        sharpness_ = isSurface(plan_->project.model)
                         ? sharpnessAlong(*plan_, path())
                         : train(probeOptions(*plan_, ProbeKind::Sharpness)).sharpness;
    }
    return *sharpness_;
}

const RateFinder& Evidence::rangeTest() {
    if (!finder_) {
        finder_ = std::make_unique<RateFinder>(plan_, engine_.send);
        engine_.conduct(*finder_);
        if (finder_->stopped()) {
            throw std::runtime_error("a range test was stopped");
        }
    }
    return *finder_;
}

} // namespace lrlab
