#include "ui/landscape/race_view.h"

#include "core/base/input_error.h"
#include "core/landscape/race.h"
#include "ui/base/qt_text.h"

namespace lrlab::ui {

void RaceView::refresh() {
    const Project& project = document_.project();
    // Held until the end, so that racers that have not changed are not traced again.
    const std::vector<Track> old = std::exchange(tracks_, {});
    for (std::size_t racer = 0; isSurface(project.model) && racer < project.race.size(); ++racer) {
        Track& track =
            tracks_.emplace_back(Track{qt(racerName(project, racer)), racer, racer == leadOf(project)});
        try {
            const std::shared_ptr<const TracedRacer> traced = traceRacer(racerProject(project, racer));
            track.plan = traced->plan;
            track.path = {traced, &traced->path};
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
    const auto [plan, at] = std::exchange(anatomized_, {lead()->plan, step()});
    if (plan != lead()->plan) {
        anatomies_ = anatomiesOf(lead()->plan);
    }
    if (plan != lead()->plan || at != step()) {
        anatomy_ = anatomies_(step());
    }
    return &anatomy_;
}

} // namespace lrlab::ui
