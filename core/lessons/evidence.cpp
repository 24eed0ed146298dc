#include "core/lessons/evidence.h"

#include "core/experiments/surveys.h"

namespace lrlab {

RunRecord Evidence::train(const RunOptions& options) const {
    Run run(plan_, engine_.send, options);
    engine_.conduct(run);
    if (!run.record().isComplete()) {
        throw std::runtime_error("a run was stopped");
    }
    return run.record();
}

const Path& Evidence::path() { return path_ ? *path_ : path_.emplace(tracePath(*plan_)); }

const RunRecord& Evidence::run() {
    return run_ ? *run_ : run_.emplace(train({.fetchWeights = true, .sampleGroups = true}));
}

const std::vector<event::Sharpness>& Evidence::sharpness() {
    if (!sharpness_) {
        sharpness_ = isSurface(plan_->project.model)
                         ? sharpnessAlong(*plan_, path())
                         : train(surveyOptions(*plan_, Survey::Sharpness)).sharpness;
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
