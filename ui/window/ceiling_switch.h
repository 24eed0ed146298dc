#pragma once

#include "ui/document/document.h"
#include "ui/lab/surveyor.h"
#include "ui/plots/ceiling_line.h"

#include <QAction>

namespace lrlab::ui {

/// "Stability ceiling": while it is checked, sharpness is measured along the design's run. An edit of a slow
/// design unchecks it.
class CeilingSwitch : public QAction {
    Q_OBJECT
public:
    CeilingSwitch(const Document& document, Lab& lab);

    const Ceiling& ceiling() const { return ceiling_; }

signals:
    void measured();

private:
    void follow(bool justAsked);
    void publish();

    const Document& document_;
    Surveyor surveyor_;
    Ceiling ceiling_;
};

} // namespace lrlab::ui
