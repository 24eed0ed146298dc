// A list of rates, or TensorBoard's JSON download, whose items are [wall time, step, value].
#include "core/configs/section.h"
#include "core/import/import_format.h"
#include "core/import/other_tables.h"
#include "core/import/series.h"

namespace lrlab::importing {
namespace value_list_format {

bool recognises(const Source& source) { return source.document && source.document->is_array(); }

double numberIn(const Json& json, const char* expected) {
    const std::optional<double> number = looseNumber(json);
    if (!number || *number < 0) {
        refuseJson("", expected, json);
    }
    return *number;
}

CurveSample sampleOf(const Json& item, std::size_t index, bool fromTensorBoard) {
    constexpr const char* rate = "a rate of at least 0";
    if (!fromTensorBoard) {
        return {static_cast<Step>(index), numberIn(item, rate), index};
    }
    if (!item.is_array() || item.size() != 3) {
        refuseJson("", "[wall time, step, value]", item);
    }
    return {checkedStep(numberIn(item[1], "a step")), numberIn(item[2], rate), index};
}

Imported read(const Source& source, const ImportOptions& options) {
    const Json& items = *source.document;
    if (items.empty()) {
        throw InputError("", "the list is empty");
    }
    const bool fromTensorBoard = items.front().is_array();
    Imported imported{.source = fromTensorBoard ? "a TensorBoard download" : "a list of rates"};
    Series series{.placeName = [](std::size_t index) { return itemPath("", index); }};
    series.groups.emplace_back().name = "all";
    CurveSamples& rates = series.groups.front().channels[Channel::Lr];
    for (const Json& item : items) {
        rates.push_back(
            under(itemPath("", rates.size()), [&] { return sampleOf(item, rates.size(), fromTensorBoard); }));
    }
    if (options.column.empty()) {
        requireRatelike(rates, source.file, "Value");
    }
    setFromSeries(imported, std::move(series), options);
    return imported;
}

} // namespace value_list_format

extern const Format valueList{value_list_format::recognises, value_list_format::read, "csv"};

} // namespace lrlab::importing
