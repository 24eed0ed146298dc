#pragma once

#include "core/lab/lab_host.h"
#include "core/lab/run_entry.h"

namespace lrlab {

/// Losses on different data mean different things.
bool comparable(const Project& a, const Project& b);
/// A result with no plan may be on any data.
bool comparable(const RunResult& a, const RunResult& b);

/// The runs' cards, the newest first: their numbers, which are shown, and which is that of the design on
/// screen.
class RunList {
public:
    explicit RunList(LabHost& host) : host_(host) {}

    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }
    bool empty() const { return entries_.empty(); }
    std::size_t size() const { return entries_.size(); }
    const RunEntry& front() const { return entries_.front(); }
    const RunEntry& operator[](std::size_t place) const { return entries_.at(place); }
    /// Null when no card has that number.
    const RunEntry* entry(int number) const;
    /// The first, while that follows the design; else null.
    const RunEntry* current() const { return !empty() && front().current ? &front() : nullptr; }

    void setDesign(PlanPtr design);
    /// The design on screen; null until one is set.
    const PlanPtr& design() const { return design_; }
    /// The number of that design's newest run; 0 when it has none.
    int runOfDesign() const { return runOfDesign_; }
    bool hasKeptRunOf(const Plan& design) const;
    /// Whether the plan's data or script has changed since, so that it cannot be trained again.
    bool isOutdated(const Plan& plan) const;

    /// Adds a new card, after the current one unless it is that. It gets the next number unless it has one.
    void add(RunEntry entry);
    /// Adds runs that have ended. One that is here already and has the number of one of them gets another.
    void insert(std::vector<RunEntry> entries);
    /// Stops the run and returns its card, which `insert` can put back.
    RunEntry remove(int number);
    /// Lets the next run's number follow the highest in the list.
    void restartNumbers();

    /// A current run that is given a name, a colour or a pin is kept.
    void editCard(int number, const std::function<void(RunCard&)>& edit);
    /// For the lab's own changes to an entry, of which nobody is told. Throws when there is no such run.
    RunEntry& change(int number);
    /// Keeps the current run, if there is one. The next edit starts another.
    void keepCurrent();
    /// Shows the run, and hides those that cannot be drawn beside it and those past the colours that there
    /// are.
    void show(int number);
    void hideOtherData();
    /// The run that the user has chosen to measure the others from; null for none.
    const RunEntry* chosenBaseline() const;
    /// With 0, none.
    void chooseBaseline(int number);

    /// Called when a run is removed, or is no longer the current one.
    std::function<void(const RunEntry&)> onRelease;

private:
    void followChange();
    int findRunOfDesign() const;

    LabHost& host_;
    std::vector<RunEntry> entries_;
    int lastNumber_ = 0;
    PlanPtr design_;
    int runOfDesign_ = 0;
    RunId baseline_ = 0;
};

} // namespace lrlab
