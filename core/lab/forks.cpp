#include "core/lab/forks.h"

#include "core/base/input_error.h"
#include "core/project/variables.h"
#include "core/store/resuming.h"

#include <cmath>

namespace lrlab {
namespace {

/// Empty when training the trunk again gave its losses, but for their last digits.
std::string whyInexact(const RunResult& trunk, const Run& prefix) {
    const Numbers& again = prefix.record().loss();
    const auto alike = [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::abs(a); };
    const auto [at, other] = std::ranges::mismatch(again, trunk.loss(), alike);
    return at == again.end() || other == trunk.loss().end()
               ? std::string()
               : cat("training its trunk again gave other losses, from step ", grouped(at - again.begin()));
}

bool isCheckpointed(const Run& run, Step step) {
    return run.record().steps() == step && !run.record().checkpoint.empty();
}

std::optional<SavedRun> savedRunOf(const RunEntry& entry) {
    if (entry.training && !entry.training->record().checkpoint.empty()) {
        const std::string& checkpoint = entry.training->record().checkpoint;
        return SavedRun{
            .checkpoint = checkpoint, .header = parseCheckpoint(checkpoint).header, .rows = *entry.result};
    }
    const std::filesystem::path folder = entry.weightsFile.parent_path();
    std::error_code absent;
    return !folder.empty() && std::filesystem::exists(folder / checkpointFileName, absent)
               ? std::optional(readSavedRun(folder))
               : std::nullopt;
}

} // namespace

PlanPtr Forks::prepareToTrainAgain(int number) {
    PlanPtr plan = runs_.change(number).result->plan;
    if (!plan) {
        throw InputError("", cat("run #", number, " has no design to train again"));
    }
    if (startHasChanged(*plan, runs_.change(number).startEdition)) {
        throw InputError("", cat("the weights that run #", number, " started from have changed since"));
    }
    engines_.prepare(*plan);
    if (runs_.change(number).current) {
        runs_.keepCurrent();
    }
    return plan;
}

void Forks::fork(int trunk, Step step, const std::vector<Fork>& forks) {
    const PlanPtr plan = prepareToTrainAgain(trunk);
    const ResultPtr stem = runs_.change(trunk).result;
    if (step == 0 || (prefix_ && prefix_->plan() == plan && isCheckpointed(*prefix_, step))) {
        addForks(step, forks, prefix_.get(), step == 0 ? "" : whyInexact(*stem, *prefix_));
    } else {
        // The engine's checkpoints may be gone by the time that a waiting run's turn comes.
        const auto shortcut = queue_->done() ? retrainer_.branchFor(*plan, step) : std::nullopt;
        prefix_ = runToCheckpoint(plan, step, engines_.sender(), shortcut, cardedRunOptions(*plan));
        queue_->add(prefix_, [this, step, forks, stem](const Run& prefix) {
            if (isCheckpointed(prefix, step) && !queue_->stopped()) {
                addForks(step, forks, &prefix, whyInexact(*stem, prefix));
            }
        });
    }
    begin();
}

void Forks::trainBeside(const std::vector<Fork>& runs) {
    for (const Fork& run : runs) {
        engines_.prepare(*run.plan);
    }
    addForks(0, runs, nullptr, {});
    begin();
}

void Forks::addForks(Step step, const std::vector<Fork>& forks, const Run* prefix,
                     const std::string& inexact) {
    for (const Fork& fork : forks) {
        RunOptions options = cardedRunOptions(*fork.plan);
        options.shareCores = forks.size() > 1;
        options.inexact = inexact;
        if (step > 0) {
            options.branch = Branch{prefix, step};
        }
        const auto run = std::make_shared<Run>(fork.plan, engines_.sender(), std::move(options));
        RunEntry entry{{resultOf(run), fork.plan}, {.title = fork.title, .forkedAt = step}};
        entry.training = run;
        entry.queued = true;
        queue_->add(run);
        runs_.add(std::move(entry));
    }
}

void Forks::resume(int number) {
    if (!runs_.change(number).canBeContinued()) {
        return;
    }
    const PlanPtr plan = prepareToTrainAgain(number);
    RunEntry& entry = runs_.change(number);
    RunOptions options = cardedRunOptions(*plan);
    if (std::optional<SavedRun> saved = savedRunOf(entry)) {
        options.inexact = checkResuming(*plan, *saved).inexact;
        options.resume = {std::move(saved->checkpoint), saved->rows.loss(), owesValidation(*plan, *saved),
                          entry.result};
    }
    const auto run = std::make_shared<Run>(plan, engines_.sender(), std::move(options));
    entry.firstResult = entry.identity();
    entry.result = resultOf(run);
    entry.training = run;
    entry.queued = true;
    queue_->add(run);
    runs_.show(number);
    begin();
}

void Forks::repeat(int number, Step seeds) {
    const PlanPtr plan = prepareToTrainAgain(number);
    RunEntry& entry = runs_.change(number);
    std::erase_if(entry.repeats, [](const ResultPtr& one) { return one->done() && !one->isComplete(); });
    std::erase_if(entry.repeatsTraining, std::mem_fn(&Run::done));
    for (Step later = 1; std::ssize(entry.repeats) + 1 < seeds; ++later) {
        const std::int64_t seed = laterSeed(*plan, later);
        const auto hasIt = [seed](const ResultPtr& one) { return one->plan && seedOf(*one->plan) == seed; };
        if (std::ranges::none_of(entry.repeats, hasIt)) {
            const auto run = std::make_shared<Run>(makePlan(withSeed(plan->project, seed)), engines_.sender(),
                                                   RunOptions{.shareCores = true});
            entry.repeats.push_back(resultOf(run));
            entry.repeatsTraining.push_back(run);
            queue_->add(run);
        }
    }
    if (!queue_->done()) {
        begin();
    }
}

} // namespace lrlab
