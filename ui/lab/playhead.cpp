#include "ui/lab/playhead.h"

#include <algorithm>
#include <utility>

namespace lrlab::ui {

Playhead::Playhead(QObject* parent) : QObject(parent) {
    ticks_.setInterval(25);
    connect(&ticks_, &QTimer::timeout, this, &Playhead::tick);
}

void Playhead::setLastStep(Step last) {
    if (last != lastStep_) {
        seek(step() == std::exchange(lastStep_, last) ? last : step());
    }
}

void Playhead::seek(Step step) {
    position_ = static_cast<double>(std::clamp<Step>(step, 0, lastStep_));
    emit changed();
}

void Playhead::holdAt(Step step) {
    ticks_.stop();
    seek(step);
}

void Playhead::setPlaying(bool playing) {
    if (playing) {
        position_ = step() == lastStep_ ? 0 : position_;
        sinceTick_.start();
        ticks_.start();
    } else {
        ticks_.stop();
    }
    emit changed();
}

void Playhead::tick() {
    const Step before = step();
    const auto last = static_cast<double>(lastStep_);
    position_ =
        std::min(last, position_ + last * static_cast<double>(sinceTick_.restart()) / (1000 * seconds_));
    if (step() == lastStep_) {
        ticks_.stop();
    }
    if (step() != before || !playing()) {
        emit changed();
    }
}

} // namespace lrlab::ui
