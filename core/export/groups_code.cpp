#include "core/export/groups_code.h"

#include "core/project/edits.h"

namespace lrlab {
namespace {

constexpr const char* opening = "GROUPS: list[dict[str, Any]] = [\n";

std::string dictionaryOf(Keywords entries, const Keywords& training) {
    entries.insert(entries.end(), training.begin(), training.end());
    return pythonDictionary("", entries, 1);
}

std::string listedGroups(const Plan& plan, const std::vector<Keywords>& training) {
    std::string code = opening;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const GroupPlan& group = plan.groups[i];
        Keywords entries{{"name", pythonString(group.name)},
                         {"match", pythonStrings(group.match)},
                         {"peak", pythonNumber(appliedPeak(plan, i))}};
        if (group.lrScale != 1) {
            entries.emplace_back("lr_scale", exact(group.lrScale));
        }
        code += cat("    ", dictionaryOf(entries, training[i]), ",\n");
    }
    return code + "]\n";
}

/// One group's dictionary, in terms of `name`, `match` and `depth`.
std::string ruleFor(const Plan& plan, std::size_t index, const Keywords& training) {
    const double own = plan.project.groups[index].lrScale;
    const double peak = plan.groups[index].thawsAt == never ? 0 : plan.rate(index).peak() * own;
    return dictionaryOf({{"name", "name"},
                         {"match", "match"},
                         {"peak", pythonNumber(peak) + " * LAYER_DECAY**depth"},
                         {"lr_scale", (own == 1 ? "" : exact(own) + " * ") + "LAYER_DECAY**depth"}},
                        training);
}

std::string groupsByDepth(const Plan& plan, const std::vector<Keywords>& training) {
    std::string code = cat("LAYER_DECAY = ", pythonNumber(plan.project.settings.number("layer_decay")), "\n");
    Strings blocks;
    for (std::size_t i = 0, first = 0; i < plan.groups.size(); ++i) {
        const Group& group = plan.project.groups[i];
        blocks.push_back(
            cat("(", pythonString(group.name), ", ", pythonStrings(group.match), ", ", group.depth, ")"));
        const std::string rule = ruleFor(plan, i, training[i]);
        if (i + 1 == plan.groups.size() || ruleFor(plan, i + 1, training[i + 1]) != rule) {
            code += cat(first == 0 ? opening : "GROUPS += [\n", "    ", rule, "\n    ",
                        pythonList("for name, match, depth in ", blocks, 1), "\n]\n");
            blocks.clear();
            first = i + 1;
        }
    }
    return code;
}

} // namespace

std::string groupsCode(const Plan& plan, const std::vector<Keywords>& training) {
    return plan.project.settings.find("layer_decay") && hasDepths(plan.project)
               ? groupsByDepth(plan, training)
               : listedGroups(plan, training);
}

} // namespace lrlab
