#pragma once

#include "core/configs/change.h"

// Where the settings of a JSON, YAML or TOML text stand in it, so that one can be changed and nothing else.
namespace lrlab {

enum class Syntax : std::uint8_t { Json, Yaml, Toml, Flags };

/// Bytes of a text.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
    bool operator==(const Span&) const = default;
};

struct Place {
    /// A list or a mapping has its entries on lines of their own, or in brackets.
    enum class Form : std::uint8_t { Scalar, Lines, Brackets };

    Form form = Form::Scalar;
    bool isList = false;
    /// In a list, its index.
    std::string key;
    std::size_t keyBegin = 0;
    /// Of the value.
    Span span;
    /// False for YAML's texts of several lines, whose end the parser does not tell.
    bool hasEnd = true;
    std::vector<Place> entries;
};

/// The text must be valid.
Place jsonPlaces(const std::string& text);
Place yamlPlaces(const std::string& text);
Place tomlPlaces(const std::string& text);

/// Dates become texts. Bad syntax is an InputError that names the line.
Json parseToml(const std::string& text);

/// `\n`, unless the text's lines end otherwise.
std::string lineEndOf(std::string_view text);
std::size_t lineBeginAt(std::string_view text, std::size_t place);
/// Before the line's `\r` or `\n`.
std::size_t lineEndAt(std::string_view text, std::size_t place);

} // namespace lrlab
