#pragma once

#include "core/base/json.h"
#include "core/import/import.h"

// What a format provides, and what formats share.
namespace lrlab::importing {

struct Source {
    std::string text;
    /// The text's value, when it is JSON or YAML.
    std::optional<Json> document;

    bool has(const char* key) const { return document && document->contains(key); }
};

struct Format {
    bool (*recognises)(const Source&);
    /// The registry checks the project that this returns.
    Imported (*read)(const Source&, const ImportOptions&);
};

/// Whether the text is Python code rather than a config or a table.
bool isPython(std::string_view text);

/// Whether it is code that lrlab exported.
bool isOwnExport(std::string_view text);

/// JSON or YAML; empty for any other text.
std::optional<Json> readDocument(const std::string& text);

std::string lowerCase(std::string_view text);

/// A curve as a project file spells it.
Spec curveOf(const Json& json);
Spec formulaCurve(const std::string& expression, double scale = 1);
Spec optimizerOf(std::string_view kind);

} // namespace lrlab::importing
