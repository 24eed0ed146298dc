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

std::string rowsText(const Spec& data) {
    std::string words = data.kind().name;
    const Spec rows = rowsOf(data);
    for (const Field& field : data.kind().fields) {
        // Files may move between a stop and its resuming.
        const bool tells = rows.given().contains(field.name) && field.type != FieldType::Path;
        if (const std::string text = tells ? fieldText(data, field) : ""; !text.empty()) {
            words += cat(" with ", field.name, " ", text);
        }
    }
    return words;
}

CheckpointHeader checkpointHeader(const Task& task, const DataInfo& data, Step step) {
    CheckpointHeader header{step, task.seed, "no data", cat("accumulate ", task.accumulate), data};
    if (task.data) {
        header.rows = rowsText(*task.data);
        header.batching = cat("batch_size ", task.data->whole("batch_size"), ", shuffle ",
                              task.data->flag("shuffle") ? "true" : "false", ", ", header.batching);
    }
    return header;
}

Metadata checkpointMetadata(const CheckpointHeader& header) {
    Metadata metadata{{formatKey, format},
                      {"step", cat(header.step)},
                      {"seed", cat(header.seed)},
                      {"rows", header.rows},
                      {"batching", header.batching}};
    for (const auto& [key, edition] : editionKeys) {
        if (!(header.data.*edition).empty()) {
            metadata[key] = header.data.*edition;
        }
    }
    return metadata;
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
    DataInfo data;
    for (const auto& [key, edition] : editionKeys) {
        data.*edition = metadata[key];
    }
    return {{wholeEntry(metadata, "step", limits::runSteps),
             wholeEntry(metadata, "seed", limits::wholeNumber), metadata["rows"], metadata["batching"], data},
            std::move(parsed.tensors)};
}

} // namespace lrlab
