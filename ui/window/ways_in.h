#pragma once

#include "ui/window/window_parts.h"

#include <QFrame>

namespace lrlab::ui {

/// What a newcomer can do beside dragging the starter: bring data, a model or a config, or take a lesson. It
/// starts hidden, and goes once they have done any of that.
class WaysIn : public QFrame {
    Q_OBJECT
public:
    explicit WaysIn(WindowParts& parts);

signals:
    void lessonWanted();
    void logWanted();
};

} // namespace lrlab::ui
