#include "core/experiments/range_test.h"

#include "core/project/edits.h"
#include "core/project/resizing.h"

namespace lrlab {

std::vector<GroupShare> groupSharesOf(const Plan& design, const std::string& variable) {
    std::vector<GroupShare> shares;
    for (const std::size_t group : design.groups.size() > 1 ? trainedGroups(design) : GroupIndices()) {
        const std::string& name = design.groups[group].name;
        if (variable == "lr/" + name) {
            shares.push_back({name, 1});
        } else if (variable == "lr" && designPeak(design) > 0) {
            shares.push_back({name, roundToDigits(design.peakRate(group) / designPeak(design), 12)});
        }
    }
    return shares;
}

Project withRemedy(const Plan& design, const Remedy& remedy) {
    const PlanPtr peaked = makePlan(withDesignPeak(design, remedy.peak));
    return remedy.decay ? findVariable(*peaked, "weight_decay").set(*peaked, *remedy.decay)
                        : withSteps(*peaked, remedy.steps);
}

} // namespace lrlab
