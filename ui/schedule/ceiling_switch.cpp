#include "ui/schedule/ceiling_switch.h"

#include "ui/base/qt_text.h"

namespace lrlab::ui {

CeilingSwitch::CeilingSwitch(const Document& document, Lab& lab)
    : QAction(tr("Stability &Ceiling")), document_(document), probes_(lab, ProbeKind::Sharpness) {
    setObjectName("ceiling");
    setIconText(tr("Stability ceiling"));
    setToolTip(tr("Measures sharpness λ, the Hessian's top eigenvalue, along the run, and draws the highest "
                  "rate at which SGD "
                  "is stable. That is exact only for full batches"));
    setShortcut(Qt::CTRL | Qt::Key_H);
    setCheckable(true);
    connect(this, &QAction::toggled, this, &CeilingSwitch::follow);
    connect(&document, &Document::changed, this, [this] { follow(false); });
    connect(&probes_, &ProbeRunner::changed, this, &CeilingSwitch::publish);
}

void CeilingSwitch::follow(bool justAsked) {
    const bool possible = canProbe(document_.plan(), ProbeKind::Sharpness);
    const bool probing = isChecked() && possible && !isSurface(document_.project().model);
    probes_.follow(probing ? document_.sharedPlan() : nullptr, document_.previewing());
    const bool neglected = probing && !probes_.isFresh() && !probes_.busy();
    if (neglected && justAsked) {
        probes_.insist();
    } else if (neglected || !possible) {
        setChecked(false);
    }
    setEnabled(possible);
}

void CeilingSwitch::publish() {
    const bool wasBlank = std::exchange(ceiling_, {}).note.isEmpty();
    if (isChecked() && isSurface(document_.project().model)) {
        lead_ = traceRacer(racerProject(document_.project(), leadOf(document_.project())));
        ceiling_ = ceilingOf(*lead_->plan, sharpnessAlong(*lead_->plan, lead_->path));
        if (const Project& race = document_.project(); race.race.size() > 1 && !ceiling_.note.isEmpty()) {
            ceiling_.note.prepend(qt(racerName(race, leadOf(race)) + ": "));
        }
    } else if (const Run* run = probes_.shown()) {
        ceiling_ = ceilingOf(*run->plan(), run->record().sharpness);
        ceiling_.stale = !probes_.isFresh();
    }
    if (probes_.busy() && (ceiling_.stale || ceiling_.note.isEmpty())) {
        ceiling_.note = tr("measuring sharpness…");
    }
    if (!wasBlank || !ceiling_.note.isEmpty()) {
        emit measured();
    }
}

} // namespace lrlab::ui
