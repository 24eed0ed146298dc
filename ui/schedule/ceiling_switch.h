#pragma once

#include "core/landscape/race.h"
#include "ui/document/document.h"
#include "ui/lab/probe_runner.h"
#include "ui/schedule/ceiling_line.h"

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
    ProbeRunner probes_;
    Ceiling ceiling_;
    /// Held so that the Landscape page need not trace it again.
    std::shared_ptr<const TracedRacer> lead_;
};

} // namespace lrlab::ui
