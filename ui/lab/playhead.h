#pragma once

#include "core/base/limits.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

namespace lrlab::ui {

/// A step from 0 to `lastStep`, which can be played, paused and moved.
class Playhead : public QObject {
    Q_OBJECT
public:
    explicit Playhead(QObject* parent = nullptr);

    Step step() const { return static_cast<Step>(position_); }
    Step lastStep() const { return lastStep_; }
    /// From the end, it moves to the new end.
    void setLastStep(Step last);
    void seek(Step step);
    /// Also pauses.
    void holdAt(Step step);

    /// One step on or back, and then holds. On from the end, it starts again.
    void nudge(int by) { holdAt(step() + by > lastStep_ ? 0 : step() + by); }

    bool playing() const { return ticks_.isActive(); }
    /// From the end, it starts again.
    void setPlaying(bool playing);
    /// How long all the steps take to play.
    double seconds() const { return seconds_; }
    void setSeconds(double seconds) { seconds_ = seconds; }

signals:
    void changed();

private:
    void tick();

    double position_ = 0;
    Step lastStep_ = 0;
    double seconds_ = 15;
    QTimer ticks_;
    QElapsedTimer sinceTick_;
};

} // namespace lrlab::ui
