#include "core/engine/host/host_steps.h"

#include "core/engine/gradient.h"

#include <ATen/ops/tensor.h>

#include <cmath>

namespace lrlab {

HostSteps::HostSteps(RunState& run, int threads, bool byAutograd)
    : run_(run), threads_(threads), byAutograd_(byAutograd), probe_(run.state) {}

Block HostSteps::take(Step most, Clock::time_point deadline) {
    RunState& run = run_;
    run.updater.beginAt(run.step);
    const Strings tracked = run.objective->tracked();
    const bool byAutograd = byAutograd_ || run.updater.isJoint();
    if (run.data && !byAutograd && run.step >= trainingUntil_) {
        training_.emplace(run, threads_, true);
        trainingUntil_ = run.updater.nextChange(run.step);
    }
    Block block;
    do {
        const Step step = run.step + std::ssize(block.loss);
        at::Tensor loss;
        run.objective->beginStep(step);
        if (byAutograd) {
            if (run.order) {
                const DropoutKey key = dropoutKey(run.setup.task.seed, step);
                run.objective->useBatches(run.order->tensor(step),
                                          at::tensor(at::ArrayRef(key), at::kInt).unsqueeze(1));
            }
            loss = computeGradient(*run.objective, run.state, run.setup.task.accumulate, Pass::First);
            block.loss.push_back(loss.item<double>());
        } else {
            block.loss.push_back(run.data ? training_->computeGradient(run.order->rows(step), step)
                                          : run.objective->gradientOnHost().value());
        }
        for (const std::string& name : tracked) {
            block.extras[name].push_back(run.state[name].item<double>());
        }
        if (!std::isfinite(block.loss.back())) {
            break;
        }
        const GroupIndices& sampled = run.sampledGroups(step);
        probe_.beforeUpdate(sampled);
        if (run.updater.isJoint()) {
            run.updater.updateJointly(run.table, step, loss);
        } else {
            run.updater.updateOnHost(run.table, step);
        }
        probe_.afterUpdate(sampled, step, block.samples);
    } while (std::ssize(block.loss) < most && Clock::now() < deadline);
    return block;
}

std::optional<Scores> HostSteps::validate() {
    if (!run_.data || byAutograd_) {
        return run_.objective->validate();
    }
    if (run_.data->validation.count() == 0) {
        return std::nullopt;
    }
    if (!validating_) {
        validating_.emplace(run_, threads_, false);
    }
    return validating_->score();
}

} // namespace lrlab
