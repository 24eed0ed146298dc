#include "core/engine/tensors/tensor_steps.h"

#include "core/engine/gradient.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace lrlab {
namespace {

/// A graph holds the kernels of each batch of a step, so it would grow with them.
constexpr std::int64_t mostRecordedBatches = 256;

} // namespace

TensorSteps::TensorSteps(std::unique_ptr<StepModel> model, const RunState& like, const Recorder& recorder)
    : model_(std::move(model)), recorder_(recorder), clipNorm_(like.setup.task.clipNorm) {
    for (std::size_t i = 0; i < like.state.groupCount(); ++i) {
        const at::Tensor& weights = like.state.slice(i).weights;
        groups_.emplace_back(weights.storage_offset(), weights.numel());
        if (const at::Tensor estimates = like.updater.estimatesOf(i); estimates.defined()) {
            estimates_[static_cast<std::int64_t>(i)] = estimates.narrow(0, 0, 1);
        }
    }
    for (const std::string& name : like.objective->tracked()) {
        trackedOffsets_[name] = like.state[name].storage_offset();
    }
    const std::int64_t runs = model_->weights.size(0);
    const std::int64_t parts = like.order ? like.order->batchesInStep() : 0;
    const std::int64_t batchRows = like.order ? like.order->batchRows() : 0;
    const std::int64_t optimizers = std::ssize(like.updater.separate());
    constexpr std::int64_t coefficients = mostCoefficients;
    constexpr std::int64_t tableValues = 2'000'000;
    const std::int64_t stepValues = runs * (parts * batchRows + coefficients * (optimizers + 1));
    const Step steps = std::clamp<Step>(tableValues / stepValues, 1, 1024);

    const at::TensorOptions real = model_->weights.options();
    counter_ = at::zeros({1}, real.dtype(at::kLong));
    rows_ = at::zeros({steps, parts, runs, batchRows}, counter_.options());
    if (like.data && like.setup.task.model.number("dropout") > 0) {
        dropoutKeys_ = at::zeros({steps, std::tuple_size_v<DropoutKey>, runs}, real.dtype(at::kInt));
    }
    coefficients_ = at::zeros({steps, optimizers, coefficients, runs}, real);
    averageShares_ = like.average ? at::zeros({steps, runs}, real) : at::Tensor();
    results_ = at::zeros({steps, 1 + std::ssize(trackedOffsets_), runs}, real);
    sums_ = at::zeros({steps, 4, std::ssize(groups_), runs}, real.dtype(at::kDouble));
}

std::vector<Block> TensorSteps::take(const RunStates& runs, Step most, Clock::duration time) {
    const auto start = Clock::now();
    const Step length = std::min({most, fitting_, results_.size(0)});
    sendTables(runs, length);
    model_->load(runs);
    const bool samples =
        std::ranges::any_of(runs, [](RunState* run) { return run->setup.statisticsEvery > 0; });
    for (Step i = 0; i < length; ++i) {
        const bool measures = std::ranges::any_of(
            runs, [i](RunState* run) { return !run->sampledGroups(run->step + i).empty(); });
        RunState& run = *runs.front();
        run.objective->beginStep(run.step + i);
        if (run.updater.isJoint()) {
            // It branches on losses, so it waits for the device and cannot be recorded.
            step(measures,
                 [&](const at::Tensor& loss) { run.updater.updateJointly(run.table, run.step + i, loss); });
        } else if (!run.data || run.setup.task.accumulate > mostRecordedBatches ||
                   !run.updater.canBeRecorded()) {
            // Nor can a surface, which is evaluated on the host, or a rule that branches.
            firstOrderStep(measures);
        } else {
            replayStep(measures, samples);
        }
    }
    model_->store(runs);
    std::vector<Block> blocks = readBack(runs, length);
    // A block that was cut short has the same fixed costs, and so says little about how many steps fit.
    const double share = std::chrono::duration<double>(time).count() / secondsSince(start);
    const auto fit = static_cast<Step>(std::ceil(share * static_cast<double>(length)));
    fitting_ = share > 1 ? std::max(fitting_, fit) : fit;
    return blocks;
}

void TensorSteps::sendTables(const RunStates& runs, Step length) {
    const auto onHost = [length](const at::Tensor& table, at::ScalarType type) {
        return at::zeros(table.narrow(0, 0, length).sizes(), type);
    };
    const at::Tensor rows = onHost(rows_, at::kLong);
    const at::Tensor coefficients = onHost(coefficients_, at::kDouble);
    auto rowAt = rows.accessor<std::int64_t, 4>();
    auto coefficientAt = coefficients.accessor<double, 4>();
    for (std::int64_t r = 0; r < std::ssize(runs); ++r) {
        RunState& run = *runs[r];
        for (Step i = 0; i < length; ++i) {
            for (std::int64_t part = 0; part < rowAt.size(1); ++part) {
                std::ranges::copy(run.order->batch(run.step + i, part), rowAt[i][part][r].data());
            }
            for (std::int64_t o = 0; o < coefficientAt.size(1); ++o) {
                const Coefficients k = run.updater.next(run.updater.separate()[o], run.table, run.step + i);
                for (std::int64_t c = 0; c < std::ssize(k); ++c) {
                    coefficientAt[i][o][c][r] = k[c];
                }
            }
        }
    }
    if (dropoutKeys_.defined()) {
        const at::Tensor keys = onHost(dropoutKeys_, at::kInt);
        auto keyAt = keys.accessor<std::int32_t, 3>();
        for (std::int64_t r = 0; r < std::ssize(runs); ++r) {
            for (Step i = 0; i < length; ++i) {
                const DropoutKey key = dropoutKey(runs[r]->setup.task.seed, runs[r]->step + i);
                keyAt[i][0][r] = key[0];
                keyAt[i][1][r] = key[1];
            }
        }
        dropoutKeys_.narrow(0, 0, length).copy_(keys);
    }
    if (averageShares_.defined()) {
        const at::Tensor shares = onHost(averageShares_, at::kDouble);
        auto shareAt = shares.accessor<double, 2>();
        for (std::int64_t r = 0; r < std::ssize(runs); ++r) {
            for (Step i = 0; i < length; ++i) {
                shareAt[i][r] = runs[r]->average.value().nextShare();
            }
        }
        averageShares_.narrow(0, 0, length).copy_(shares);
    }
    rows_.narrow(0, 0, length).copy_(rows);
    coefficients_.narrow(0, 0, length).copy_(coefficients);
    counter_.zero_();
}

bool TensorSteps::failedToRecord() const {
    return std::ranges::any_of(replays_, [](const Replay& one) { return one.wasTried && !one.play; });
}

void TensorSteps::replayStep(bool measures, bool samples) {
    // The first steps load kernels and set libraries up, which cannot be done while recording. One that
    // measures does that for both kinds, so that none needs memory of its own beside a recorded one's.
    constexpr int rehearsals = 2;
    if (replays_[samples ? 1 : 0].rehearsals < rehearsals) {
        firstOrderStep(samples);
        ++replays_[0].rehearsals;
        replays_[1].rehearsals += samples ? 1 : 0;
        return;
    }
    Replay& replay = replays_[measures ? 1 : 0];
    if (recorder_ && !replay.wasTried && !failedToRecord()) {
        replay.wasTried = true;
        replay.play = recorder_([&] { firstOrderStep(measures); });
    }
    if (replay.play) {
        replay.play();
    } else {
        firstOrderStep(measures);
    }
}

void TensorSteps::firstOrderStep(bool measures) {
    step(measures, [this](const at::Tensor&) {
        if (clipNorm_) {
            clipGradient(model_->gradient, *clipNorm_);
        }
        model_->update(coefficients_.index_select(0, counter_).select(0, 0));
    });
}

void TensorSteps::step(bool measures, const std::function<void(const at::Tensor&)>& update) {
    const at::Tensor rows = rows_.numel() == 0 ? rows_ : rows_.index_select(0, counter_);
    const at::Tensor keys =
        dropoutKeys_.defined() ? dropoutKeys_.index_select(0, counter_).select(0, 0) : at::Tensor();
    const at::Tensor loss = model_->computeGradient(rows.select(0, 0), keys);
    std::vector<at::Tensor> results{loss};
    for (const auto& [name, offset] : trackedOffsets_) {
        results.push_back(model_->weights.select(1, offset));
    }
    results_.index_copy_(0, counter_,
                         (results.size() == 1 ? loss.unsqueeze(0) : at::stack(results)).unsqueeze(0));
    if (measures) {
        const at::Tensor ofGradient = groupSums(model_->gradient);
        const at::Tensor before = model_->weights.clone();
        const at::Tensor estimates = ofGradient.new_zeros(ofGradient.sizes());
        for (const auto& [group, estimate] : estimates_) {
            estimates.select(0, group).copy_(estimate);
        }
        update(loss);
        const at::Tensor sums =
            at::stack({ofGradient, groupSums(before), groupSums(model_->weights.sub(before)), estimates});
        sums_.index_copy_(0, counter_, sums.unsqueeze(0));
    } else {
        update(loss);
    }
    if (averageShares_.defined()) {
        model_->average.lerp_(model_->weights, averageShares_.index_select(0, counter_).t());
    }
    counter_.add_(1);
}

at::Tensor TensorSteps::groupSums(const at::Tensor& values) const {
    const at::Tensor squares = values.to(at::kDouble).square();
    std::vector<at::Tensor> sums;
    sums.reserve(groups_.size());
    for (const auto& [offset, length] : groups_) {
        // An epsilon of 0 turns the padding between parameters to NaN.
        sums.push_back(squares.narrow(1, offset, length).nansum(1));
    }
    return at::stack(sums);
}

std::vector<Block> TensorSteps::readBack(const RunStates& runs, Step length) const {
    const at::Tensor results = results_.narrow(0, 0, length).to(at::kCPU, at::kDouble);
    const at::Tensor sums = sums_.narrow(0, 0, length).cpu();
    const auto resultAt = results.accessor<double, 3>();
    const auto sumAt = sums.accessor<double, 4>();
    std::vector<Block> blocks(runs.size());
    for (std::int64_t r = 0; r < std::ssize(runs); ++r) {
        Block& block = blocks[r];
        for (Step i = 0; i < length; ++i) {
            std::int64_t next = 0;
            block.loss.push_back(resultAt[i][next++][r]);
            for (const auto& [name, offset] : trackedOffsets_) {
                block.extras[name].push_back(resultAt[i][next++][r]);
            }
            if (!std::isfinite(block.loss.back())) {
                break;
            }
            const Step step = runs[r]->step + i;
            for (const std::size_t group : runs[r]->sampledGroups(step)) {
                const auto sum = [&](int of) { return sumAt[i][of][static_cast<std::int64_t>(group)][r]; };
                block.samples.push_back(runs[r]->sampleOf(step, group, {sum(0), sum(1), sum(2), sum(3)}));
            }
        }
    }
    return blocks;
}

} // namespace lrlab
