#include "core/export/torch_optimizers.h"

#include "core/base/input_error.h"
#include "core/export/python_text.h"
#include "core/project/combinations.h"

namespace lrlab {
namespace {

/// Empty when PyTorch can do it.
std::string obstacle(const Plan& plan, std::size_t index, const Stage& stage) {
    const OptimizerKind& kind = stage.kind();
    if (kind.traits.torchClass.empty() && kind.traits.torchDecoupledClass.empty()) {
        return cat("torch.optim has no ", kind.name,
                   "; choose another optimizer, or export the values as csv");
    }
    const GroupPlan& group = plan.groups[index];
    const bool plain = plan.groups.size() == 1 && group.stages.size() == 1 && group.thawsAt == 0 &&
                       stage.optimizer.whole("interval") == 1 &&
                       plan.curve(index, Channel::WeightDecay)->curve.peak() == 0;
    if (stage.takesWholeModel() && !plain) {
        return cat("torch.optim's ", kind.name,
                   " takes one group, with no weight decay, freezing, interval or switch of optimizer");
    }
    return {};
}

Strings ownOptions(const Spec& spec) {
    Strings items;
    for (const Field& field : spec.kind().fields) {
        if (!isSharedOptimizerField(field) && spec.given().contains(field.name)) {
            const std::string name = field.name == "line_search" ? "line_search_fn" : field.name;
            items.push_back(cat("\"", name, "\": ", pythonValue(field, *spec.find(field.name))));
            if (name == "max_iter") {
                // The class derives this from its argument, and not from a group's option.
                items.push_back(cat("\"max_eval\": ", spec.whole(name) * 5 / 4));
            }
        }
    }
    return items;
}

} // namespace

TorchOptimizer torchOptimizer(const Plan& plan, std::size_t group, std::size_t stageIndex) {
    const Stage& stage = plan.groups[group].stages[stageIndex];
    const std::string refusal = obstacle(plan, group, stage);
    TorchOptimizer made{.spec = stage.optimizer};
    if (plan.groups[group].trainsIn(stageIndex) && !refusal.empty()) {
        throw InputError(optimizerPath(plan.project, group, stageIndex), refusal);
    }
    if (!plan.groups[group].trainsIn(stageIndex) &&
        (!refusal.empty() || stage.kind().traits.reach != Reach::EachWeight)) {
        made.spec = Spec(findKind(optimizerKinds(), "sgd"));
    }
    const OptimizerKind::Traits& traits = optimizerKind(made.spec).traits;
    const bool decoupled = made.spec.flag("decoupled");
    const std::string& fitting = decoupled ? traits.torchDecoupledClass : traits.torchClass;
    made.className = fitting.empty() ? traits.torchClass + traits.torchDecoupledClass : fitting;

    Strings items = ownOptions(made.spec);
    const PlannedCurve& decay = *plan.curve(group, Channel::WeightDecay);
    if (traits.reach == Reach::WholeModel) {
        made.needs = {"closure"};
    } else if (fitting.empty()) {
        // The class applies decay the other way, so a hook does it.
        const std::string way = decoupled ? "decoupled" : "coupled";
        made.needs = {"hook", way};
        items.push_back(cat("\"", way, "_decay\": ", decay.curve.at(stage.from)));
        if (!decoupled) {
            items.emplace_back("\"weight_decay\": 0.0");
        }
    } else if (!decay.given) {
        items.push_back(cat("\"weight_decay\": ", decay.curve.at(stage.from)));
    }
    made.options = "{" + join(items, ", ") + "}";

    if (made.className == "Lion") {
        made.needs.insert("lion");
    }
    if (made.spec.given().contains("initial_accumulator_value")) {
        made.needs.insert({"mixed", "first_sum"});
    }
    if (const PlannedCurve* momentum = plan.curve(group, Channel::Momentum);
        made.className.ends_with("RMSprop") && momentum->curve.at(momentum->curve.lowestStep()) == 0 &&
        momentum->curve.peak() > 0) {
        made.needs.insert({"hook", "late_momentum"});
    }
    return made;
}

} // namespace lrlab
