#include "core/project/run_size.h"

#include "core/base/input_error.h"

#include <cmath>

namespace lrlab {
namespace {

constexpr double mostOfAny = 1e15;

} // namespace

const Kind& runSizeKind() {
    static const Kind kind{
        .name = "run size",
        .fields = {
            wholeField("rows", "Rows", "The examples or sequences in one pass over the training data.",
                       50'000.0, Bounds::between(1, mostOfAny)),
            wholeField("batch_size", "Device batch", "The rows in one batch on one device.", 64.0,
                       Bounds::between(1, mostOfAny)),
            wholeField("accumulate", "Accumulate", "Batches whose gradients make one step.", 1.0,
                       Bounds::between(1, mostOfAny)),
            wholeField("devices", "Devices", "GPUs that each take a batch of their own.", 1.0,
                       Bounds::between(1, mostOfAny)),
            {.name = "epochs",
             .label = "Epochs",
             .help = "Passes over the data.",
             .fallback = 1.0,
             .bounds = Bounds::above(0)},
            {.name = "keep_last",
             .label = "Partial step",
             .help = "The rows left over at the end of an epoch make one more step, as they do by default in "
                     "PyTorch's DataLoader, Lightning and Transformers. Otherwise they are dropped.",
             .type = FieldType::Flag,
             .fallback = false}}};
    return kind;
}

Timeline timelineOfRun(const Spec& size) {
    const double exact = size.number("rows") /
                         (size.number("batch_size") * size.number("accumulate") * size.number("devices"));
    const auto perEpoch =
        static_cast<Step>(std::max(1.0, size.flag("keep_last") ? std::ceil(exact) : std::floor(exact)));
    const auto epochs = Duration::of(size.number("epochs"), Duration::Unit::Epochs);
    const Step steps = epochs ? epochs->steps({0, perEpoch}, "") : limits::scheduleSteps + 1;
    if (steps < 1 || steps > limits::scheduleSteps) {
        throw InputError("",
                         cat("that makes ",
                             steps < 1 ? "no whole step" : "over " + counted(limits::scheduleSteps, "step")));
    }
    return {steps, perEpoch};
}

} // namespace lrlab
