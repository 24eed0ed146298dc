#include "ui/window/edit_offers.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/rate_offer.h"
#include "core/project/resizing.h"
#include "ui/base/qt_text.h"
#include "ui/widgets/banner.h"

namespace lrlab::ui {

EditOffers::EditOffers(WindowParts& parts, std::function<bool()> isLessonsEdit)
    : parts_(parts), isLessonsEdit_(std::move(isLessonsEdit)) {
    connect(&parts.document, &Document::edited, this, &EditOffers::offerRateAfter);
    connect(&parts.document, &Document::edited, this, &EditOffers::offerOldStepsAfter);
    connect(&parts.document, &Document::edited, this, &EditOffers::tellWhatKindLost);
}

void EditOffers::offerRateAfter(const Plan& before) {
    const std::optional<RateOffer> offer = offerRate(before, parts_.document.plan());
    // A design that is brought back whole has a rate that was chosen for it, as has a racer or a lesson's.
    if (!offer || parts_.lab.runs().hasKeptRunOf(parts_.document.plan()) ||
        parts_.lab.tunings().hasTried(parts_.document.project()) ||
        before.project.race != parts_.document.project().race || isLessonsEdit_()) {
        return;
    }
    // The usual rates are for small networks, and not for what a config trains.
    if (before.project.config && !offer->suitsAnyModel) {
        if (offer->wasMultiplier) {
            parts_.banner->showNotice(tr("%1 takes the peak of %2 as the rate itself, where it only "
                                         "multiplied an estimate before. Set a peak that suits your model.")
                                          .arg(qt(offer->optimizer), qt(brief(offer->current))));
        }
        return;
    }
    const QString rate = qt(brief(offer->offered));
    offerEdit((offer->flattens
                   ? tr("%1 wants a constant rate, near %2, and this one is a curve that peaks at %3.")
                   : tr("%1 usually wants a peak near %2, and this one is %3."))
                  .arg(qt(offer->optimizer), rate, qt(brief(offer->current))),
              tr("Use %1").arg(rate), tr("Use Offered Rate"), offer->project);
}

void EditOffers::offerOldStepsAfter(const Plan& before) {
    const Project& now = parts_.document.project();
    if (before.timeline.steps == parts_.document.plan().timeline.steps) {
        return;
    }
    Project unstretched = before.project;
    unstretched.data = now.data;
    unstretched.described = now.described;
    unstretched.length = now.length;
    unstretched.settings = now.settings;
    try {
        if (unstretched == now || keepingShape(before, unstretched) != now) {
            return;
        }
        makePlan(unstretched);
    } catch (const InputError&) {
        // The old steps do not fit the new run, so there is no choice to offer.
        return;
    }
    offerEdit(tr("The schedule has kept its shape, so its parts are longer or shorter with the run."),
              tr("Keep their steps"), tr("Keep Steps"), unstretched);
}

void EditOffers::tellWhatKindLost(const Plan& before) {
    const Plan& now = parts_.document.plan();
    if (before.groups.size() != now.groups.size() || isLessonsEdit_()) {
        return;
    }
    const PlannedCurve& old = before.rate(parts_.document.selectedGroup());
    const PlannedCurve& fresh = now.rate(parts_.document.selectedGroup());
    const Kind& kind = fresh.spec.kind();
    // A design that is brought back whole was not made from the old one.
    if (&kind == &old.spec.kind() || isConstant(fresh.spec) || behaviour(fresh.spec).isTable ||
        convertCurve(old.spec, old.curve, before.context(old), kind) != fresh.spec) {
        return;
    }
    const std::string lost = lostOf(profileOf(old.spec, old.curve, before.context(old)),
                                    profileOf(fresh.spec, fresh.curve, now.context(fresh)));
    if (!lost.empty()) {
        parts_.offerUndo(
            tr("“%1” cannot keep %2. “Points” can have any shape.").arg(qt(kind.label), qt(lost)));
    }
}

void EditOffers::offerEdit(const QString& text, const QString& button, const QString& undoLabel,
                           const Project& project) {
    parts_.banner->showOffer(text, button, [this, undoLabel, project] {
        try {
            parts_.document.edit(undoLabel, project);
        } catch (const InputError& error) {
            parts_.banner->showError(qt(error.what()));
        }
    });
}

} // namespace lrlab::ui
