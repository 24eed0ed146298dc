#pragma once

#include "ui/lab/playhead.h"

#include <QWidget>

namespace lrlab::ui {

/// Play, pause, single steps, a scrubber and the pace.
class PlaybackBar : public QWidget {
    Q_OBJECT
public:
    /// `id` starts the names of its parts. `seconds` is the first choice of how long a play takes.
    PlaybackBar(Playhead& playhead, const QString& id, int seconds);
};

} // namespace lrlab::ui
