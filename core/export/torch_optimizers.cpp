#include "core/export/torch_optimizers.h"

#include "core/export/export_target.h"
#include "core/optimizers/needs.h"
#include "core/project/combinations.h"

namespace lrlab {
namespace {

/// Empty when PyTorch can do it.
std::string obstacle(const Plan& plan, std::size_t index, const Stage& stage) {
    const OptimizerKind& kind = stage.kind();
    if (kind.traits.torchClass.empty() && kind.traits.torchDecoupledClass.empty()) {
        return cat("torch.optim has no ", kind.name);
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

Keywords ownOptions(const Spec& spec) {
    Keywords items;
    for (const Field& field : spec.kind().fields) {
        if (!isSharedOptimizerField(field) && spec.given().contains(field.name)) {
            const std::string name = field.name == "line_search" ? "line_search_fn" : field.name;
            items.emplace_back(name, pythonValue(field, *spec.find(field.name)));
            if (name == "max_iter") {
                // The class derives this from its argument, and not from a group's option.
                items.emplace_back("max_eval", cat(spec.whole(name) * 5 / 4));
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
        throw ExportRefusal(optimizerPath(plan.project, group, stageIndex), refusal);
    }
    if (!plan.groups[group].trainsIn(stageIndex) &&
        (!refusal.empty() || reachOf(stage.optimizer) != Reach::EachWeight)) {
        made.spec = Spec(findKind(optimizerKinds(), "sgd"));
    }
    const OptimizerKind::Traits& traits = optimizerKind(made.spec).traits;
    const bool decoupled = made.spec.flag("decoupled");
    const std::string& fitting = decoupled ? traits.torchDecoupledClass : traits.torchClass;
    made.className = fitting.empty() ? traits.torchClass + traits.torchDecoupledClass : fitting;

    made.options = ownOptions(made.spec);
    const PlannedCurve& decay = *plan.curve(group, Channel::WeightDecay);
    if (traits.reach == Reach::WholeModel) {
        made.needs = {"closure"};
    } else if (fitting.empty()) {
        // The class applies decay the other way, so a hook does it.
        const std::string way = decoupled ? "decoupled" : "coupled";
        made.needs = {"hook", "own_decay"};
        made.options.emplace_back(way + "_decay", pythonNumber(decay.curve.at(stage.from)));
        if (!decoupled) {
            made.options.emplace_back("weight_decay", "0.0");
        }
    } else if (!decay.given) {
        made.options.emplace_back("weight_decay", pythonNumber(decay.curve.at(stage.from)));
    }

    if (made.spec.given().contains("initial_accumulator_value") && made.className.starts_with("torch.")) {
        made.needs.insert("mixed");
    }
    if (isCautious(made.spec)) {
        made.needs.insert({"mixed", "cautious"});
    }
    if (hasOwnResult(made.spec)) {
        made.needs.insert("two_points");
    }
    // These have a velocity only once they have had momentum.
    const bool isRmsprop = made.className.ends_with("RMSprop");
    if (const PlannedCurve* momentum = plan.curve(group, Channel::Momentum);
        (isRmsprop || made.className == "torch.optim.SGD" || made.className == "Adafactor") && momentum &&
        momentum->curve.peak() > 0 && momentum->curve.at(momentum->curve.lowestStep()) == 0) {
        made.needs.insert({"uneven", isRmsprop ? "hook" : "", isRmsprop ? "late_momentum" : ""});
    }
    return made;
}

Keywords constructorArguments(const TorchOptimizer& optimizer,
                              const std::function<std::string(Channel)>& valueOf) {
    const OptimizerKind& kind = optimizerKind(optimizer.spec);
    Keywords arguments{{"lr", valueOf(Channel::Lr)}};
    const std::string secondName = kind.name == "rmsprop" ? "alpha" : (kind.name == "adadelta" ? "rho" : "");
    if (kind.traits.beta2 && secondName.empty()) {
        const std::string momentum = valueOf(Channel::Momentum);
        arguments.emplace_back("betas", cat("(", momentum, ", ", valueOf(Channel::Beta2), ")"));
    } else if (kind.traits.momentum) {
        arguments.emplace_back("momentum", valueOf(Channel::Momentum));
    }
    if (!secondName.empty()) {
        arguments.emplace_back(secondName, valueOf(Channel::Beta2));
    }
    if (!optimizer.needs.contains("closure")) {
        arguments.emplace_back("weight_decay", valueOf(Channel::WeightDecay));
    }
    std::ranges::move(ownOptions(optimizer.spec), std::back_inserter(arguments));
    return arguments;
}

} // namespace lrlab
