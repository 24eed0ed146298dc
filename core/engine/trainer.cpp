#include "core/engine/trainer.h"

#include "core/engine/tensor_files.h"

#include <algorithm>

namespace lrlab {

event::Failed engineFailure(RunId run, const std::string& deviceName) {
    event::Failed noMemory{run, cat(deviceName, " is out of memory; use a smaller batch or model, or "
                                                "close other programs that use it")};
    try {
        throw;
    } catch (const c10::OutOfMemoryError&) {
        return noMemory;
    } catch (const c10::Error& error) {
        // What CUDA's libraries allocate for themselves fails in their own words.
        const std::string_view text = error.what_without_backtrace();
        const bool lacksMemory = text.find("out of memory") != std::string_view::npos ||
                                 text.find("_ALLOC_FAILED") != std::string_view::npos;
        return lacksMemory ? noMemory : currentFailure(run);
    } catch (const std::exception&) {
        return currentFailure(run);
    }
}

Trainer::Trainer(std::unique_ptr<RunState> run, KeptCheckpoints& kept, std::string deviceName)
    : run_(std::move(run)), kept_(kept), deviceName_(std::move(deviceName)) {
    if (run_->setup.probes.every > 0) {
        prober_ = std::make_unique<Prober>(*run_);
    }
}

Step Trainer::mostSteps() const {
    const RunState& run = *run_;
    Step end = std::min({run.table.end(), run.setup.steps, run.updater.nextChange(run.step),
                         kept_.nextDue(id(), run.step).value_or(never)});
    for (const Step every : {run.setup.validateEvery.value_or(0), run.setup.probes.every}) {
        end = every > 0 ? std::min(end, run.step - run.step % every + every) : end;
    }
    return end - run.step;
}

bool Trainer::validationIsDue() const {
    const auto every = run_->setup.validateEvery;
    const Step step = run_->step;
    return every && (step == run_->setup.steps || (*every > 0 && step % *every == 0));
}

void Trainer::report(Block block, double seconds, const std::function<std::optional<Scores>()>& validate) {
    const auto start = Clock::now();
    RunState& run = *run_;
    const Step first = std::exchange(run.step, run.step + std::ssize(block.loss));
    run.table.dropBefore(run.step);
    const bool diverged = !std::isfinite(block.loss.back());
    const std::optional<Scores> scores = !diverged && validationIsDue() ? validate() : std::nullopt;
    const bool kept = !diverged && run.step < run.setup.steps && kept_.nextDue(id(), first) == run.step &&
                      kept_.keep(run.step, run.checkpointFile());
    seconds_ += seconds + secondsSince(start);

    // The weights may have moved on since the loss that diverged, so its place comes from the block.
    if (diverged) {
        divergence_ = {id(), RunStatus::Diverged, seconds_, {}};
        for (const auto& [name, values] : block.extras) {
            divergence_->extras[name] = values.back();
        }
    }
    outbox_.emplace_back(
        event::Metrics{id(), first, std::move(block.loss), std::move(block.extras), seconds_});
    if (!block.samples.empty()) {
        outbox_.emplace_back(event::Statistics{id(), std::move(block.samples)});
    }
    if (scores) {
        outbox_.emplace_back(event::Validation{id(), run.step - 1, scores->loss, scores->accuracy});
    }
    if (kept) {
        outbox_.emplace_back(event::Kept{id(), run.step});
    }
    if (prober_) {
        prober_->follow(diverged);
    }
    endIfOver();
}

void Trainer::probe(Clock::time_point deadline) {
    const auto start = Clock::now();
    try {
        do {
            if (std::optional<Event> result = prober_->work()) {
                outbox_.push_back(std::move(*result));
            }
        } while (isProbing() && Clock::now() < deadline);
        seconds_ += secondsSince(start);
        endIfOver();
    } catch (const std::exception&) {
        fail();
    }
}

void Trainer::endIfOver() {
    if (isProbing()) {
        return;
    }
    if (divergence_) {
        outbox_.emplace_back(*divergence_);
        ended_ = true;
    } else if (run_->step == run_->setup.steps) {
        end(RunStatus::Finished);
    }
}

void Trainer::postFiles() {
    const RunState& run = *run_;
    const auto post = [this](FilePiece piece) { outbox_.emplace_back(std::move(piece)); };
    if (run.setup.sendWeights) {
        sendInPieces(id(), weightsPiece, tensorFile(run.state.tensors()), post);
    }
    if (run.setup.sendCheckpoint) {
        sendInPieces(id(), checkpointPiece, run.checkpointFile(), post);
    }
}

void Trainer::sendSnapshot() {
    if (!divergence_) {
        postFiles();
        outbox_.emplace_back(event::SnapshotSent{id(), run_->step});
    }
}

void Trainer::end(RunStatus status, bool sendFiles) {
    const RunState& run = *run_;
    if (sendFiles) {
        postFiles();
    }
    event::Ended ended{id(), status, seconds_, {}};
    for (const std::string& name : run.objective->tracked()) {
        ended.extras[name] = run.state[name].item<double>();
    }
    outbox_.emplace_back(ended);
    ended_ = true;
}

void Trainer::fail() {
    outbox_.emplace_back(engineFailure(id(), deviceName_));
    ended_ = true;
}

} // namespace lrlab
