#include "core/engine/trainer.h"

#include "core/engine/swapped_weights.h"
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
    : run_(std::move(run)), kept_(kept), deviceName_(std::move(deviceName)), blockStart_(run_->step) {
    if (run_->setup.validatesFirst) {
        validation_.emplace();
    }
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
    return every && run_->info.data.validationRows > 0 &&
           (step == run_->setup.steps || (*every > 0 && step % *every == 0));
}

void Trainer::report(Block block, double seconds) {
    seconds_ += seconds;
    if (block.loss.empty()) {
        return;
    }
    RunState& run = *run_;
    blockStart_ = std::exchange(run.step, run.step + std::ssize(block.loss));
    run.table.dropBefore(run.step);
    // The weights may have moved on since the loss that diverged, so its place comes from the block.
    if (!std::isfinite(block.loss.back())) {
        divergence_ = {id(), RunStatus::Diverged, seconds_, {}};
        for (const auto& [name, values] : block.extras) {
            divergence_->extras[name] = values.back();
        }
    }
    unsentSteps_.emplace_back(
        event::Metrics{id(), blockStart_, std::move(block.loss), std::move(block.extras)});
    if (!block.samples.empty()) {
        unsentSteps_.emplace_back(event::Statistics{id(), std::move(block.samples)});
    }
    if (!divergence_ && validationIsDue()) {
        validation_.emplace();
        validationToldAt_ = Clock::now();
    } else {
        closeBlock();
    }
}

void Trainer::validate(Clock::time_point deadline, const std::function<void(ScoreSums&)>& addScores) {
    constexpr std::chrono::milliseconds betweenReports{100};
    const auto start = Clock::now();
    const std::int64_t rows = run_->info.data.validationRows;
    ScoreSums& sums = validation_->sums;
    std::optional<event::Validation>& scores = validation_->scores;
    {
        const SwappedWeights swapped(*run_, scores ? SwappedWeights::For::Ema : SwappedWeights::For::Result);
        for (bool isFirst = true; sums.rows < rows && (isFirst || Clock::now() < deadline); isFirst = false) {
            addScores(sums);
        }
    }
    seconds_ += secondsSince(start);
    if (sums.rows < rows) {
        if (Clock::now() - validationToldAt_ > betweenReports) {
            validationToldAt_ = Clock::now();
            const double share = static_cast<double>(sums.rows) / static_cast<double>(rows);
            outbox_.emplace_back(
                event::Validating{id(), run_->average ? (share + (scores ? 1 : 0)) / 2 : share, seconds_});
        }
        return;
    }
    if (rows > 0) {
        const event::Validation latest = scoresOf(std::exchange(sums, {}), run_->data.value());
        if (scores) {
            addAveraged(*scores, latest);
        } else if (scores = latest; run_->average) {
            return;
        }
        scores->run = id();
        scores->step = run_->step - 1;
        unsentSteps_.emplace_back(std::move(*scores));
    }
    validation_.reset();
    closeBlock();
}

void Trainer::releaseSteps() {
    for (Event& event : std::exchange(unsentSteps_, {})) {
        if (auto* metrics = std::get_if<event::Metrics>(&event)) {
            metrics->seconds = seconds_;
        }
        outbox_.push_back(std::move(event));
    }
}

void Trainer::closeBlock() {
    const auto start = Clock::now();
    const RunState& run = *run_;
    if (!divergence_ && run.step < run.setup.steps && kept_.nextDue(id(), blockStart_) == run.step &&
        kept_.keep(run.step, run.checkpointFile())) {
        unsentSteps_.emplace_back(event::Kept{id(), run.step});
        seconds_ += secondsSince(start);
    }
    releaseSteps();
    if (std::exchange(owesSnapshot_, false)) {
        sendSnapshot();
    }
    if (prober_) {
        prober_->follow(divergence_.has_value());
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

void Trainer::postFiles(bool both) {
    const RunState& run = *run_;
    const auto post = [this](FilePiece piece) { outbox_.emplace_back(std::move(piece)); };
    const auto postWeights = [&](const char* name, SwappedWeights::For which) {
        const SwappedWeights swapped(run, which);
        sendInPieces(id(), name, tensorFile(run.state.tensors()), post);
    };
    if (run.setup.sendWeights || both) {
        postWeights(weightsPiece, SwappedWeights::For::Result);
        if (run.average) {
            postWeights(averagePiece, SwappedWeights::For::Ema);
        }
    }
    if (run.setup.sendCheckpoint || both) {
        sendInPieces(id(), checkpointPiece, run.checkpointFile(), post);
    }
}

void Trainer::sendSnapshot() {
    owesSnapshot_ = isValidating();
    if (!divergence_ && !owesSnapshot_) {
        postFiles(false);
        outbox_.emplace_back(event::SnapshotSent{id(), run_->step});
    }
}

void Trainer::end(RunStatus status, bool sendFiles, bool toResume) {
    const RunState& run = *run_;
    releaseSteps();
    if (sendFiles) {
        postFiles(toResume);
    }
    event::Ended ended{id(), status, seconds_, {}};
    for (const std::string& name : run.objective->tracked()) {
        ended.extras[name] = run.state[name].item<double>();
    }
    outbox_.emplace_back(ended);
    ended_ = true;
}

void Trainer::fail() {
    releaseSteps();
    outbox_.emplace_back(engineFailure(id(), deviceName_));
    ended_ = true;
}

} // namespace lrlab
