#pragma once

#include "core/configs/syntax/places.h"

#include <filesystem>

// Telling JSON, YAML, TOML, shell scripts, Python and tables apart. `file` is empty for a text that is in
// none.
namespace lrlab {

/// The starts of the first lines that are not blank, indented or comments. They are cut short, since
/// std::regex recurses for each character.
Strings outerLines(std::string_view text);

bool isPython(std::string_view text);
/// A single command is one too.
bool isShellScript(std::string_view text, const std::filesystem::path& file);
bool isToml(std::string_view text, const std::filesystem::path& file);

struct ParsedText {
    Syntax syntax;
    Json values;
};

/// JSON or YAML; empty for any other text.
std::optional<ParsedText> readDocument(const std::string& text, const std::filesystem::path& file);

} // namespace lrlab
