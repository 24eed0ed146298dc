#include "core/data/first_reading.h"

namespace lrlab {
namespace {

const Spec::Values& firstDefaults() {
    using namespace std::string_literals;
    static const Spec::Values values{
        {"split", "random"s},   {"equal_rows", "apart"s},   {"dates", "text"s},     {"skip_counters", false},
        {"skip_totals", false}, {"merge_spellings", false}, {"scale_target", false}};
    return values;
}

} // namespace

Spec withFirstReading(Spec data) {
    for (const auto& [name, value] : firstDefaults()) {
        if (data.kind().findField(name) && !data.given().contains(name)) {
            data = data.with(name, value);
        }
    }
    return data;
}

Spec withoutFirstReading(Spec data) {
    for (const auto& [name, value] : firstDefaults()) {
        if (data.given().contains(name) && *data.find(name) == value) {
            data = data.with(name, std::nullopt);
        }
    }
    return data;
}

} // namespace lrlab
