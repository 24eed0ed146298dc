#pragma once

#include "core/base/json.h"
#include "core/configs/syntax/detection.h"
#include "core/import/import.h"
#include "core/project/curve_json.h"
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

/// Whether it is code that lrlab exported.
bool isOwnExport(std::string_view text);

} // namespace lrlab::importing
