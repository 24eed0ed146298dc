#include "ui/landscape/race_view.h"

#include "core/base/input_error.h"
#include "core/landscape/race.h"
#include "ui/qt_text.h"

namespace lrlab::ui {

void RaceView::refresh() {
    const Project& project = document_.project();
    const std::vector<Track> old = std::exchange(tracks_, {});
    for (std::size_t racer = 0; isSurface(project.model) && racer < project.race.size(); ++racer) {
        Track& track =
            tracks_.emplace_back(Track{qt(racerName(project, racer)), racer, racer == leadOf(project)});
        const Project own = racerProject(project, racer);
        const auto known =
            std::ranges::find_if(old, [&](const Track& was) { return was.plan && was.plan->project == own; });
        try {
            track.plan = known == old.end() ? makePlan(own) : known->plan;
            track.path = known == old.end() ? std::make_shared<Path>(tracePath(*track.plan)) : known->path;
        } catch (const InputError& error) {
            track.problem = qt(error.what());
        }
    }
    emit changed();
}

const Track* RaceView::lead() const {
    const auto found = std::ranges::find_if(tracks_, &Track::leads);
    return found == tracks_.end() ? nullptr : &*found;
}

const StepAnatomy* RaceView::anatomy() const {
    if (!lead() || step() >= lead()->path->steps()) {
        return nullptr;
    }
    if (const std::pair wanted(lead()->plan, step()); std::exchange(anatomized_, wanted) != wanted) {
        anatomy_ = anatomyOf(*lead()->plan, step());
    }
    return &anatomy_;
}

} // namespace lrlab::ui
