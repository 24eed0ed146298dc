#include "core/store/checkpoint.h"

#include "core/base/input_error.h"
#include "core/schema/field_text.h"

namespace lrlab {
namespace {

constexpr const char* formatKey = "lrlab_checkpoint";
constexpr const char* format = "1";

std::int64_t wholeEntry(const Metadata& metadata, const char* key, double most) {
    const auto entry = metadata.find(key);
    const auto number = entry == metadata.end() ? std::nullopt : parseNumber(entry->second);
    if (!number || !Bounds::between(0, most).holds(*number)) {
        throw InputError("", cat("the checkpoint's ", key, " is damaged"));
    }
    return static_cast<std::int64_t>(*number);
}

} // namespace

CheckpointHeader checkpointHeader(const Task& task, Step step) {
    CheckpointHeader header{step, task.seed, "no data", cat("accumulate ", task.accumulate)};
    if (!task.data) {
        return header;
    }
    const Spec& data = *task.data;
    header.rows = data.kind().name;
    header.batching = cat("batch_size ", data.whole("batch_size"), ", shuffle ",
                          data.flag("shuffle") ? "true" : "false", ", ", header.batching);
    const Spec rows = rowsOf(data);
    for (const Field& field : data.kind().fields) {
        // Files may move between a stop and its resuming.
        const bool tells = rows.given().contains(field.name) && field.type != FieldType::Path;
        if (const std::string text = tells ? fieldText(data, field) : ""; !text.empty()) {
            header.rows += cat(" with ", field.name, " ", text);
        }
    }
    return header;
}

Metadata checkpointMetadata(const CheckpointHeader& header) {
    return {{formatKey, format},
            {"step", cat(header.step)},
            {"seed", cat(header.seed)},
            {"rows", header.rows},
            {"batching", header.batching}};
}

Checkpoint parseCheckpoint(std::string_view file) {
    SafetensorsFile parsed = parseSafetensors(file);
    Metadata& metadata = parsed.metadata;
    if (!metadata.contains(formatKey)) {
        throw InputError("", "this is not an lrlab checkpoint");
    }
    if (metadata[formatKey] != format) {
        throw InputError("", cat("checkpoint format ", quote(metadata[formatKey]),
                                 " is from a newer lrlab; this one reads format ", format));
    }
    return {{wholeEntry(metadata, "step", limits::runSteps),
             wholeEntry(metadata, "seed", limits::wholeNumber), metadata["rows"], metadata["batching"]},
            std::move(parsed.tensors)};
}

} // namespace lrlab
