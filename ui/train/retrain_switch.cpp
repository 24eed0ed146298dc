#include "ui/train/retrain_switch.h"

#include "core/base/input_error.h"
#include "core/project/run_cost.h"
#include "ui/base/qt_text.h"

namespace lrlab::ui {

RetrainSwitch::RetrainSwitch(const Document& document, Lab& lab,
                             std::function<PlanPtr(const PlanPtr&)> trainable)
    : QAction(tr("Retrain as I &Edit")), document_(document), lab_(lab), trainable_(std::move(trainable)) {
    setObjectName("retrain");
    setIconText(tr("Retrain as I edit"));
    setToolTip(
        tr("Trains the real model again at every change, even during a drag. A slow run is steered where "
           "the change lies ahead of it"));
    setShortcut(Qt::CTRL | Qt::Key_L);
    setCheckable(true);
    connect(this, &QAction::triggered, this, [this](bool on) {
        chosen_ = true;
        if (on) {
            retrain();
        } else {
            lab_.runs().keepCurrent();
        }
    });
    connect(&document, &Document::changed, this, &RetrainSwitch::followDocument);
}

void RetrainSwitch::startOver() {
    chosen_ = false;
    followed_ = {};
    followDocument();
}

void RetrainSwitch::followDocument() {
    const std::pair state(document_.sharedPlan(), document_.previewing());
    if (std::exchange(followed_, state) == state) {
        return;
    }
    if (!chosen_) {
        setChecked(isQuick(document_.plan()) && lab_.access().mayTrain(document_.plan()));
    }
    const Plan& design = document_.plan();
    if (isChecked() && (!design.task || lab_.access().mayTrain(design))) {
        retrain();
    } else {
        lab_.runs().keepCurrent();
    }
}

void RetrainSwitch::retrain() {
    try {
        lab_.live().retrain(trainable_(document_.sharedPlan()), document_.sharedPlan(),
                            document_.previewing());
    } catch (const InputError& error) {
        setChecked(false);
        lab_.runs().keepCurrent();
        emit problem(tr("Retraining is now off: %1").arg(qt(error.what())));
    }
}

} // namespace lrlab::ui
