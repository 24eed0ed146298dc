#include "core/export/torch_code.h"

namespace lrlab {
namespace mmengine_target {

constexpr const char* runnerUsage = R"(    Runner(
        model, "work", train_dataloader=batches, train_cfg=schedule.train_cfg,
        optim_wrapper=schedule.optim_wrapper, param_scheduler=schedule.param_scheduler,
)";

std::string settings(const Draft& draft, std::optional<double> clipNorm, const Keywords& loop) {
    Keywords wrapper{{"type", "\"OptimWrapper\""}, {"constructor", "\"DesignConstructor\""}};
    const Strings schedulers{pythonCall("dict", {{"type", "\"DesignScheduler\""}, loop.front()})};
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

Export prepare(Draft& draft) {
    const TorchCode code(draft, {.name = "MMEngine", .oldest = "MMEngine 0.10.7"});
    const Keywords loop =
        draft.perEpoch ? Keywords{{"by_epoch", "True"}, {"max_epochs", "DESIGN_EPOCHS"}} : batchLoop(draft);
    const bool averages = code.needs().contains("two_points");
    return code.file(
        cat(runnerUsage, averages ? "        custom_hooks=schedule.custom_hooks,\n" : "",
            "    ).train()\n\nA config takes custom_imports = dict(imports=[\"schedule\"]) and a "
            "copy of the settings at the end.\n"),
        cat(fillTemplate("for_mmengine", {}, code.needs()), settings(draft, code.hostClipNorm(), loop),
            averages ? "custom_hooks = [dict(type=\"UseAverage\")]\n" : ""));
}

} // namespace mmengine_target

const ExportTarget& mmengineTarget() {
    using namespace mmengine_target;
    static const ExportTarget target{
        {.name = "mmengine",
         .label = "MMEngine",
         .help = "Code that registers an optimizer and a scheduler, and the settings that use them."},
        prepare,
        {"pytorch", "transformers", "keras", "json"}};
    return target;
}

} // namespace lrlab
