#include "core/engine/host/host_steps.h"

#include "core/engine/gradient.h"
#include "core/models/kinds/layers.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

HostSteps::HostSteps(RunState& run, int threads, bool byAutograd)
    : run_(run), threads_(threads),
      byAutograd_(byAutograd || (run.data && !hasDefaultLayers(run.setup.task.model))), probe_(run.state) {
    if (run.data && !byAutograd_) {
        training_.emplace(run.state, run.data->training, run.order->batchRows(), threads, true);
    }
}

Block HostSteps::take(Step most, Clock::time_point deadline) {
    RunState& run = run_;
    run.updater.beginAt(run.step);
    const Strings tracked = run.objective->tracked();
    const bool byAutograd = byAutograd_ || run.updater.isJoint();
    Block block;
    do {
        const Step step = run.step + std::ssize(block.loss);
        at::Tensor loss;
        run.objective->beginStep(step);
        if (byAutograd) {
            run.objective->useRows(run.order ? run.order->tensor(step) : at::Tensor());
            loss = computeGradient(*run.objective, run.state, run.setup.task.accumulate, Pass::First);
            block.loss.push_back(loss.item<double>());
        } else {
            block.loss.push_back(training_ ? training_->computeGradient(run.order->rows(step))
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
    if (!training_) {
        return run_.objective->validate();
    }
    if (run_.data->validation.count() == 0) {
        return std::nullopt;
    }
    if (!validating_) {
        // Enough rows for the products to run at full speed, and few enough to stay in the cache.
        const double rows = std::clamp(5e6 / run_.info.model.activations, 1.0, 64.0);
        validating_.emplace(run_.state, run_.data->validation, static_cast<std::int64_t>(rows), threads_,
                            false);
    }
    return validating_->score();
}

} // namespace lrlab
