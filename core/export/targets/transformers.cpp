#include "core/curves/curves.h"
#include "core/export/phases.h"
#include "core/export/python_file.h"
#include "core/export/torch_code.h"

namespace lrlab {
namespace transformers_target {

using enum SegmentShape;

/// One of Transformers' own schedulers.
struct Scheduler {
    std::string type;
    double peak = 0;
    Step warmup = 0;
    Keywords options;
};

/// `fall` lasts to the end of the run.
std::optional<Scheduler> withFall(Scheduler scheduler, const Phase& fall) {
    const std::string end = pythonNumber(fall.end);
    if (fall.shape == Log) {
        return std::nullopt;
    }
    if (fall.from > scheduler.warmup || fall.shape == Sqrt) {
        // Its warm-up would start from the end value, and not from 0.
        if (fall.power != 1 || (fall.end > 0 && scheduler.warmup > 0)) {
            return std::nullopt;
        }
        scheduler.type = "warmup_stable_decay";
        scheduler.options = {{"num_decay_steps", cat(fall.width)},
                             {"decay_type", fall.shape == Sqrt
                                                ? "\"1-sqrt\""
                                                : (fall.shape == Cosine ? "\"cosine\"" : "\"linear\"")},
                             {"min_lr_ratio", pythonNumber(roundToDigits(fall.end / fall.start, 14))}};
    } else if (fall.end == 0 && fall.power == 1) {
        scheduler.type = fall.shape == Cosine ? "cosine" : "linear";
    } else if (fall.shape == Cosine) {
        scheduler.type = "cosine_with_min_lr";
        scheduler.options = {{"min_lr", end}};
    } else {
        scheduler.type = "polynomial";
        scheduler.options = {{"lr_end", end}, {"power", pythonNumber(fall.power)}};
    }
    return scheduler;
}

std::optional<Scheduler> ownScheduler(const Plan& plan) {
    const Spec& spec = plan.rate(0).spec;
    const double scale = plan.groups.front().lrScale;
    if (spec.kind().name == "inverse_sqrt" && stairLength(spec, plan.timeline) == 1) {
        return Scheduler{"inverse_sqrt", spec.number("peak") * scale, spec.steps("warmup", plan.timeline)};
    }
    const auto phases = phasesOf(plan, plan.rate(0), scale);
    if (!phases || phases->every > 1) {
        return std::nullopt;
    }
    auto next = phases->all.begin();
    const auto end = phases->all.end();
    Scheduler scheduler{"constant", next->start};
    if (next->isStraight() && next->start == 0 && (next + 1 == end || next[1].from == next->width)) {
        scheduler = {"constant_with_warmup", next->end, next->width};
        ++next;
    }
    if (next != end && next->shape == Hold && next->start == scheduler.peak) {
        ++next;
    }
    if (next == end) {
        return scheduler;
    }
    const bool fallsToTheEnd = next + 1 == end && next->start == scheduler.peak && next->end < next->start &&
                               next->from + next->width == plan.timeline.steps;
    return fallsToTheEnd ? withFall(scheduler, *next) : std::nullopt;
}

/// Trainer's own optimizer is AdamW, with nothing but the rate scheduled.
bool suitsOwnOptimizer(const Plan& plan) {
    const auto optimizer = soleTorchOptimizer(plan);
    if (!optimizer || !optimizer->spec.find("amsgrad") || optimizer->spec.flag("amsgrad")) {
        return false;
    }
    return (optimizer->spec.flag("decoupled") || plan.curve(0, Channel::WeightDecay)->curve.peak() == 0) &&
           !varies(plan.curve(0, Channel::Momentum)->curve) &&
           !varies(plan.curve(0, Channel::Beta2)->curve) &&
           !varies(plan.curve(0, Channel::WeightDecay)->curve);
}

std::string trainerPart(const Draft& draft, const Keywords& own, std::optional<double> clipNorm,
                        const Conditions& needs) {
    Keywords arguments{{"max_steps", cat(draft.steps())}};
    arguments.insert(arguments.end(), own.begin(), own.end());
    if (draft.accumulate() > 1) {
        arguments.emplace_back("gradient_accumulation_steps", cat(draft.accumulate()));
    }
    arguments.emplace_back("max_grad_norm", pythonNumber(clipNorm.value_or(0)));
    const std::string note =
        clipNorm ? "" : "# Trainer clips gradients to a norm of 1 unless max_grad_norm is 0.\n";
    return fillTemplate("for_transformers",
                        {{"arguments", note + pythonDictionary("ARGUMENTS = ", arguments) + "\n"}}, needs);
}

std::string usage(bool subclass) {
    return cat("    arguments = transformers.TrainingArguments(\"output\", **schedule.ARGUMENTS)\n    ",
               subclass ? "schedule.ScheduledTrainer" : "transformers.Trainer",
               "(model, arguments, train_dataset=rows).train()\n");
}

Keywords optimizerArguments(const Plan& plan) {
    const auto valueOf = [&](Channel channel) { return pythonNumber(*plan.value(0, channel, 0)); };
    return {{"adam_beta1", valueOf(Channel::Momentum)},
            {"adam_beta2", valueOf(Channel::Beta2)},
            {"adam_epsilon", pythonNumber(plan.groups.front().stages.front().optimizer.number("eps"))},
            {"weight_decay", valueOf(Channel::WeightDecay)}};
}

Export argumentsOnly(const Draft& draft, const Scheduler& scheduler) {
    const Plan& plan = draft.plan;
    Keywords own{{"learning_rate", pythonNumber(scheduler.peak)},
                 {"lr_scheduler_type", pythonString(scheduler.type)},
                 {"warmup_steps", cat(scheduler.warmup)}};
    std::ranges::copy(optimizerArguments(plan), std::back_inserter(own));
    if (!scheduler.options.empty()) {
        own.emplace(own.begin() + 2, "lr_scheduler_kwargs", pythonDictionary("", scheduler.options, 1));
    }
    const bool decays = plan.value(0, Channel::WeightDecay, 0) > 0.0 && !draft.spareNorms;
    const Conditions needs = decays ? Conditions{"subclass", "decay_all"} : Conditions{};
    return pythonExport(draft, usage(decays), {trainerPart(draft, own, draft.clipNorm(), needs)},
                        CurveFunctions(plan));
}

Export prepare(Draft& draft) {
    if (!draft.clipNorm()) {
        draft.notice("the design has no clip_norm, so the export turns off Trainer's usual clipping to 1; "
                     "set Clip norm to 1 to keep it");
    }
    const bool ownOptimizer = suitsOwnOptimizer(draft.plan);
    if (draft.spareNorms && !ownOptimizer) {
        throw InputError(
            "", "Trainer can spare biases and norms only under its own optimizer: AdamW on one group, "
                "with constant betas and decay");
    }
    if (const PlannedCurve* decay = draft.plan.curve(0, Channel::WeightDecay);
        draft.plan.groups.size() == 1 && decay && decay->curve.peak() > 0 && !draft.spareNorms) {
        draft.notice(cat("the design decays biases and norms too, which Trainer usually spares",
                         ownOptimizer ? "; Spare norms (--spare-norms) leaves that to Trainer" : ""));
    }
    if (const auto scheduler = ownOptimizer ? ownScheduler(draft.plan) : std::nullopt) {
        return argumentsOnly(draft, *scheduler);
    }
    if (const Spec& rate = draft.plan.rate(0).spec; ownOptimizer && rate.kind().name == "wsd" &&
                                                    rate.number("end") > 0 &&
                                                    rate.steps("warmup", draft.plan.timeline) > 0) {
        draft.notice(
            "Trainer's warmup_stable_decay would warm up from the end value and not from 0, so the export "
            "has a scheduler of its own; with an end of 0 it needs none");
    }
    const TorchCode code(draft, {.name = "Trainer", .stepsPerEpoch = false});
    if (draft.spareNorms) {
        Keywords own = optimizerArguments(draft.plan);
        // The scheduler may scale the rate that the optimizer starts with.
        const double peak = draft.plan.rate(0).peak() * draft.plan.groups.front().lrScale;
        own.emplace(own.begin(), "learning_rate", pythonNumber(peak));
        return code.file(usage(true),
                         trainerPart(draft, own, code.hostClipNorm(), {"subclass", "own_optimizer"}));
    }
    return code.file(usage(true), trainerPart(draft, {}, code.hostClipNorm(), {"subclass"}));
}

} // namespace transformers_target

const ExportTarget& transformersTarget() {
    using namespace transformers_target;
    static const ExportTarget target{
        {.name = "transformers",
         .label = "Transformers",
         .help =
             "TrainingArguments where its own schedulers give the same numbers, or else code for Trainer."},
        prepare,
        {"pytorch", "keras", "json"}};
    return target;
}

} // namespace lrlab
