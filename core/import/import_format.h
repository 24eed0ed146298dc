#pragma once

#include "core/base/json.h"
#include "core/import/import.h"
#include "core/tables/spelling.h"

// What a format provides, and what formats share.
namespace lrlab::importing {

struct Source {
    std::string text;
    /// The text's value, when it is JSON or YAML.
    std::optional<Json> document;
    /// Empty for text that is in no file.
    std::filesystem::path file;

    bool has(const char* key) const { return document && document->contains(key); }
};

struct Format {
    bool (*recognises)(const Source&);
    /// The registry checks the project that this returns.
    Imported (*read)(const Source&, const ImportOptions&);
    const char* exportTarget = "";
};

/// Whether the text is Python code rather than a config or a table.
bool isPython(std::string_view text);

/// Whether it is code that lrlab exported.
bool isOwnExport(std::string_view text);

/// JSON or YAML; empty for any other text.
std::optional<Json> readDocument(const Source& source);

/// The starts of the first lines that are not blank, indented or comments. They are cut short, since
/// std::regex recurses for each character.
Strings outerLines(std::string_view text);

/// A curve as a project file spells it.
Spec curveOf(const Json& json);
Spec formulaCurve(const std::string& expression, double scale = 1);
Spec optimizerOf(std::string_view kind);

} // namespace lrlab::importing
