#pragma once

#include "core/client/run.h"
#include "core/project/own_task.h"
#include "core/project/same_design.h"
#include "core/store/kept_run.h"

namespace lrlab {

/// Work that takes less is over before its progress could be read.
inline constexpr double briefSeconds = 0.8;

/// A result, and the design that it is drawn along.
struct ShownRun {
    ResultPtr result;
    /// The result's own plan, or the design that it is a try-out or a forecast of. Else null.
    PlanPtr design;

    bool isTryOut() const { return result->plan && design != result->plan; }
    Step designLength() const { return design ? design->timeline.steps : result->length(); }
    /// Where one of the run's steps lies in its design.
    Step designStep(Step step) const { return isTryOut() ? step * designLength() / result->length() : step; }
    Step runStep(Step designStep) const {
        return isTryOut() ? designStep * result->length() / designLength() : designStep;
    }
};

/// A card in the list of runs.
struct RunEntry : ShownRun, RunCard {
    /// Counts from 1. No two cards have the same.
    int number = 0;
    /// Its plan under other seeds, finished or to come.
    std::vector<ResultPtr> repeats;
    /// The engine's runs that give `result` and the repeats. A result from anywhere else has none, and views
    /// need none.
    RunPtr training;
    std::vector<RunPtr> repeatsTraining;
    /// It takes its turn in the lab's queue, and is not for edits to steer or for Train to stop.
    bool queued = false;
    /// Where its weights are, when it was read from disk.
    std::filesystem::path weightsFile;
    /// The result that it had before it was first continued, or its log first changed; else 0.
    RunId firstResult = 0;
    /// What gives `result`, for a run that is trained elsewhere.
    LogPtr log;

    /// It follows the design on screen, so that its run is replaced at each edit.
    bool current = false;
    /// Train began its run, which edits may steer but which gets a card of its own when one replaces it.
    bool keepsRun = false;
    /// Its last complete run, or with none one that was cut short, until the one in progress has got as far.
    std::optional<ShownRun> ghost;
    /// Its complete run from before the last edit. A drag is one edit, however many runs it has.
    std::optional<ShownRun> beforeEdit;
    /// How long the run in progress should take, when it is known to be short.
    std::optional<double> expectedSeconds;

    /// The same for as long as the card stands for one run.
    RunId identity() const { return firstResult != 0 ? firstResult : result->id; }
    bool isOf(const Plan& wanted) const {
        return result->plan && sameDesign(design->project, wanted.project) &&
               !fileHasChanged(design->project, wanted.project) && !startHasChanged(wanted, startEdition);
    }
    bool isTrainingHere() const { return !log && !result->done(); }
    bool canBeContinued() const {
        return result->done() && !result->isComplete() && result->steps() > 0 && result->plan &&
               result->plan->task;
    }
    /// Its result and those of its repeats that have come to an end of their own.
    std::vector<ResultPtr> seeds() const {
        std::vector<ResultPtr> all{result};
        std::ranges::copy_if(repeats, std::back_inserter(all), &RunResult::isComplete);
        return all;
    }
    /// Its repeats that are waiting or running.
    Step seedsToCome() const { return std::ranges::count(repeats, false, &RunResult::done); }
    bool canBeRepeated() const {
        return result->plan && result->plan->task && dependsOnSeed(*result->plan->task);
    }
    bool hasWholeGhost() const { return ghost && ghost->result->done(); }
    bool isBrief() const { return expectedSeconds.value_or(1) < briefSeconds; }
    /// The run to give figures of. Those of a brief run would only flicker until it has ended.
    const ShownRun& settled() const { return hasWholeGhost() && isBrief() ? *ghost : *this; }
    /// The run to draw. One that takes only a few frames is shown when it is whole.
    const ShownRun& drawn() const {
        return hasWholeGhost() && expectedSeconds.value_or(1) < 0.1 ? *ghost : *this;
    }
};

} // namespace lrlab
