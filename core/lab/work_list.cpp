#include "core/lab/work_list.h"

namespace lrlab {

void WorkList::begin(const Work& work) {
    latest_ = work.kind;
    add(work);
    if (hello_) {
        work.experiment->receive(*hello_);
    }
    work.experiment->start();
    host_.notify(LabChange::State);
}

void WorkList::add(Work work) {
    std::erase_if(
        all_, [&](const Work& one) { return one.experiment == work.experiment || one.experiment->done(); });
    const auto place = std::ranges::lower_bound(all_, work.kind, {}, &Work::kind);
    all_.insert(place, std::move(work));
    host_.notify(LabChange::WorkBegun);
}

void WorkList::forget(const Experiment& experiment) {
    std::erase_if(all_, [&](const Work& one) { return one.experiment.get() == &experiment; });
}

std::vector<Work> WorkList::inProgress() const {
    std::vector<Work> going;
    std::ranges::copy_if(all_, std::back_inserter(going),
                         [](const Work& one) { return !one.experiment->done(); });
    return going;
}

void WorkList::receive(const Event& event) {
    if (const auto* hello = std::get_if<event::Hello>(&event)) {
        hello_ = *hello;
    } else if (const auto* loading = std::get_if<event::Loading>(&event)) {
        loading_ = *loading;
    } else if (runOf(event) == loading_.run) {
        loading_ = {};
    }
    for (const Work& work : inProgress()) {
        work.experiment->receive(event);
        work.onNews();
        // Whoever asked for a description reports the answer.
        if (work.experiment->done() && work.kind != WorkKind::Description) {
            latest_ = work.kind == WorkKind::Probe ? WorkKind::Run : work.kind;
            if (const event::Failed* failure = work.experiment->failure()) {
                host_.reportFailure(*failure);
            }
        }
    }
}

void WorkList::setPaused(bool paused) {
    for (const Work& work : inProgress()) {
        work.experiment->setPaused(paused);
    }
    host_.notify(LabChange::State);
}

void WorkList::stop() {
    for (const Work& work : inProgress()) {
        work.experiment->stop();
    }
    host_.notify(LabChange::Progress);
}

void WorkList::abandon() {
    for (const Work& work : inProgress()) {
        work.experiment->abandon();
        work.onNews();
    }
    host_.notify(LabChange::Progress);
}

void WorkList::fail(const std::string& reason) {
    for (const Work& work : inProgress()) {
        work.experiment->fail(reason);
        work.onNews();
    }
}

const Experiment* WorkList::active() const {
    const auto found = std::ranges::find_if(all_, [](const Work& one) { return !one.experiment->done(); });
    return found == all_.end() ? nullptr : found->experiment.get();
}

const Experiment* WorkList::prolonged() const {
    const auto found =
        std::ranges::find_if(all_, [](const Work& one) { return !one.experiment->done() && !one.isBrief(); });
    return found == all_.end() ? nullptr : found->experiment.get();
}

WorkKind WorkList::kindOf(const Experiment& experiment) const {
    const auto found =
        std::ranges::find_if(all_, [&](const Work& one) { return one.experiment.get() == &experiment; });
    return found == all_.end() ? WorkKind::Run : found->kind;
}

std::optional<double> WorkList::loading() const {
    return loading_.run != 0 && active() ? std::optional(loading_.share) : std::nullopt;
}

} // namespace lrlab
