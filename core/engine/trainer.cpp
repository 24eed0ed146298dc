#include "core/engine/trainer.h"

#include "core/analysis/smoothing.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <chrono>

namespace lrlab {
namespace {

/// About a frame, which keeps curves live and Pause quick.
constexpr double blockSeconds = 0.015;
constexpr double longestBlock = 1024;
constexpr std::size_t filePieceBytes = std::size_t{1} << 20;

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace

Trainer::Trainer(RunSetup setup, const TaskInfo& info, const Dataset* data, c10::Device device,
                 bool fusedUpdates, SendEvent send)
    : setup_(std::move(setup)), fusedUpdates_(fusedUpdates), send_(std::move(send)),
      state_(info.model, setup_.groups, setup_.task.seed, device),
      objective_(makeObjective(setup_.task, info, data, state_)), tracked_(objective_->tracked()),
      table_(setup_.groups) {
    if (setup_.task.model.find("weights")) {
        loadWeights(state_, setup_.task.model.text("weights"));
    }
    for (std::size_t i = 0; i < setup_.groups.size(); ++i) {
        optimizers_.push_back(makeGroupOptimizer(setup_.groups[i].optimizer, state_.slice(i)));
    }
}

bool Trainer::advance() {
    const auto start = Clock::now();
    const Step length = blockLength();
    const Block block = prepareBlock(length);
    const at::Tensor recorded = at::empty({1 + std::ssize(tracked_), length}, state_.gradient().options());
    for (Step row = 0; row < length; ++row) {
        const at::Tensor column = recorded.select(1, row);
        column.select(0, 0).copy_(computeGradient(step_ + row));
        for (std::size_t i = 0; i < tracked_.size(); ++i) {
            column.narrow(0, static_cast<std::int64_t>(i) + 1, 1).copy_(state_[tracked_[i]].detach());
        }
        update(block, row);
    }
    event::Metrics metrics = readBack(recorded);
    const double fitting = blockSeconds * static_cast<double>(length) / secondsSince(start);
    stepsPerBlock_ = static_cast<Step>(std::clamp(fitting, 1.0, longestBlock));
    step_ += length;
    table_.dropBefore(step_);

    const bool diverged = !std::isfinite(metrics.loss.back());
    const std::optional<Scores> scores =
        !diverged && validationIsDue() ? objective_->validate() : std::nullopt;
    metrics.seconds = seconds_ += secondsSince(start);
    send_(metrics);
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
    Step end = std::min({step_ + stepsPerBlock_, table_.end(), setup_.steps});
    if (const Step every = setup_.validateEvery.value_or(0); every > 0) {
        end = std::min(end, step_ - step_ % every + every);
    }
    return end - step_;
}

bool Trainer::validationIsDue() const {
    const auto every = setup_.validateEvery;
    return every && (step_ == setup_.steps || (*every > 0 && step_ % *every == 0));
}

Trainer::Block Trainer::prepareBlock(Step length) {
    Block block;
    Numbers all;
    for (Step step = step_; step < step_ + length; ++step) {
        for (std::size_t i = 0; i < optimizers_.size(); ++i) {
            const GroupSetup& group = setup_.groups[i];
            const bool due = step >= group.thawsAt && (step + 1) % group.optimizer.whole("interval") == 0;
            const Coefficients k =
                optimizers_[i]->next(due ? std::optional(table_.values(group, step)) : std::nullopt);
            if (fusedUpdates_) {
                block.onHost.push_back(due ? std::optional(k) : std::nullopt);
            } else {
                all.insert(all.end(), k.begin(), k.end());
            }
        }
    }
    if (!fusedUpdates_) {
        block.onDevice = at::tensor(all, at::kDouble)
                             .view({length, std::ssize(optimizers_), -1})
                             .to(state_.gradient().options());
    }
    return block;
}

at::Tensor Trainer::computeGradient(Step step) {
    for (const GroupSetup& group : setup_.groups) {
        if (step == group.thawsAt) {
            for (const std::string& name : group.parameters) {
                state_[name].requires_grad_(true);
            }
        }
    }
    const at::Tensor& gradient = state_.gradient();
    gradient.zero_();
    const std::int64_t parts = setup_.task.accumulate;
    at::Tensor total;
    for (std::int64_t part = 0; part < parts; ++part) {
        const at::Tensor whole = objective_->loss(step, part);
        const at::Tensor share = parts == 1 ? whole : whole.div(parts);
        if (share.requires_grad()) {
            share.backward();
        }
        total = part == 0 ? share.detach() : total.add(share.detach());
    }
    if (const auto limit = setup_.task.clipNorm) {
        // The 1e-6 is that of PyTorch's clip_grad_norm_.
        gradient.mul_(at::linalg_vector_norm(gradient).add_(1e-6).reciprocal_().mul_(*limit).clamp_max_(1));
    }
    return total;
}

void Trainer::update(const Block& block, Step row) {
    for (std::size_t i = 0; i < optimizers_.size(); ++i) {
        if (fusedUpdates_) {
            if (const auto& k = block.onHost[static_cast<std::size_t>(row) * optimizers_.size() + i]) {
                optimizers_[i]->updateOnHost(*k);
            }
        } else if (setup_.groups[i].thawsAt < setup_.steps) {
            optimizers_[i]->updateWithTensors(
                block.onDevice.select(0, row).select(0, static_cast<std::int64_t>(i)));
        }
    }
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
        const std::string file = weightsFile(state_);
        for (std::size_t first = 0; first < file.size(); first += filePieceBytes) {
            send_(event::FilePiece{setup_.run, "weights", file.substr(first, filePieceBytes)});
        }
    }
    event::Ended ended{setup_.run, status, seconds_, {}};
    for (const std::string& name : tracked_) {
        ended.extras[name] = state_[name].item<double>();
    }
    send_(ended);
}

} // namespace lrlab
