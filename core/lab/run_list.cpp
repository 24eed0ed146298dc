#include "core/lab/run_list.h"

#include "core/project/own_task.h"

#include <utility>

namespace lrlab {
namespace {

/// As many as there are colours to tell them apart.
constexpr int mostRunsShown = 8;

} // namespace

bool comparable(const Project& a, const Project& b) {
    if (subjectOf(a) || subjectOf(b)) {
        return sameFiles(subjectOf(a), subjectOf(b)) && (isScript(a.model) || !fileHasChanged(a, b));
    }
    return a.data && b.data ? rowsOf(*a.data) == rowsOf(*b.data) : !a.data && !b.data;
}

bool comparable(const RunResult& a, const RunResult& b) {
    return !a.plan || !b.plan || comparable(a.plan->project, b.plan->project);
}

const RunEntry* RunList::entry(int number) const {
    const auto found = std::ranges::find(entries_, number, &RunEntry::number);
    return found == entries_.end() ? nullptr : &*found;
}

RunEntry& RunList::change(int number) {
    const auto found = std::ranges::find(entries_, number, &RunEntry::number);
    if (found == entries_.end()) {
        throw std::runtime_error(cat("run #", number, " is no longer in the list"));
    }
    return *found;
}

int RunList::findRunOfDesign() const {
    const auto found = std::ranges::find_if(
        entries_, [&](const RunEntry& one) { return one.current || (design_ && one.isOf(*design_)); });
    return found == entries_.end() ? 0 : found->number;
}

void RunList::followChange() {
    runOfDesign_ = findRunOfDesign();
    host_.notify(LabChange::Runs);
}

void RunList::setDesign(PlanPtr design) {
    design_ = std::move(design);
    if (findRunOfDesign() != runOfDesign_) {
        followChange();
    }
}

bool RunList::hasKeptRunOf(const Plan& design) const {
    return std::ranges::any_of(entries_,
                               [&](const RunEntry& one) { return !one.current && one.isOf(design); });
}

bool RunList::isOutdated(const Plan& plan) const {
    return design_ && fileHasChanged(plan.project, design_->project);
}

void RunList::add(RunEntry entry) {
    const int number = entry.number = entry.number > 0 ? entry.number : lastNumber_ + 1;
    lastNumber_ = std::max(lastNumber_, number);
    entry.startEdition = entry.result->plan ? startEditionOf(*entry.result->plan) : "";
    const auto place = entries_.begin() + (current() ? 1 : 0);
    entries_.insert(place, std::move(entry));
    show(number);
}

void RunList::insert(std::vector<RunEntry> entries) {
    for (const RunEntry& added : entries) {
        lastNumber_ = std::max(lastNumber_, added.number);
    }
    for (RunEntry& added : entries) {
        if (entry(added.number)) {
            change(added.number).number = ++lastNumber_;
        }
        entries_.push_back(std::move(added));
    }
    std::ranges::sort(entries_, std::greater(),
                      [](const RunEntry& one) { return std::pair(one.current, one.number); });
    followChange();
    host_.notify(LabChange::State);
}

RunEntry RunList::remove(int number) {
    RunEntry removed = std::move(change(number));
    std::erase_if(entries_, [number](const RunEntry& one) { return one.number == number; });
    if (removed.training) {
        // The queue goes on handing its runs their events.
        removed.queued ? removed.training->discard() : removed.training->abandon();
    }
    std::ranges::for_each(removed.repeatsTraining, &Run::discard);
    lastNumber_ -= removed.current && number == lastNumber_ ? 1 : 0;
    onRelease(removed);
    followChange();
    host_.notify(LabChange::State);
    return removed;
}

void RunList::restartNumbers() {
    lastNumber_ = empty() ? 0 : std::ranges::max_element(entries_, {}, &RunEntry::number)->number;
}

void RunList::editCard(int number, const std::function<void(RunCard&)>& edit) {
    RunEntry& edited = change(number);
    edit(edited);
    if (edited.current && (edited.pinned || !edited.title.empty() || !edited.color.empty())) {
        keepCurrent();
    }
    host_.notify(LabChange::Runs);
}

void RunList::keepCurrent() {
    if (current()) {
        RunEntry& kept = entries_.front();
        kept.current = false;
        kept.ghost.reset();
        kept.beforeEdit.reset();
        kept.expectedSeconds.reset();
        onRelease(kept);
        followChange();
        host_.notify(LabChange::State);
    }
}

void RunList::show(int number) {
    RunEntry& newest = change(number);
    newest.visible = true;
    const auto stays = [](const RunEntry& one) {
        return one.visible && (one.pinned || one.seeds().size() > 1);
    };
    auto shown = std::ranges::count_if(entries_, stays);
    for (RunEntry& one : entries_) {
        // A try-out is drawn along its design, beside which a run of another length would be a sliver.
        const bool sameAxis =
            (!newest.isTryOut() && !one.isTryOut()) || one.designLength() == newest.designLength();
        one.visible = one.visible && sameAxis && comparable(*one.result, *newest.result) &&
                      (&one == &newest || stays(one) || ++shown < mostRunsShown);
    }
    followChange();
}

const RunEntry* RunList::chosenBaseline() const {
    const auto found = std::ranges::find(entries_, baseline_, &RunEntry::identity);
    return found == entries_.end() ? nullptr : &*found;
}

void RunList::chooseBaseline(int number) {
    baseline_ = number == 0 ? 0 : change(number).identity();
    // The next edit would replace it.
    if (current() && current()->number == number) {
        keepCurrent();
    }
    host_.notify(LabChange::Runs);
}

void RunList::hideOtherData() {
    for (RunEntry& one : entries_) {
        one.visible =
            one.visible && (!one.result->plan || comparable(one.result->plan->project, design_->project));
    }
    host_.notify(LabChange::Runs);
}

} // namespace lrlab
