#include "core/tuning/tune_options.h"

#include "core/base/input_error.h"
#include "core/project/edits.h"
#include "core/project/run_cost.h"
#include "core/project/variables.h"
#include "core/tuning/tune_settings.h"

#include <algorithm>

namespace lrlab {

Strings usuallyVaried() {
    Strings names{shapeOption};
    for (const TuneSetting& setting : tuneSettings()) {
        if (setting.isUsual) {
            names.push_back(setting.name);
        }
    }
    std::ranges::sort(names);
    return names;
}

bool TuneOptions::varies(std::string_view name) const { return std::ranges::count(varied, name) > 0; }

Registry possibleRivals(const Plan& design) {
    Registry kinds = optimizerKinds();
    std::erase_if(kinds, [&](const Kind* kind) {
        return !usesRate(Spec(*kind)) || kind == &design.groups[fastestGroup(design)].stages.front().kind();
    });
    return kinds;
}

void checkTuning(const Plan& design, const TuneOptions& options) {
    trainableTask(design);
    if (findVariable(design, "lr").value <= 0) {
        throw InputError("lr", "expected a peak above 0 to start from");
    }
    Strings names{shapeOption};
    std::ranges::transform(tuneSettings(), std::back_inserter(names), &TuneSetting::name);
    for (const std::string& name : options.varied) {
        if (std::ranges::count(names, name) == 0) {
            throw InputError("vary", unknownName("setting", name, names));
        }
    }
    for (const std::string& name : options.rivals) {
        const Kind& kind = findKind(optimizerKinds(), name, "rival");
        if (std::ranges::count(possibleRivals(design), &kind) == 0) {
            throw InputError("rival", name + (usesRate(Spec(kind)) ? " is the design's own optimizer"
                                                                   : " has no rate to tune"));
        }
        if (std::ranges::count(options.rivals, name) > 1) {
            throw InputError("rival", name + " is given twice");
        }
    }
    // Two finalists on two seeds each, and the search for them.
    const Step least = (6 + std::ssize(options.rivals)) * design.timeline.steps;
    if (const Step budget = tuneBudget(design, options); budget < least) {
        throw InputError("budget",
                         cat("expected at least ", 100 * least / design.timeline.steps,
                             "% of the run, which is ", counted(least, "step"), ", got ", grouped(budget)));
    }
}

Step tuneBudget(const Plan& design, const TuneOptions& options) {
    if (options.budget) {
        return options.budget->steps(design.timeline, "budget");
    }
    constexpr double seconds = 20;
    const Step run = design.timeline.steps;
    return run *
           (std::clamp<Step>(stepsWorth(design, seconds) / run, 60, 240) + 6 * std::ssize(options.rivals));
}

} // namespace lrlab
