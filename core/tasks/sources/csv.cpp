#include "core/base/input_error.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"

namespace lrlab {

const DataSource& csvSource() {
    static const DataSource source{
        {.name = "csv", .label = "CSV or TSV table", .fields = ownDataFields("", {})},
        describeByInspecting,
        nullptr,
        [](const Spec&, const Watch&) -> Inspection { throw InputError("source", "has no reader"); },
        [](const std::filesystem::path&) { return false; }};
    return source;
}

} // namespace lrlab
