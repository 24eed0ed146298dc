#pragma once

#include "ui/window/window_parts.h"

namespace lrlab::ui {

/// What the banner offers after an edit that has left something else behind: the rate, the schedule's
/// steps, or what another kind of curve cannot have.
class EditOffers : public QObject {
    Q_OBJECT
public:
    /// `isLessonsEdit` is true while a lesson changes the design, whose rate was chosen for it.
    EditOffers(WindowParts& parts, std::function<bool()> isLessonsEdit);

private:
    void offerRateAfter(const Plan& before);
    void offerOldStepsAfter(const Plan& before);
    void tellWhatKindLost(const Plan& before);
    void offerEdit(const QString& text, const QString& button, const QString& undoLabel,
                   const Project& project);

    WindowParts& parts_;
    std::function<bool()> isLessonsEdit_;
};

} // namespace lrlab::ui
