#pragma once

#include "ui/lab/replay.h"

#include <QWidget>

namespace lrlab::ui {

/// A replay's controls, under the plot. It shows only while there is one.
class ReplayBar : public QWidget {
    Q_OBJECT
public:
    explicit ReplayBar(Replay& replay, QWidget* parent = nullptr);
};

} // namespace lrlab::ui
