#include "core/export/torch_code.h"

namespace lrlab {
namespace fastai_target {

Export prepare(Draft& draft) {
    const TorchCode code(draft, {.name = "fastai", .oldest = "fastai 2.8"});
    const bool accumulates = draft.accumulate() > 1;
    Strings callbacks{"Scheduled(total_steps)"};
    if (accumulates) {
        callbacks.push_back(cat("GradientAccumulation(", draft.accumulate(), " * batch_size)"));
    }
    if (const auto norm = code.hostClipNorm()) {
        callbacks.push_back(cat("GradientClip(", pythonNumber(*norm), ")"));
    }
    const std::string maker =
        cat("def make_callbacks(", accumulates ? "batch_size: int, " : "",
            "total_steps: int | None = None) -> list[Callback]:\n",
            accumulates ? "    # fastai accumulates up to a number of rows, not of batches.\n" : "", "    ",
            pythonList("return ", callbacks, 1), "\n");
    const std::string resumed =
        cat(R"(            self.scheduler.load_state_dict({"last_epoch": self.epoch)",
            draft.perEpoch ? "" : cat(" * len(self.dls.train)", accumulates ? " // ACCUMULATE" : ""), "})\n");
    return code.file(
        cat("    learn.fit(epochs, cbs=schedule.make_callbacks(", accumulates ? "learn.dls.bs" : "", "))\n"),
        fillTemplate("for_fastai", {{"callbacks", maker}, {"resumed", resumed}}, code.needs()));
}

} // namespace fastai_target

const ExportTarget& fastaiTarget() {
    using namespace fastai_target;
    static const ExportTarget target{
        {.name = "fastai", .label = "fastai code", .help = "Callbacks for Learner.fit, with the optimizer."},
        prepare,
        {"lightning", "pytorch", "transformers", "keras", "json"}};
    return target;
}

} // namespace lrlab
