#include "core/engine/host/host_steps.h"

#include "core/engine/gradient.h"

#include <ATen/ops/tensor.h>

#include <cmath>

namespace lrlab {

HostSteps::HostSteps(RunState& run, int threads, bool byAutograd)
    : run_(run), threads_(threads), byAutograd_(byAutograd), probe_(run) {}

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
        } else if (const std::optional<double> value =
                       run.data ? training_->computeGradient(*run.order, step, deadline)
                                : run.objective->gradientOnHost()) {
            block.loss.push_back(*value);
        } else {
            break;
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
        if (run.average) {
            run.average->updateOnHost();
        }
        probe_.afterUpdate(sampled, step, block.samples);
    } while (std::ssize(block.loss) < most && Clock::now() < deadline);
    return block;
}

void HostSteps::addScores(ScoreSums& sums) {
    if (byAutograd_) {
        run_.objective->addScores(sums);
        return;
    }
    if (!validating_) {
        validating_.emplace(run_, threads_, false);
    }
    validating_->addScores(sums);
}

} // namespace lrlab
