#include "core/base/input_error.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"

namespace lrlab {

const DataSource& npzSource() {
    static const DataSource source{
        {.name = "npz", .label = "NumPy arrays", .fields = ownDataFields("", {})},
        describeByInspecting,
        nullptr,
        [](const Spec&, const Watch&) -> Inspection { throw InputError("source", "has no reader"); },
        [](const std::filesystem::path&) { return false; }};
    return source;
}

} // namespace lrlab
