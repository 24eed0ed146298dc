#include "core/export/phases.h"
#include "core/export/python_file.h"
#include "core/export/torch_code.h"

#include <cmath>

namespace lrlab {
namespace mmengine_target {

using enum SegmentShape;

constexpr const char* runnerUsage = R"(    Runner(
        model, "work", train_dataloader=batches, train_cfg=schedule.train_cfg,
        optim_wrapper=schedule.optim_wrapper, param_scheduler=schedule.param_scheduler,
    ).train()
)";

/// MMEngine's own schedulers for one channel. Each goes on from the value that the one before left.
class Schedulers {
public:
    Schedulers(const Draft& draft, Channel channel)
        : draft_(draft), spec_(draft.plan.curve(0, channel)->spec), isRate_(channel == Channel::Lr) {
        const auto phases =
            phasesOf(draft.plan, *draft.plan.curve(0, channel), draft.plan.groups.front().scale(channel));
        exact = phases && phases->every == 1 && (addDrops(*phases) || addPhases(phases->all));
    }

    bool exact = false;
    /// What the optimizer is made with.
    double base = 0;
    Strings entries;

private:
    /// The runner steps schedulers after every batch, and an update comes with the last of its batches.
    Step batchOf(Step step) const { return (step + 1) * draft_.accumulate() - 1; }

    void add(const char* type, Keywords options, Step first, Step last) {
        options.emplace(options.begin(), "type", pythonString(cat(type, isRate_ ? "LR" : "Momentum")));
        options.insert(options.end(), {{"by_epoch", "False"}, {"begin", cat(first)}, {"end", cat(last + 1)}});
        entries.push_back(pythonCall("dict", options, 1));
    }

    bool addDrops(const Phases& phases) {
        if (spec_.kind().name != "step" || phases.all.size() != spec_.durations("milestones").size() + 1 ||
            phases.all.size() == 1) {
            return false;
        }
        Strings milestones;
        for (auto phase = phases.all.begin() + 1; phase != phases.all.end(); ++phase) {
            milestones.push_back(cat(batchOf(phase->from)));
        }
        base = phases.all.front().start;
        add("MultiStep",
            {{"milestones", pythonList("", milestones, 2)}, {"gamma", pythonNumber(spec_.number("gamma"))}},
            0, batchOf(draft_.steps() - 1));
        return true;
    }

    bool addPhases(const std::vector<Phase>& phases) {
        double reached = base = phases.front().start;
        for (const Phase& phase : phases) {
            if (phase.start != reached || phase.shape == Sqrt || phase.power != 1) {
                return false;
            }
            const Step last = std::min(phase.from + phase.width, draft_.steps() - 1);
            if (last > phase.from) {
                addPhase(phase, last);
            }
            reached = phase.end;
        }
        return true;
    }

    void addPhase(const Phase& phase, Step last) {
        const Step batches = phase.width * draft_.accumulate();
        const double end = roundToDigits(phase.at(last), 14);
        const auto addHere = [&](const char* type, const Keywords& options) {
            add(type, options, batchOf(phase.from), batchOf(last));
        };
        if (phase.shape == Cosine) {
            addHere("CosineAnnealing", {{"T_max", cat(batches)}, {"eta_min", pythonNumber(phase.end)}});
        } else if (phase.shape == Log) {
            const bool asGiven = spec_.find("gamma") && draft_.accumulate() == 1;
            const double gamma = asGiven
                                     ? spec_.number("gamma")
                                     : std::pow(phase.end / phase.start, 1 / static_cast<double>(batches));
            addHere("Exponential", {{"gamma", pythonNumber(gamma)}});
        } else if (isRate_ && phase.from == 0 && end > phase.start) {
            // It multiplies, and so cannot leave a true 0.
            base = end;
            addHere("Linear",
                    {{"start_factor", pythonNumber(std::max(roundToDigits(phase.start / end, 14), 1e-20))}});
        } else {
            addHere("Poly", {{"power", "1.0"}, {"eta_min", pythonNumber(end)}});
        }
    }

    const Draft& draft_;
    const Spec& spec_;
    bool isRate_;
};

std::string settings(const Draft& draft, Keywords wrapper, std::optional<double> clipNorm,
                     const Strings& schedulers, const Keywords& loop) {
    wrapper.emplace(wrapper.begin(), "type", "\"OptimWrapper\"");
    if (draft.accumulate() > 1) {
        wrapper.emplace_back("accumulative_counts", cat(draft.accumulate()));
    }
    if (clipNorm) {
        wrapper.emplace_back("clip_grad", cat("dict(max_norm=", pythonNumber(*clipNorm), ")"));
    }
    return cat(
        "\n", pythonCall("optim_wrapper = dict", wrapper), "\n",
        draft.accumulate() > 1 ? cat("# MMEngine counts batches, ", draft.accumulate(), " to an update.\n")
                               : "",
        pythonList("param_scheduler = ", schedulers), "\n", pythonCall("train_cfg = dict", loop), "\n");
}

Keywords batchLoop(const Draft& draft) {
    return {{"by_epoch", "False"}, {"max_iters", cat(draft.steps() * draft.accumulate())}};
}

/// A config that takes nothing but MMEngine's own classes.
std::optional<Export> plainConfig(const Draft& draft) {
    const Plan& plan = draft.plan;
    const auto optimizer = soleTorchOptimizer(plan);
    if (!optimizer || optimizer->needs.contains("closure")) {
        return std::nullopt;
    }
    PerChannel<double> bases;
    Strings entries;
    for (const Channel channel : allChannels) {
        if (!plan.curve(0, channel)) {
            continue;
        }
        const Schedulers schedulers(draft, channel);
        const bool hasSchedulers = channel == Channel::Lr || channel == Channel::Momentum;
        if (!schedulers.exact || (!hasSchedulers && !schedulers.entries.empty())) {
            return std::nullopt;
        }
        bases[channel] = schedulers.base;
        entries.insert(entries.end(), schedulers.entries.begin(), schedulers.entries.end());
    }
    Keywords arguments =
        constructorArguments(*optimizer, [&](Channel channel) { return pythonNumber(bases[channel]); });
    arguments.emplace(arguments.begin(), "type",
                      pythonString(replaceAll(optimizer->className, "torch.optim.", "")));
    return pythonExport(draft, "    _base_ = [\"schedule.py\"]  # in your config\n",
                        {settings(draft, {{"optimizer", pythonCall("dict", arguments, 1)}}, draft.clipNorm(),
                                  entries, batchLoop(draft))},
                        CurveFunctions(plan));
}

Export prepare(Draft& draft) {
    if (auto config = plainConfig(draft)) {
        return std::move(*config);
    }
    const TorchCode code(draft, {.name = "MMEngine"});
    const Keywords loop =
        draft.perEpoch ? Keywords{{"by_epoch", "True"}, {"max_epochs", "DESIGN_EPOCHS"}} : batchLoop(draft);
    const std::string scheduler = pythonCall("dict", {{"type", "\"DesignScheduler\""}, loop.front()});
    return code.file(cat(runnerUsage, "\nA config takes custom_imports = dict(imports=[\"schedule\"]) and a "
                                      "copy of the three settings at the end.\n"),
                     fillTemplate("for_mmengine", {}, code.needs()) +
                         settings(draft, {{"constructor", "\"DesignConstructor\""}}, code.hostClipNorm(),
                                  {scheduler}, loop));
}

} // namespace mmengine_target

const ExportTarget& mmengineTarget() {
    using namespace mmengine_target;
    static const ExportTarget target{{.name = "mmengine",
                                      .label = "MMEngine",
                                      .help = "A config of its own schedulers where they give the same "
                                              "numbers, or else code that it registers."},
                                     prepare,
                                     {"pytorch", "transformers", "keras", "json"}};
    return target;
}

} // namespace lrlab
