#include "core/export/torch_code.h"

namespace lrlab {
namespace lightning_target {

constexpr const char* usage = R"(    class Model(lightning.LightningModule):
        def configure_optimizers(self):
            return schedule.configure_optimizers(self)

    lightning.Trainer(**schedule.TRAINER_ARGUMENTS).fit(Model(), batches)
)";

Export prepare(Draft& draft) {
    // Lightning's closure runs only the last of the batches that a step accumulates.
    const bool accumulates = draft.accumulate() > 1;
    const TorchCode code(draft, {.name = accumulates ? "Lightning with accumulation" : "Lightning",
                                 .oldest = "Lightning 2.2",
                                 .takesClosure = !accumulates});
    Keywords arguments{{"max_steps", "DESIGN_STEPS"}};
    if (accumulates) {
        arguments.emplace_back("accumulate_grad_batches", cat(draft.accumulate()));
    }
    if (const auto norm = code.hostClipNorm()) {
        arguments.emplace_back("gradient_clip_val", pythonNumber(*norm));
    }
    if (code.needs().contains("two_points")) {
        arguments.emplace_back("callbacks", "[UseAverage()]");
    }
    const Sections sections{
        {"arguments", pythonDictionary("TRAINER_ARGUMENTS = ", arguments) + "\n"},
        {"configuration",
         cat(R"(    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": ")",
             draft.perEpoch ? "epoch" : "step", "\"}}\n")}};
    return code.file(usage, fillTemplate("for_lightning", sections, code.needs()));
}

std::string resuming(const ResumePoint&) {
    return "keep your optimizer, return schedule.scheduled(optimizer) from configure_optimizers, give the "
           "Trainer max_steps=schedule.DESIGN_STEPS and max_epochs=-1, and call fit(ckpt_path=…).";
}

} // namespace lightning_target

const ExportTarget& lightningTarget() {
    using namespace lightning_target;
    static const ExportTarget target{
        {.name = "lightning",
         .label = "Lightning code",
         .help = "A configure_optimizers for your LightningModule, and the Trainer's arguments."},
        prepare,
        {"pytorch", "transformers", "keras", "json"},
        resuming};
    return target;
}

} // namespace lrlab
