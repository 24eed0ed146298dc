#include "core/configs/syntax/tree_editor.h"

#include "core/base/input_error.h"
#include "core/base/yaml.h"

#include <algorithm>
#include <regex>

namespace lrlab {
namespace {

using enum Place::Form;

/// Values as one syntax spells them.
struct Speller {
    Syntax syntax;
    std::string lineEnd;

    std::string number(const Json& value, std::string_view old) const {
        std::string text = numberText(value, old);
        // PyYAML takes 2e-5 for a text.
        if (syntax == Syntax::Yaml && text.find('.') == std::string::npos && value.is_number_float()) {
            text.insert(text.find('e'), ".0");
        }
        return text;
    }

    /// In the quotes that `old` has.
    std::string scalar(const Json& value, std::string_view old) const {
        static const std::regex plain(R"((?!(true|false|yes|no|on|off|null)$)(\d-)?[A-Za-z][\w.\-]{0,80})",
                                      std::regex::icase);
        const std::string mark(old.substr(0, old.starts_with('"') || old.starts_with('\'') ? 1 : 0));
        if (value.is_number()) {
            const bool wasQuoted = !mark.empty() && parseNumber(old.substr(1, old.size() - 2));
            return wasQuoted ? mark + number(value, old.substr(1, old.size() - 2)) + mark
                             : number(value, old);
        }
        if (value.is_boolean() && (old == "True" || old == "False")) {
            return value.get<bool>() ? "True" : "False";
        }
        const std::string text = value.is_string() ? value.get<std::string>() : "";
        if (value.is_string() && mark == "'" && text.find_first_of("'\r\n") == std::string::npos) {
            return mark + text + mark;
        }
        return syntax == Syntax::Yaml && mark.empty() && std::regex_match(text, plain) ? text
                                                                                       : jsonLine(value);
    }

    std::string key(const std::string& name) const {
        return syntax == Syntax::Json ? jsonLine(name) + ": "
                                      : name + (syntax == Syntax::Yaml ? ": " : " = ");
    }

    std::string onOneLine(const Json& value, std::string_view old = {}) const {
        if (!value.is_structured()) {
            return scalar(value, old);
        }
        Strings items;
        for (const auto& entry : value.items()) {
            items.push_back((value.is_object() ? key(entry.key()) : "") + onOneLine(entry.value()));
        }
        return value.is_object() ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
    }

    /// For a place at the start of a line, after `indent`.
    std::string entry(const std::string& name, const Json& value, const std::string& indent) const {
        if (!value.is_object() || value.empty() || syntax == Syntax::Toml) {
            return key(name) + onOneLine(value);
        }
        const std::string inner = indent + (indent.starts_with('\t') ? "\t" : "  ");
        Strings lines;
        for (const auto& item : value.items()) {
            lines.push_back(lineEnd + inner + entry(item.key(), item.value(), inner));
        }
        return syntax == Syntax::Json ? cat(key(name), "{", join(lines, ","), lineEnd, indent, "}")
                                      : cat(name, ":", join(lines, ""));
    }
};

/// Makes one change to a text, which must then be located afresh.
class TreeEditor {
public:
    TreeEditor(std::string& text, Syntax syntax, bool (*isKin)(const std::string&))
        : text_(text), speller_{syntax, lineEndOf(text)}, isKin_(isKin) {}

    /// `wanted` is the whole document as it is to be.
    void make(const KeyPath& path, const Json& wanted) {
        const Syntax syntax = speller_.syntax;
        const Place root = syntax == Syntax::Json
                               ? jsonPlaces(text_)
                               : (syntax == Syntax::Yaml ? yamlPlaces(text_) : tomlPlaces(text_));
        const Place* owner = &root;
        for (KeyPath reached; const std::string& key : path) {
            reached.push_back(key);
            const Json& value = valueAt(wanted, reached);
            const auto place = std::ranges::find(owner->entries, key, &Place::key);
            if (place == owner->entries.end()) {
                insert(*owner, key, value, owner == &root);
                return;
            }
            // An alias stands for the whole of what it names.
            if (reached == path || place->form == Scalar) {
                value.is_null() ? remove(*owner, *place) : replace(*place, value);
                return;
            }
            owner = &*place;
        }
    }

private:
    void splice(Span span, const std::string& text) {
        text_.replace(span.begin, span.end - span.begin, text);
    }

    std::string before(std::size_t place) const {
        return std::string(Span{lineBeginAt(text_, place), place}.in(text_));
    }

    static void requireEnd(const Place& place) {
        if (!place.hasEnd) {
            throw InputError(place.key,
                             "its value has several lines, which lrlab does not change; put it on one");
        }
    }

    void replace(const Place& place, const Json& value) {
        requireEnd(place);
        if (place.form == Lines && place.isList && value.is_array() && !value.empty()) {
            Strings items;
            for (const Json& item : value) {
                items.push_back("- " + speller_.onOneLine(item));
            }
            splice(place.span, join(items, speller_.lineEnd + before(place.span.begin)));
        } else if (place.form == Lines) {
            splice({place.keyBegin, place.span.end}, speller_.key(place.key) + speller_.onOneLine(value));
        } else {
            const std::string_view old = place.span.in(text_);
            splice(place.span, (old.empty() ? " " : "") + speller_.onOneLine(value, old));
        }
    }

    /// With its line, if nothing else is on that.
    void erase(Span span) {
        const Span line{lineBeginAt(text_, span.begin), lineEndAt(text_, span.end)};
        const std::string_view rest = Span{span.end, line.end}.in(text_);
        if (!trim(before(span.begin)).empty() || !trim(rest).empty()) {
            splice({span.begin, span.end + std::min(rest.find_first_not_of(" \t"), rest.size())}, "");
        } else if (line.end < text_.size()) {
            splice({line.begin, line.end + (text_.compare(line.end, 2, "\r\n") == 0 ? 2 : 1)}, "");
        } else {
            splice({line.begin - std::min(line.begin, speller_.lineEnd.size()), line.end}, "");
        }
    }

    void remove(const Place& owner, const Place& place) {
        requireEnd(place);
        if (owner.form == Lines && place.form == Lines && !place.isList) {
            // One by one, so that the comments between them stay.
            std::for_each(place.entries.rbegin(), place.entries.rend(),
                          [&](const Place& entry) { remove(place, entry); });
            erase({place.keyBegin, text_.find(':', place.keyBegin) + 1});
            return;
        }
        if (owner.form == Lines) {
            const std::size_t line = lineBeginAt(text_, place.keyBegin);
            // A dotted key begins before its last part.
            erase({speller_.syntax == Syntax::Toml ? text_.find_first_not_of(" \t", line) : place.keyBegin,
                   place.span.end});
            return;
        }
        const bool isLast = &place == &owner.entries.back();
        erase({place.keyBegin, isLast ? place.span.end : text_.find(',', place.span.end) + 1});
        if (isLast && owner.entries.size() > 1) {
            const std::size_t comma = text_.find(',', (&place)[-1].span.end);
            splice({comma, text_.compare(comma, 3, ", }") == 0 ? comma + 2 : comma + 1}, "");
        }
    }

    void insert(const Place& owner, const std::string& key, const Json& value, bool isRoot) {
        if (owner.form == Brackets) {
            insertInBrackets(owner, key, value);
        } else if (speller_.syntax == Syntax::Toml && isRoot && value.is_object()) {
            append(cat(text_.empty() ? "" : speller_.lineEnd, "[", key, "]"));
            for (const auto& item : value.items()) {
                append(speller_.entry(item.key(), item.value(), ""));
            }
        } else {
            insertLine(owner, key, value, isRoot);
        }
    }

    void append(const std::string& line) {
        text_ += (text_.empty() || text_.ends_with(speller_.lineEnd) ? "" : speller_.lineEnd) + line +
                 speller_.lineEnd;
    }

    /// The entry that a new one is to follow; null for none.
    const Place* neighbourIn(const Place& owner) const {
        const Place* found = nullptr;
        for (const Place& entry : owner.entries) {
            const bool canFollow = entry.hasEnd && (entry.form != Lines || speller_.syntax == Syntax::Yaml);
            found = canFollow && (!found || isKin_(entry.key) || !isKin_(found->key)) ? &entry : found;
        }
        return found;
    }

    void insertLine(const Place& owner, const std::string& key, const Json& value, bool isRoot) {
        const Place* neighbour = neighbourIn(owner);
        const bool isYaml = speller_.syntax == Syntax::Yaml;
        if (neighbour || (!isYaml && !isRoot)) {
            std::string indent = neighbour ? before(neighbour->keyBegin) : "";
            indent = isYaml ? std::string(indent.size(), ' ') : indent;
            const std::size_t end = lineEndAt(text_, neighbour ? neighbour->span.end : owner.span.begin);
            splice({end, end}, speller_.lineEnd + indent + speller_.entry(key, value, indent));
        } else if (owner.entries.empty()) {
            append(speller_.entry(key, value, ""));
        } else {
            const std::size_t first = isYaml ? owner.entries.front().keyBegin : 0;
            const std::string indent(before(first).size(), ' ');
            splice({first, first}, speller_.entry(key, value, indent) + speller_.lineEnd + indent);
        }
    }

    /// Before an entry, so that no other line gains a comma.
    void insertInBrackets(const Place& owner, const std::string& key, const Json& value) {
        const std::string flat = speller_.key(key) + speller_.onOneLine(value);
        if (owner.entries.empty()) {
            splice({owner.span.begin + 1, owner.span.begin + 1}, flat);
            return;
        }
        const Place* neighbour = neighbourIn(owner);
        const std::size_t next =
            (neighbour ? std::min(neighbour + 1, &owner.entries.back()) : &owner.entries.back())->keyBegin;
        const std::string indent = before(next);
        splice({next, next},
               trim(indent).empty()
                   ? cat(speller_.syntax == Syntax::Json ? speller_.entry(key, value, indent) : flat, ",",
                         speller_.lineEnd, indent)
                   : flat + ", ");
    }

    std::string& text_;
    Speller speller_;
    bool (*isKin_)(const std::string&);
};

} // namespace

std::string withTreeChanges(std::string text, Syntax syntax, Json values, const Changes& changes,
                            bool (*isKin)(const std::string&)) {
    for (const Change& change : smallestChanges(values, changes, true)) {
        values = changed(std::move(values), {change});
        TreeEditor(text, syntax, isKin).make(change.path, values);
    }
    // A key that was an alias of a changed one keeps its value.
    for (const Change& change : syntax == Syntax::Yaml && text.find('*') != std::string::npos
                                    ? smallestChanges(parseYaml(text), {{{}, values}}, true)
                                    : Changes()) {
        TreeEditor(text, syntax, isKin).make(change.path, values);
    }
    return text;
}

} // namespace lrlab
