#include "core/lab/tunings.h"

#include "core/base/input_error.h"
#include "core/project/same_design.h"

#include <algorithm>
#include <utility>

namespace lrlab {

void Tunings::start(const PlanPtr& plan, const TuneOptions& options) {
    engines_.prepare(*plan);
    const auto started = std::make_shared<Tuning>(plan, options, engines_.sender());
    add(started);
    work_.begin({started, WorkKind::Tuning});
}

bool Tunings::hasTried(const Project& project) const {
    return shown() && std::ranges::any_of(shown()->report().candidates, [&](const TuneCandidate& candidate) {
               return candidate.spread().count > 0 &&
                      recipeOf(tunedProject(*shown()->design(), candidate.design)) == recipeOf(project);
           });
}

void Tunings::continueShown() {
    if (shown() && shown()->done()) {
        if (startHasChanged(*shown()->design(), shown()->record().startEdition)) {
            throw InputError("", "the weights that this tuning starts from have changed since");
        }
        engines_.prepare(*shown()->design());
        work_.begin({all_.at(shown_), WorkKind::Tuning});
    }
}

void Tunings::stopShown() {
    if (shown()) {
        all_.at(shown_)->stop();
        host_.notify(LabChange::Progress);
    }
}

void Tunings::abandonShown() {
    if (shown()) {
        all_.at(shown_)->abandon();
    }
}

void Tunings::removeShown() {
    abandonShown();
    all_.erase(std::exchange(shown_, 0));
    show(all_.empty() ? 0 : all_.rbegin()->first);
}

void Tunings::show(int number) {
    if (number != shown_) {
        abandonShown();
    }
    shown_ = number;
    host_.notify(LabChange::State);
}

int Tunings::add(std::shared_ptr<Tuning> tuning) {
    abandonShown();
    all_[shown_ = ++lastNumber_] = std::move(tuning);
    return shown_;
}

void Tunings::clear() {
    abandonShown();
    all_.clear();
    shown_ = 0;
}

} // namespace lrlab
