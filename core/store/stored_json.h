#pragma once

#include "core/base/cause.h"
#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/base/json_values.h"
#include "core/base/text_decoder.h"
#include "core/project/plan.h"
#include "core/project/project_file.h"

// Reading the files that lrlab stores beside a project. A fault is an InputError at the file.
namespace lrlab {

/// Runs `read` and puts `place`, a file or a key, on its errors, those of the JSON library too.
template <class Read> auto reading(const std::string& place, const Read& read) {
    try {
        return concerning(place, read);
    } catch (const Json::exception& error) {
        throw InputError(place, causeOf(error));
    }
}

/// Hands the file's object to `read`, if its number at `formatKey` is 1.
template <class Read>
auto readStoredJson(const std::filesystem::path& file, const char* formatKey, const Read& read) {
    return reading(file, [&] {
        const Json json = parseJson(decodeText(readFile(file, limits::projectBytes)));
        if (const auto format = wire::whole(json, formatKey, 1); format > 1) {
            throw InputError(formatKey, cat("format ", format, " is from a newer lrlab; this one reads 1"));
        }
        return read(json);
    });
}

/// With its paths starting at `home`.
inline PlanPtr readStoredPlan(const std::filesystem::path& file, const std::filesystem::path& home) {
    return reading(file, [&] { return makePlan(relocated(readProject(file).project, home)); });
}

} // namespace lrlab
