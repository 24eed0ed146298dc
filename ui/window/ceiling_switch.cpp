#include "ui/window/ceiling_switch.h"

#include "core/landscape/race.h"
#include "ui/qt_text.h"

namespace lrlab::ui {

CeilingSwitch::CeilingSwitch(const Document& document, Lab& lab)
    : QAction(tr("Stability &Ceiling")), document_(document), surveyor_(lab, Survey::Sharpness) {
    setObjectName("ceiling");
    setIconText(tr("Stability ceiling"));
    setToolTip(tr("Measures sharpness λ, the Hessian's top eigenvalue, along the run, and draws the highest "
                  "rate at which SGD "
                  "is stable. That is exact only for full batches"));
    setShortcut(Qt::CTRL | Qt::Key_H);
    setCheckable(true);
    connect(this, &QAction::toggled, this, &CeilingSwitch::follow);
    connect(&document, &Document::changed, this, [this] { follow(false); });
    connect(&surveyor_, &Surveyor::changed, this, &CeilingSwitch::publish);
}

void CeilingSwitch::follow(bool justAsked) {
    const bool possible = canSurvey(document_.plan(), Survey::Sharpness);
    const bool surveys = isChecked() && possible && !isSurface(document_.project().model);
    surveyor_.follow(surveys ? document_.sharedPlan() : nullptr, document_.previewing());
    const bool neglected = surveys && !surveyor_.isFresh() && !surveyor_.busy();
    if (neglected && justAsked) {
        surveyor_.insist();
    } else if (neglected || !possible) {
        setChecked(false);
    }
    setEnabled(possible);
}

void CeilingSwitch::publish() {
    const bool wasBlank = std::exchange(ceiling_, {}).note.isEmpty();
    if (isChecked() && isSurface(document_.project().model)) {
        ceiling_ = ceilingOf(document_.plan(), sharpnessAlong(document_.plan(), tracePath(document_.plan())));
        if (const Project& race = document_.project(); race.race.size() > 1 && !ceiling_.note.isEmpty()) {
            ceiling_.note.prepend(qt(racerName(race, leadOf(race)) + ": "));
        }
    } else if (const Run* run = surveyor_.shown()) {
        ceiling_ = ceilingOf(*run->plan(), run->record().sharpness);
        ceiling_.stale = !surveyor_.isFresh();
    }
    if (surveyor_.busy() && (ceiling_.stale || ceiling_.note.isEmpty())) {
        ceiling_.note = tr("measuring sharpness…");
    }
    if (!wasBlank || !ceiling_.note.isEmpty()) {
        emit measured();
    }
}

} // namespace lrlab::ui
