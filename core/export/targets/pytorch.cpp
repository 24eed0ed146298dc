#include "core/export/torch_code.h"

#include <algorithm>

namespace lrlab {
namespace pytorch_target {

/// One update of the loop that matches the project.
Strings updateLines(const Draft& draft, const Conditions& needs) {
    if (needs.contains("closure")) {
        return {"for batch in batches:",
                "",
                "    def closure():",
                "        optimizer.zero_grad()",
                "        loss = loss_of(batch)",
                "        loss.backward()",
                "        return loss",
                "",
                "    optimizer.step(closure)"};
    }
    Strings lines{"for batch in batches:", "    optimizer.zero_grad()", "    loss_of(batch).backward()"};
    if (const Step count = draft.accumulate(); count > 1) {
        lines = {cat("for chunk in itertools.batched(batches, ", count, "):"), "    optimizer.zero_grad()",
                 "    for batch in chunk:", cat("        (loss_of(batch) / ", count, ").backward()")};
    }
    if (const auto norm = draft.clipNorm()) {
        if (draft.freezes()) {
            lines.emplace_back(
                R"(    trained = [p for g in optimizer.param_groups if not g["frozen"] for p in g["params"]])");
        }
        lines.push_back(cat("    torch.nn.utils.clip_grad_norm_(",
                            draft.freezes() ? "trained" : "model.parameters()", ", ", *norm, ")"));
    }
    lines.emplace_back("    optimizer.step()");
    return lines;
}

std::string usage(const Draft& draft, const Conditions& needs) {
    const bool trainsLoss = std::ranges::any_of(
        draft.plan.groups, [](const GroupPlan& group) { return group.match.front().starts_with("loss."); });
    std::string text =
        cat("    optimizer = make_optimizer(model", trainsLoss ? ", loss_module" : "", ")\n",
            "    scheduler = make_scheduler(optimizer)  # total_steps=... stretches it to your run\n");
    text += needs.contains("ema")
                ? "    average = make_average(model, optimizer)  # validate this model too\n"
                : "";
    text += draft.perEpoch ? "    for epoch in range(DESIGN_EPOCHS):\n" : "";
    for (const std::string& line : updateLines(draft, needs)) {
        text += line.empty() ? "\n" : cat(draft.perEpoch ? "        " : "    ", line, "\n");
    }
    return cat(text, "        scheduler.step()\n",
               needs.contains("two_points")
                   ? "    optimizer.eval()  # before you validate or save; optimizer.train() goes back\n"
                   : "");
}

Export prepare(Draft& draft) {
    const TorchCode code(draft, {.name = "PyTorch", .ownLoop = true, .takesClosure = true});
    if (code.needs().contains("closure")) {
        draft.notice("your closure must take in all the batches that a step accumulates, and batch norm will "
                     "update its statistics at each call");
    } else if (draft.accumulate() > 1 || draft.clipNorm()) {
        draft.notice(
            "accumulation and clipping belong to your training loop; the top of the file shows them");
    }
    return code.file(usage(draft, code.needs()));
}

std::string resuming(const ResumePoint&) {
    return "keep your optimizer, make the scheduler with make_scheduler(optimizer), load the optimizer's "
           "state, and "
           "then call scheduler.load_state_dict({\"last_epoch\": N}), where N is the checkpoint's count of "
           "steps. End the loop at DESIGN_STEPS.";
}

} // namespace pytorch_target

const ExportTarget& pytorchTarget() {
    using namespace pytorch_target;
    static const ExportTarget target{
        {.name = "pytorch",
         .label = "PyTorch code",
         .help = "One file with make_optimizer and make_scheduler. It needs only torch."},
        prepare,
        {"transformers", "keras", "json"},
        resuming};
    return target;
}

} // namespace lrlab
