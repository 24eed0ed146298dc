// Python that lrlab exported. It is never run: its last line is a comment that holds the design.
#include "core/base/checksum.h"
#include "core/import/import_format.h"
#include "core/project/project_file.h"

#include <charconv>

namespace lrlab::importing {
namespace python_export_format {

constexpr std::string_view noteOpening = "# lrlab design ";
constexpr std::size_t checksumDigits = 8;
/// As many as a project file has room for.
constexpr std::size_t mostValues = limits::projectBytes / 8;

bool startsLine(std::string_view text, std::size_t at) {
    return at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r';
}

std::size_t findNote(std::string_view text) {
    std::size_t at = text.rfind(noteOpening);
    while (at != std::string_view::npos && !startsLine(text, at)) {
        at = text.rfind(noteOpening, at - 1);
    }
    return at;
}

std::string lineOf(std::string_view text, std::size_t at) {
    return cat("line ", 1 + std::ranges::count(text.substr(0, at), '\n'));
}

/// Just past the bracket of a top-level `name = [`.
std::size_t findList(std::string_view code, const std::string& name) {
    for (std::size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
        const std::size_t bracket = code.find_first_not_of(" \t=", at + name.size());
        if (startsLine(code, at) && bracket != std::string_view::npos && code[bracket] == '[') {
            return bracket + 1;
        }
    }
    throw InputError("", cat("the design takes its values from a list named ", quote(name),
                             ", which the code does not have"));
}

Json readList(std::string_view code, const std::string& name) {
    Json values = Json::array();
    const std::size_t start = findList(code, name);
    for (std::size_t at = start; (at = code.find_first_not_of(" \t\r\n,", at)) != std::string_view::npos;) {
        if (code[at] == ']') {
            return values;
        }
        const std::size_t end = code.find_first_of(code[at] == '#' ? "\r\n" : ",]#", at);
        if (code[at] != '#') {
            const std::string_view item = code.substr(at, end - at);
            const std::optional<double> value = parseNumber(item);
            if (!value) {
                throw InputError(lineOf(code, at),
                                 cat("expected a number in ", name, ", got ", quote(trim(item))));
            }
            values.push_back(*value);
        }
        at = end;
    }
    throw InputError(lineOf(code, start), cat("the list ", name, " is not closed"));
}

/// Replaces each name of a list by its numbers, and counts those.
void fillLists(Json& design, std::string_view code, std::size_t& count) {
    if (design.contains("values") && design.at("values").is_string()) {
        design["values"] = readList(code, design.at("values").get<std::string>());
        count += design.at("values").size();
        if (count > mostValues) {
            throw InputError("", cat("the design's lists have more than ", grouped(mostValues), " values"));
        }
    } else if (design.is_structured()) {
        for (Json& part : design) {
            fillLists(part, code, count);
        }
    }
}

bool recognises(const Source& source) {
    return findNote(source.text) != std::string_view::npos || (!source.document && isPython(source.text));
}

Imported read(const Source& source, const ImportOptions&) {
    const std::string_view text = source.text;
    const std::size_t start = findNote(text);
    if (start == std::string_view::npos) {
        throw InputError("",
                         "this is Python without the \"# lrlab design\" line that ends lrlab's exports, and "
                         "lrlab never runs code; log its rates to a table and import that");
    }
    const std::string_view code = text.substr(0, start);
    const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    const std::string_view note = line.substr(noteOpening.size());
    std::uint64_t checksum = 0;
    const auto digits = std::from_chars(note.begin(), note.end(), checksum, 16);
    std::optional<Json> design;
    try {
        if (digits.ptr - note.begin() == checksumDigits && note.substr(checksumDigits).starts_with(':')) {
            design = parseJson(note.substr(checksumDigits + 1));
        }
    } catch (const InputError& error) {
        throw InputError(lineOf(text, start), "the design is damaged: " + error.problem());
    }
    if (!design) {
        throw InputError(lineOf(text, start), "expected a checksum and a design, got " + quote(note));
    }
    std::size_t listed = 0;
    fillLists(*design, code, listed);
    Imported imported{parseProject(jsonLine(*design)).project, "Python exported by lrlab", {}};
    // Its opening says which framework it needs.
    const std::string_view opening = text.substr(0, text.find(" or later."));
    imported.exportTarget = "pytorch";
    for (const auto& [framework, target] : {std::pair("Lightning", "lightning"),
                                            {"Transformers", "transformers"},
                                            {"fastai", "fastai"},
                                            {"MMEngine", "mmengine"},
                                            {"Keras", "keras"},
                                            {"optax", "optax"}}) {
        imported.exportTarget =
            opening.find(framework) == std::string_view::npos ? imported.exportTarget : target;
    }
    if (checksum != checksumOfCode(std::string(code)) || !trim(text.substr(start + line.size())).empty()) {
        imported.notices.push_back(
            cat("the code was edited since it was exported, and those edits are not read",
                listed > 0 ? ", except in its lists of values" : "", "; this is the design noted on ",
                lineOf(text, start)));
    }
    return imported;
}

} // namespace python_export_format

bool isOwnExport(std::string_view text) {
    return python_export_format::findNote(text) != std::string_view::npos;
}

extern const Format pythonExport{python_export_format::recognises, python_export_format::read};

} // namespace lrlab::importing
