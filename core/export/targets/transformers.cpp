#include "core/curves/curves.h"
#include "core/export/phases.h"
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
    if (spec.kind().name == "inverse_sqrt" && stairLength(spec, plan.timeline) == 1 && spec.past().empty()) {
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
    const GroupPlan& group = plan.groups.front();
    const Spec& optimizer = group.stages.front().optimizer;
    if (plan.groups.size() > 1 || group.match != Strings{"*"} || group.thawsAt > 0 ||
        group.stages.size() > 1 || optimizer.whole("interval") > 1 || !optimizer.find("amsgrad") ||
        optimizer.flag("amsgrad") || isCautious(optimizer)) {
        return false;
    }
    return (optimizer.flag("decoupled") || plan.curve(0, Channel::WeightDecay)->curve.peak() == 0) &&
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

constexpr const char* usage =
    R"(    arguments = transformers.TrainingArguments("output", **schedule.ARGUMENTS)
    schedule.ScheduledTrainer(model, arguments, train_dataset=rows).train()
)";

constexpr const char* resumingUsage =
    R"(    trainer = schedule.ScheduledTrainer(model, arguments, train_dataset=rows)
    trainer.train(resume_from_checkpoint=checkpoint)
)";

std::string resuming(const ResumePoint& from) {
    return cat("in your script, use ScheduledTrainer in place of Trainer, keep its arguments, and call "
               "train(resume_from_checkpoint=",
               from.checkpoint.empty() ? "…" : pythonString(from.checkpoint), ").");
}

/// With a `scheduler`, a plain Trainer that runs once from the start needs nothing else.
Keywords optimizerArguments(const Plan& plan, const std::optional<Scheduler>& scheduler) {
    const auto valueOf = [&](Channel channel) { return pythonNumber(*plan.value(0, channel, 0)); };
    Keywords own{{"learning_rate", pythonNumber(scheduler ? scheduler->peak : plan.peakRate(0))}};
    if (scheduler) {
        own.emplace_back("lr_scheduler_type", pythonString(scheduler->type));
        if (!scheduler->options.empty()) {
            own.emplace_back("lr_scheduler_kwargs", pythonDictionary("", scheduler->options, 1));
        }
        own.emplace_back("warmup_steps", cat(scheduler->warmup));
    }
    own.insert(own.end(),
               {{"adam_beta1", valueOf(Channel::Momentum)},
                {"adam_beta2", valueOf(Channel::Beta2)},
                {"adam_epsilon", pythonNumber(plan.groups.front().stages.front().optimizer.number("eps"))},
                {"weight_decay", valueOf(Channel::WeightDecay)}});
    return own;
}

Export prepare(Draft& draft) {
    const Plan& plan = draft.plan;
    const bool ownOptimizer = suitsOwnOptimizer(plan);
    // The run has its own settings, which the design may only have guessed at.
    const bool keepsSettings = draft.resumption && ownOptimizer;
    for (PlannedCurve& curve : draft.plan.curves) {
        curve.given &= !keepsSettings || curve.channel == Channel::Lr;
    }
    if (draft.resumption && !ownOptimizer) {
        draft.notice("this builds the design's optimizer and groups, so it resumes only a run that had them; "
                     "for a run of "
                     "Trainer's own, give the design one group and AdamW with constant betas and decay");
    }
    if (!draft.clipNorm() && !keepsSettings) {
        draft.notice("the design has no clip_norm, so the export turns off Trainer's usual clipping to 1; "
                     "set Clip norm to 1 to keep it");
    }
    const bool spares = plan.groups.front().sparesNorms;
    const bool decays = plan.curve(0, Channel::WeightDecay)->curve.peak() > 0;
    if (plan.groups.size() == 1 && decays && !spares && !keepsSettings) {
        draft.notice("the design decays biases and norms too, which Trainer usually spares; for that, set "
                     "Spare norms (spare_norms)");
    }
    const TorchCode code(draft, {.name = "Trainer",
                                 .oldest = "Transformers 4.48",
                                 .stepsPerEpoch = false,
                                 .makesOptimizer = ownOptimizer});
    const auto scheduler = ownOptimizer ? ownScheduler(plan) : std::nullopt;
    Conditions needs = code.needs();
    // With no decay either way would do, and this is the one that its checkpoints have.
    if (ownOptimizer && !spares && (decays || !scheduler)) {
        needs.insert("decay_all");
    }
    needs.insert({draft.resumption ? "resumes" : "", keepsSettings ? "keeps_settings" : ""});
    const Keywords own = ownOptimizer ? optimizerArguments(plan, scheduler) : Keywords();
    return code.file(draft.resumption ? resumingUsage : usage,
                     trainerPart(draft, own, code.hostClipNorm(), needs));
}

} // namespace transformers_target

const ExportTarget& transformersTarget() {
    using namespace transformers_target;
    static const ExportTarget target{{.name = "transformers",
                                      .label = "Transformers",
                                      .help = "TrainingArguments, and a Trainer that follows the design."},
                                     prepare,
                                     {"pytorch", "keras", "json"},
                                     resuming};
    return target;
}

} // namespace lrlab
