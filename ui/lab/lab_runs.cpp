// The list of runs: its cards, and the forks and repeats that are made from them.
#include "ui/lab/lab.h"

namespace lrlab::ui {
namespace {

/// As many as there are colours to tell them apart.
constexpr int mostRunsShown = 8;

/// Empty when training the trunk again gave its losses, but for their last digits.
std::string whyInexact(const Run& trunk, const Run& prefix) {
    const Numbers& again = prefix.record().loss;
    const auto alike = [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::abs(a); };
    const auto [at, other] = std::ranges::mismatch(again, trunk.record().loss, alike);
    return at == again.end() || other == trunk.record().loss.end()
               ? std::string()
               : cat("training its trunk again gave other losses, from step ", grouped(at - again.begin()));
}

} // namespace

const RunEntry* Lab::entry(int number) const {
    const auto found = std::ranges::find(runs_, number, &RunEntry::number);
    return found == runs_.end() ? nullptr : &*found;
}

std::vector<RunEntry>::iterator Lab::placeOf(int number) {
    const auto found = std::ranges::find(runs_, number, &RunEntry::number);
    if (found == runs_.end()) {
        throw std::runtime_error(cat("run #", number, " is no longer in the list"));
    }
    return found;
}

void Lab::hideUnlike(const RunEntry& newest) {
    auto shown =
        std::ranges::count_if(runs_, [](const RunEntry& entry) { return entry.visible && entry.pinned; });
    for (RunEntry& entry : runs_) {
        // A trial is drawn along its design, beside which a run of another length would be a sliver.
        const bool sameAxis = (!newest.isTrial() && !entry.isTrial()) ||
                              entry.design->timeline.steps == newest.design->timeline.steps;
        entry.visible = entry.visible && sameAxis &&
                        comparable(entry.run->plan()->project, newest.run->plan()->project) &&
                        (&entry == &newest || entry.pinned || ++shown < mostRunsShown);
    }
}

void Lab::editCard(int number, const std::function<void(RunCard&)>& edit) {
    RunEntry& entry = *placeOf(number);
    edit(entry);
    if (entry.current && (entry.pinned || !entry.title.empty() || !entry.color.empty())) {
        keepCurrent();
    }
    emit runsChanged();
}

RunEntry Lab::removeRun(int number) {
    const auto place = placeOf(number);
    RunEntry entry = std::move(*place);
    runs_.erase(place);
    entry.run->discard();
    std::ranges::for_each(entry.repeats, &Run::discard);
    if (!entry.queued) {
        // Nothing hands it the engine's answer any more.
        entry.run->receive(event::Ended{entry.run->id(), RunStatus::Stopped, entry.run->record().seconds});
    }
    runsStarted_ -= entry.current && number == runsStarted_ ? 1 : 0;
    if (entry.run == retrainer_.run()) {
        retrainer_.setRun(nullptr);
    }
    setDesign(design_);
    emit runsChanged();
    emit updated();
    return entry;
}

void Lab::insertRuns(std::vector<RunEntry> entries) {
    for (const RunEntry& entry : entries) {
        runsStarted_ = std::max(runsStarted_, entry.number);
    }
    for (RunEntry& entry : entries) {
        if (this->entry(entry.number)) {
            placeOf(entry.number)->number = ++runsStarted_;
        }
        runs_.push_back(std::move(entry));
    }
    std::ranges::sort(runs_, std::greater(),
                      [](const RunEntry& entry) { return std::pair(entry.current, entry.number); });
    setDesign(design_);
    emit runsChanged();
    emit updated();
}

void Lab::restartNumbers() {
    runsStarted_ = runs_.empty() ? 0 : std::ranges::max_element(runs_, {}, &RunEntry::number)->number;
}

void Lab::fork(const RunEntry& trunk, Step step, const std::vector<Fork>& forks) {
    const PlanPtr plan = trunk.run->plan();
    prepare(*plan);
    const RunPtr stem = trunk.run;
    if (trunk.current) {
        keepCurrent();
    }
    if (step == 0 || (forkPrefix_ && forkPrefix_->plan() == plan && forkPrefix_->record().steps() == step &&
                      !forkPrefix_->record().checkpoint.empty())) {
        addForks(step, forks, forkPrefix_.get(), step == 0 ? "" : whyInexact(*stem, *forkPrefix_));
    } else {
        // The engine's checkpoints may be gone by the time that a waiting run's turn comes.
        const auto shortcut = queue_->done() ? retrainer_.branchFor(*plan, step) : std::nullopt;
        forkPrefix_ = runToCheckpoint(plan, step, sender(), shortcut, optionsFor(*plan));
        queue_->add(forkPrefix_, [this, step, forks, stem](const Run& prefix) {
            if (prefix.record().steps() == step && !prefix.record().checkpoint.empty() &&
                !queue_->stopped()) {
                addForks(step, forks, &prefix, whyInexact(*stem, prefix));
            }
        });
    }
    begin(*queue_);
}

void Lab::trainBeside(const std::vector<Fork>& runs) {
    for (const Fork& run : runs) {
        prepare(*run.plan);
    }
    addForks(0, runs, nullptr, {});
    begin(*queue_);
}

void Lab::addForks(Step step, const std::vector<Fork>& forks, const Run* prefix, const std::string& inexact) {
    for (const Fork& fork : forks) {
        RunOptions options = optionsFor(*fork.plan);
        options.shareCores = forks.size() > 1;
        if (step > 0) {
            options.branch = Branch{prefix, step};
        }
        const auto run = std::make_shared<Run>(fork.plan, sender(), std::move(options));
        if (!inexact.empty()) {
            run->receive(event::Inexact{run->id(), inexact});
        }
        hideUnlike(*runs_.insert(
            runs_.begin() + (current() ? 1 : 0),
            {{run, fork.plan}, {.title = fork.title, .forkedAt = step}, ++runsStarted_, {}, true}));
        queue_->add(run);
    }
    setDesign(design_);
    emit runsChanged();
}

void Lab::repeat(int number, Step seeds) {
    prepare(*placeOf(number)->run->plan());
    if (placeOf(number)->current) {
        keepCurrent();
    }
    RunEntry& entry = *placeOf(number);
    const Plan& plan = *entry.run->plan();
    std::erase_if(entry.repeats,
                  [](const RunPtr& run) { return run->done() && !run->record().isComplete(); });
    for (Step later = 1; std::ssize(entry.repeats) + 1 < seeds; ++later) {
        const std::int64_t seed = laterSeed(plan, later);
        const auto hasIt = [seed](const RunPtr& run) { return seedOf(*run->plan()) == seed; };
        if (std::ranges::none_of(entry.repeats, hasIt)) {
            entry.repeats.push_back(std::make_shared<Run>(makePlan(withSeed(plan.project, seed)), sender(),
                                                          RunOptions{.shareCores = true}));
            queue_->add(entry.repeats.back());
        }
    }
    if (!queue_->done()) {
        begin(*queue_);
    }
}

} // namespace lrlab::ui
