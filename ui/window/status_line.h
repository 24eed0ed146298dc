#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace lrlab::ui {

/// What the lab is doing, how far it is and how long it has left, and whether the design has moved on.
class StatusLine : public QStatusBar {
public:
    StatusLine(const Document& document, const Lab& lab, QWidget* parent = nullptr);

private:
    void refresh();
    QString activityText(const Experiment& experiment) const;
    QString outcomeText() const;

    const Document& document_;
    const Lab& lab_;
    QLabel* status_;
    QProgressBar* progress_;
    QLabel* hint_;
};

} // namespace lrlab::ui
