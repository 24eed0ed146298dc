#pragma once

#include "ui/lab/playhead.h"

#include <QWidget>

namespace lrlab::ui {

/// Play, pause, single steps, a scrubber and the pace.
class Transport : public QWidget {
    Q_OBJECT
public:
    /// `id` starts the names of its parts. `seconds` is the first choice of how long a play takes.
    Transport(Playhead& playhead, const QString& id, int seconds);
};

} // namespace lrlab::ui
