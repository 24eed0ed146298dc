#include "core/base/input_error.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"

namespace lrlab {

const DataSource& cifarSource() {
    static const DataSource source{
        {.name = "cifar", .label = "CIFAR binary files", .fields = ownDataFields("", {})},
        describeByInspecting,
        nullptr,
        [](const Spec&, const Watch&) -> Inspection { throw InputError("source", "has no reader"); },
        [](const std::filesystem::path&) { return false; }};
    return source;
}

} // namespace lrlab
