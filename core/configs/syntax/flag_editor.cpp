#include "core/configs/syntax/flag_editor.h"

#include "core/base/input_error.h"
#include "core/configs/schedule_keys.h"

#include <algorithm>
#include <ranges>

namespace lrlab {
namespace {

/// A flag has no sections, so a mapping is as many flags.
Changes oneAFlag(const Changes& changes) {
    Changes all;
    for (const Change& change : changes) {
        if (!change.value.is_object()) {
            all.push_back(change);
            continue;
        }
        for (const auto& entry : change.value.items()) {
            KeyPath path = change.path;
            path.push_back(entry.key());
            std::ranges::move(oneAFlag({{path, entry.value()}}), std::back_inserter(all));
        }
    }
    return all;
}

std::string flagValueText(const Json& value, std::string_view old, bool isInText) {
    if (value.is_array()) {
        Strings items;
        for (const Json& item : value) {
            items.push_back(flagValueText(item, "", isInText));
        }
        return join(items, " ");
    }
    if (!value.is_string()) {
        return value.is_number() ? numberText(value, old) : (value == true ? "True" : "False");
    }
    std::string text = value.get<std::string>();
    if (text.find_first_of(" \t\r\n\"'`$\\;&|<>(){}[]*?#~!") == std::string::npos) {
        return text;
    }
    text = "'" + replaceAll(text, "'", R"('\'')") + "'";
    if (isInText) {
        throw InputError(
            "", cat("the flags stand in a text, where quotes work only if another shell reads it, and the "
                    "design needs the value ",
                    text, ". Move the flags into an array, or export the settings"));
    }
    return text;
}

std::string flagText(const Change& change, char dash, bool asAssignment, bool isInText) {
    const std::string name = replaceAll(join(change.path, "."), "_", std::string(1, dash));
    const std::string value = flagValueText(change.value, "", isInText);
    return asAssignment ? cat(join(change.path, "."), "=", value)
                        : cat("--", name, change.value == true ? "" : " " + value);
}

/// Makes one change to a script, which must then be read afresh.
class FlagEditor {
public:
    FlagEditor(std::string& text, std::size_t command, char dash)
        : text_(text), script_(shell::readScript(text)), lines_(commandLinesOf(script_, text)),
          command_(command), dash_(dash) {
        if (command >= lines_.size()) {
            throw InputError("", "the script cannot be changed in place");
        }
    }

    /// Returns whether there may be more to do, since a flag can be given twice.
    bool make(const Change& change, const Changes& all) {
        const CommandLine& line = lines_[command_];
        const auto backwards = line.flags | std::views::reverse;
        const auto flag = std::ranges::find(backwards, change.path, &Flag::path);
        const bool isOff = change.value.is_null() || change.value == false;
        if (flag == backwards.end()) {
            if (!isOff || (change.value == false && line.takesAssignments)) {
                insert(line, change);
            }
            return false;
        }
        if (change.value.is_null() || flag->values.empty() || shell::isInDoubt(flag->name)) {
            if (change.value == true && !shell::isInDoubt(flag->name)) {
                return false;
            }
            remove(*flag);
            return true;
        }
        if (!sameValue(valueAt(line.values(), change.path), change.value)) {
            replace(*flag, change, all);
        }
        return false;
    }

private:
    void splice(Span span, const std::string& text) {
        text_.replace(span.begin, span.end - span.begin, text);
    }

    /// Where those of a flag's pieces stand, in the text that has the flag itself.
    static Span siteOf(const Flag& flag, const shell::Piece& first, const shell::Piece& last) {
        const std::size_t depth =
            std::min({flag.name.front().trail.size(), first.trail.size(), last.trail.size()});
        const auto at = [&](const shell::Piece& piece) { return piece.trail[piece.trail.size() - depth]; };
        return {at(first).begin, std::max(at(first).end, at(last).end)};
    }

    Span withQuotes(Span span) const {
        const bool isWrapped = span.begin > 0 && span.end < text_.size() &&
                               text_[span.begin - 1] == text_[span.end] &&
                               (text_[span.end] == '"' || text_[span.end] == '\'');
        return isWrapped ? Span{span.begin - 1, span.end + 1} : span;
    }

    Span wordSiteOf(const Flag& flag, const shell::Word& word) const {
        return withQuotes(siteOf(flag, word.front(), word.back()));
    }

    /// With the quotes that its words have to themselves.
    Span wholeOf(const Flag& flag) const {
        Span whole{wordSiteOf(flag, flag.name).begin,
                   wordSiteOf(flag, flag.values.empty() ? flag.name : flag.values.back()).end};
        // In `NAME="--flag"` the quotes are the assignment's, and a new flag belongs inside them.
        const Span quoted = withQuotes(whole);
        if (quoted != whole) {
            return quoted.begin > 0 && text_[quoted.begin - 1] == '=' ? whole : quoted;
        }
        const bool isAssigned = whole.begin > 0 && text_[whole.begin - 1] == '=' && text_[whole.begin] != '-';
        return isAssigned ? Span{whole.begin + 1, whole.end - 1} : whole;
    }

    bool standsInText(const Flag& flag) const {
        const char first = text_[wholeOf(flag).begin];
        return flag.name.front().isQuoted && first != '"' && first != '\'';
    }

    /// The blanks and continued lines that lead up to a place.
    Span gapBefore(std::size_t place) const {
        const std::size_t last =
            place == 0 ? std::string::npos : text_.find_last_not_of(" \t\r\n\\", place - 1);
        return {last + 1, place};
    }

    /// Whether each flag that has the piece for its whole value is to get the new one.
    bool mayChangeAtOrigin(const shell::Piece& piece, const Json& value, const Changes& all) const {
        const auto objects = [&](const Flag& flag) {
            const bool shares = std::ranges::any_of(flag.values, [&](const shell::Word& word) {
                return word.size() == 1 && word[0].trail.front() == piece.trail.front();
            });
            const auto wish = std::ranges::find(all, flag.path, &Change::path);
            return shares && (wish == all.end() || !sameValue(wish->value, value));
        };
        return !piece.isInDoubt && !script_.pinned.contains(piece.trail.front().begin) &&
               std::ranges::none_of(
                   lines_, [&](const CommandLine& line) { return std::ranges::any_of(line.flags, objects); });
    }

    void replace(const Flag& flag, const Change& change, const Changes& all) {
        const shell::Piece& first = flag.values.front().front();
        const bool isInText = standsInText(flag);
        const std::string text = flagValueText(change.value, first.text, isInText);
        const bool isOneWord = text.find_first_of(" '\\") == std::string::npos;
        if (flag.values.size() == 1 && isOneWord) {
            const bool isPlain = flag.values[0].size() == 1 && mayChangeAtOrigin(first, change.value, all);
            splice(isPlain ? first.trail.front() : siteOf(flag, first, flag.values[0].back()), text);
        } else {
            splice({wordSiteOf(flag, flag.values.front()).begin, wordSiteOf(flag, flag.values.back()).end},
                   text);
        }
    }

    void remove(const Flag& flag) {
        const Span whole = wholeOf(flag);
        const Span gap = gapBefore(whole.begin);
        const Span line{lineBeginAt(text_, whole.begin), lineEndAt(text_, whole.end)};
        const std::string_view rest = trim(Span{whole.end, line.end}.in(text_));
        const bool startsLine = gap.begin <= line.begin;
        if (startsLine &&
            (rest == "\\" || (rest.empty() && gap.in(text_).find('\\') == std::string_view::npos))) {
            splice({line.begin, std::min(text_.find('\n', line.end), text_.size() - 1) + 1}, "");
        } else if (startsLine && !rest.empty()) {
            splice({whole.begin, text_.find_first_not_of(" \t", whole.end)}, "");
        } else {
            splice({gap.begin, whole.end}, "");
        }
    }

    /// Before another flag and set off as that is, so that it suits an array, a text or a continued line.
    void insert(const CommandLine& line, const Change& change) {
        const Flag* neighbour = nullptr;
        for (const Flag& flag : line.flags) {
            const bool isBetter =
                !neighbour || shapesRate(flag.path.back()) || !shapesRate(neighbour->path.back());
            neighbour = isBetter && !shell::isInDoubt(flag.name) ? &flag : neighbour;
        }
        if (!neighbour) {
            const std::size_t end = text_.find_first_not_of("\"'", line.end);
            const std::size_t at = std::min(end, text_.size());
            splice({at, at}, " " + flagText(change, dash_, line.takesAssignments, false));
            return;
        }
        const std::size_t at = wholeOf(*neighbour).begin;
        const std::string_view gap = gapBefore(at).in(text_);
        const std::size_t lineBegin = lineBeginAt(text_, at);
        std::string separator = " ";
        if (gap.find('\n') != std::string_view::npos) {
            const bool goesOn = gap.find('\\') != std::string_view::npos;
            separator = cat(goesOn ? " \\" : "", lineEndOf(text_), Span{lineBegin, at}.in(text_));
        }
        splice({at, at},
               flagText(change, dash_, neighbour->isAssignment, standsInText(*neighbour)) + separator);
    }

    std::string& text_;
    shell::Script script_;
    std::vector<CommandLine> lines_;
    std::size_t command_;
    char dash_;
};

} // namespace

std::string withFlagChanges(std::string text, std::size_t command, const Changes& changes, char dash) {
    Changes all = oneAFlag(changes);
    // A command that lost its last flag of a schedule would no longer be found.
    std::ranges::stable_partition(all, [](const Change& change) { return !change.value.is_null(); });
    for (const Change& change : all) {
        for (int repeats = 0; repeats < 100 && FlagEditor(text, command, dash).make(change, all);) {
            ++repeats;
        }
    }
    return text;
}

std::string commandText(const std::string& program, const Json& values, char dash, bool asAssignments) {
    Strings lines{program};
    for (const Change& setting : oneAFlag({{{}, values}})) {
        if (setting.value != false || asAssignments) {
            lines.push_back(flagText(setting, dash, asAssignments, false));
        }
    }
    return join(lines, " \\\n  ") + "\n";
}

} // namespace lrlab
