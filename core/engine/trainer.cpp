#include "core/engine/trainer.h"

#include "core/analysis/smoothing.h"
#include "core/base/input_error.h"
#include "core/engine/gradient.h"
#include "core/engine/tensor_files.h"
#include "core/store/checkpoint.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <chrono>

namespace lrlab {
namespace {

/// About a frame, which keeps curves live and Pause quick.
constexpr double blockSeconds = 0.015;
constexpr double longestBlock = 1024;

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace

Trainer::Trainer(RunSetup setup, const TaskInfo& info, const Dataset* data, c10::Device device,
                 bool fusedUpdates, std::string_view checkpoint, SendEvent send)
    : setup_(std::move(setup)), send_(std::move(send)),
      state_(info.model, setup_.groups, setup_.task.seed, device),
      objective_(makeObjective(setup_.task, info, data, state_)), tracked_(objective_->tracked()),
      updater_(setup_, state_, *objective_, fusedUpdates), probe_(setup_, state_, fusedUpdates),
      step_(setup_.resumesAt.value_or(0)), table_(setup_.groups, step_) {
    if (setup_.resumesAt) {
        under("checkpoint", [&] { resume(checkpoint); });
    } else if (setup_.task.model.find("weights")) {
        loadStartingWeights(state_, setup_, info.model);
    }
}

void Trainer::resume(std::string_view file) {
    const Checkpoint checkpoint = parseCheckpoint(file);
    if (checkpoint.header.step != step_) {
        throw InputError("",
                         cat("expected one of step ", step_, ", got one of step ", checkpoint.header.step));
    }
    StoredTensors model;
    for (const auto& [key, tensor] : checkpoint.tensors) {
        if (key.starts_with(modelPrefix)) {
            model[key.substr(std::string_view(modelPrefix).size())] = tensor;
        }
    }
    loadModel(state_, setup_.groups, model);
    updater_.restore(step_, checkpoint.tensors);
}

std::string Trainer::checkpointFile() const {
    NamedTensors tensors;
    for (const auto& [name, tensor] : state_.tensors()) {
        tensors[modelPrefix + name] = tensor;
    }
    updater_.save(tensors);
    return tensorFile(tensors, checkpointMetadata(checkpointHeader(setup_.task, step_)));
}

bool Trainer::advance() {
    const auto start = Clock::now();
    const Step length = blockLength();
    event::Metrics metrics = readBack(takeSteps(length));
    const event::Statistics statistics = probe_.take(step_ + std::ssize(finiteStart(metrics.loss)));
    const double fitting = blockSeconds * static_cast<double>(length) / secondsSince(start);
    stepsPerBlock_ = static_cast<Step>(std::clamp(fitting, 1.0, longestBlock));
    step_ += length;
    table_.dropBefore(step_);

    const bool diverged = !std::isfinite(metrics.loss.back());
    const std::optional<Scores> scores =
        !diverged && validationIsDue() ? objective_->validate() : std::nullopt;
    metrics.seconds = seconds_ += secondsSince(start);
    send_(metrics);
    if (!statistics.samples.empty()) {
        send_(statistics);
    }
    if (scores) {
        send_(event::Validation{setup_.run, step_ - 1, scores->loss, scores->accuracy});
    }
    if (diverged) {
        // The block ran on past the step that diverged, so the model no longer holds anything to report.
        event::Ended ended{setup_.run, RunStatus::Diverged, seconds_, {}};
        for (const auto& [name, values] : metrics.extras) {
            ended.extras[name] = values.back();
        }
        send_(ended);
    } else if (step_ == setup_.steps) {
        end(RunStatus::Finished);
    }
    return diverged || step_ == setup_.steps;
}

Step Trainer::blockLength() const {
    // Nothing is known yet of how long a new optimizer's steps take.
    const Step fitting = updater_.changesAt(step_) ? 1 : stepsPerBlock_;
    Step end = std::min({step_ + fitting, table_.end(), setup_.steps, updater_.nextChange(step_)});
    if (const Step every = setup_.validateEvery.value_or(0); every > 0) {
        end = std::min(end, step_ - step_ % every + every);
    }
    return end - step_;
}

bool Trainer::validationIsDue() const {
    const auto every = setup_.validateEvery;
    return every && (step_ == setup_.steps || (*every > 0 && step_ % *every == 0));
}

at::Tensor Trainer::takeSteps(Step length) {
    updater_.prepare(table_, step_, length);
    at::Tensor recorded = at::empty({1 + std::ssize(tracked_), length}, state_.gradient().options());
    for (Step step = step_; step < step_ + length; ++step) {
        const at::Tensor loss =
            computeGradient(*objective_, state_, step, setup_.task.accumulate, Pass::First);
        const at::Tensor column = recorded.select(1, step - step_);
        column.select(0, 0).copy_(loss);
        for (std::size_t i = 0; i < tracked_.size(); ++i) {
            column.narrow(0, static_cast<std::int64_t>(i) + 1, 1).copy_(state_[tracked_[i]].detach());
        }
        probe_.beforeUpdate(step);
        updater_.update(step, loss);
        probe_.afterUpdate();
    }
    return recorded;
}

event::Metrics Trainer::readBack(const at::Tensor& recorded) const {
    const at::Tensor values = recorded.to(at::kCPU, at::kDouble);
    const auto length = static_cast<std::size_t>(values.size(1));
    const auto* const first = values.const_data_ptr<double>();
    const std::size_t kept = std::min(length, finiteStart({first, length}).size() + 1);
    event::Metrics metrics{setup_.run, step_, {first, first + kept}, {}, 0};
    for (std::size_t i = 0; i < tracked_.size(); ++i) {
        const double* const row = first + (i + 1) * length;
        metrics.extras[tracked_[i]] = {row, row + kept};
    }
    return metrics;
}

void Trainer::end(RunStatus status) {
    if (setup_.sendWeights) {
        sendInPieces(setup_.run, weightsPiece, tensorFile(state_.tensors()), send_);
    }
    if (setup_.sendCheckpoint) {
        sendInPieces(setup_.run, checkpointPiece, checkpointFile(), send_);
    }
    event::Ended ended{setup_.run, status, seconds_, {}};
    for (const std::string& name : tracked_) {
        ended.extras[name] = state_[name].item<double>();
    }
    send_(ended);
}

} // namespace lrlab
