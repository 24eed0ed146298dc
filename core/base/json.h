#pragma once

#include "core/base/json_fwd.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

namespace lrlab {

/// Parses JSON with `//` comments. Bad syntax, a repeated key and deep nesting are InputErrors.
Json parseJson(std::string_view text);

/// One line of JSON. Bytes that are not UTF-8 are replaced.
std::string jsonLine(const Json& value);

/// Throws an InputError that says what was expected at `path` and what came.
[[noreturn]] void refuseJson(const std::string& path, std::string_view expected, const Json& got);

/// Refuses a document whose number at `key` is not `format`. `document` is what it should be, such as "a
/// lesson".
void requireFormat(const Json& json, const char* key, int format, std::string_view document);

/// Refuses anything but an object whose keys are all `known`.
void requireKeys(const Json& object, const Strings& known, const std::string& path);

} // namespace lrlab
