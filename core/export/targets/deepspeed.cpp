#include "core/configs/deepspeed_fit.h"
#include "core/export/simplifying.h"
#include "core/export/torch_optimizers.h"
#include "core/project/combinations.h"

namespace lrlab {
namespace deepspeed_target {

constexpr const char* usage = R"(import json

import deepspeed

with open("ds_config.json", encoding="utf-8") as file:
    config = json.load(file) | {"train_micro_batch_size_per_gpu": batch_size}
engine, *_ = deepspeed.initialize(model=model, model_parameters=model.parameters(), config=config)


def resume(folder):
    """The checkpoint gives the step and the state, and this config the values."""
    names = {"lr", "betas", "momentum", "alpha", "rho", "weight_decay", "eps"}
    kept = [{name: group[name] for name in names & group.keys()} for group in engine.optimizer.param_groups]
    first = engine.lr_scheduler and engine.lr_scheduler.last_batch_iteration - engine.global_steps
    engine.load_checkpoint(folder)
    for group, values in zip(engine.optimizer.param_groups, kept):
        group.update(values)
    if engine.lr_scheduler:
        engine.lr_scheduler.step(first + engine.global_steps - engine.skipped_steps)
)";

Json optimizerConfig(Draft& draft, std::size_t index, double baseRate) {
    const Plan& plan = draft.plan;
    const Spec& spec = plan.groups.front().stages.front().optimizer;
    const OptimizerKind::Traits& traits = optimizerKind(spec).traits;
    const std::string path = optimizerPath(plan.project, index, 0);
    const bool decoupled = spec.flag("decoupled");
    std::string type = decoupled ? traits.torchDecoupledClass : traits.torchClass;
    if (!deepSpeedHas(spec)) {
        throw ExportRefusal(path, cat("a DeepSpeed config cannot give lrlab's ", optimizerWords(spec)));
    }
    if (type.empty()) {
        type = traits.torchClass + traits.torchDecoupledClass;
        if (plan.value(0, Channel::WeightDecay, 0) > 0.0) {
            draft.compromise({path + ".decoupled",
                              cat("DeepSpeed's ", spec.kind().name, " has no ",
                                  decoupled ? "decoupled" : "coupled", " decay"),
                              decoupled ? "the decay joins the gradient" : "the decay is decoupled"});
        }
    }
    const auto valueOf = [&](Channel channel) {
        return pythonNumber(channel == Channel::Lr ? baseRate : *plan.value(0, channel, 0));
    };
    Json params;
    for (const auto& [name, code] : constructorArguments({.spec = spec}, valueOf)) {
        const Field* field = spec.kind().findField(name);
        params[name] = field && field->type == FieldType::Flag
                           ? Json(spec.flag(name))
                           : Json::parse(replaceAll(replaceAll(code, "(", "["), ")", "]"));
    }
    params.erase("cautious");
    if (type.ends_with(".Adam")) {
        params["adam_w_mode"] = false;
    }
    if (params.value("amsgrad", false)) {
        // DeepSpeed's fused Adam has no AMSGrad.
        params["torch_adam"] = true;
    }
    if (params.value("nesterov", false) && params["momentum"] == 0.0) {
        params.erase("nesterov");
    }
    return {{"type", replaceAll(type, "torch.optim.", "")}, {"params", params}};
}

Export prepare(Draft& draft) {
    const std::size_t index = keepOneRate(draft, "a DeepSpeed config");
    const Plan& plan = draft.plan;
    const DeepSpeedSchedule schedule =
        closestDeepSpeedSchedule(plan.rate(0).curve, plan.groups.front().lrScale);
    // It clips to 1 unless it is told not to.
    Json config{{"gradient_accumulation_steps", draft.accumulate()},
                {"gradient_clipping", draft.clipNorm().value_or(0)},
                {"optimizer", optimizerConfig(draft, index, schedule.baseRate)}};
    if (draft.sparesNorms()) {
        draft.compromise({"spare_norms", "a DeepSpeed config has one decay for all parameters",
                          "biases and norms decay too"});
    }
    const bool scheduled = !schedule.config.is_null();
    if (scheduled) {
        config["scheduler"] = schedule.config;
    }
    if (!schedule.deviation.exact) {
        draft.compromise(
            {curvePath(plan.project, index, Channel::Lr),
             cat("no DeepSpeed scheduler gives this ", plan.rate(0).spec.kind().name, " curve step for step"),
             cat(scheduled ? schedule.config["type"].get<std::string>() : "a constant", " stands in; ",
                 schedule.deviation.words())});
    }
    const double last = schedule.rate(draft.steps() - 1);
    if (const double next = schedule.rate(draft.steps()); next != last) {
        draft.notice(cat("stop after ", counted(draft.steps(), "step"),
                         ": DeepSpeed cannot hold the last rate, ", brief(last), ", and goes on ",
                         next < last ? "falling" : "rising"));
    }
    Export made = textExport("ds_config.json", config.dump(2) + "\n", usage);
    const Curve& wanted = plan.rate(0).curve;
    made.approximation = {
        {draft.steps(),
         [wanted, scale = plan.groups.front().lrScale](Step step) { return wanted.at(step) * scale; },
         wanted.turns()},
        {draft.steps(), schedule.rate, schedule.corners},
        schedule.deviation};
    return made;
}

} // namespace deepspeed_target

const ExportTarget& deepspeedTarget() {
    using namespace deepspeed_target;
    static const ExportTarget target{
        {.name = "deepspeed",
         .label = "DeepSpeed config",
         .help = "The optimizer, scheduler, accumulation and clipping of a DeepSpeed JSON config."},
        prepare,
        {"pytorch", "transformers", "keras", "json"}};
    return target;
}

} // namespace lrlab
