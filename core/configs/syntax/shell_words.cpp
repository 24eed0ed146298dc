#include "core/configs/syntax/shell_words.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab::shell {
namespace {

using Kind = Piece::Kind;

constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr std::string_view whiteSpace = " \t\r\n";
/// A variable can double at each line.
constexpr std::size_t mostPieces = 4'000'000;

std::string_view nameAtStartOf(std::string_view text) {
    return text.substr(0, text.find_first_not_of(nameLetters));
}

Strings namesIn(std::string_view text) {
    Strings names;
    for (std::size_t at = text.find_first_of(nameLetters); at != std::string_view::npos;) {
        names.emplace_back(nameAtStartOf(text.substr(at)));
        at = text.find_first_of(nameLetters, at + names.back().size());
    }
    return names;
}

std::set<std::size_t> originsOf(const Word& word) {
    std::set<std::size_t> origins;
    for (const Piece& piece : word) {
        origins.insert(piece.trail.front().begin);
    }
    return origins;
}

/// What either would give is there, and only what both have is sure.
Word eitherOf(const Word& old, Word fresh) {
    const std::set<std::size_t> before = originsOf(old);
    const std::set<std::size_t> after = originsOf(fresh);
    for (Piece& piece : fresh) {
        piece.isInDoubt |= !before.contains(piece.trail.front().begin);
    }
    for (bool isFirst = true; const Piece& piece : old) {
        if (!after.contains(piece.trail.front().begin)) {
            if (std::exchange(isFirst, false)) {
                fresh.push_back({Kind::KeptGap, " ", piece.trail, true});
            }
            fresh.push_back(piece);
            fresh.back().isInDoubt = true;
        }
    }
    return fresh;
}

} // namespace

std::string textOf(const Word& word) {
    std::string text;
    for (const Piece& piece : word) {
        text += piece.text;
    }
    return text;
}

bool isInDoubt(const Word& word) { return std::ranges::any_of(word, &Piece::isInDoubt); }

std::vector<Word> fieldsOf(const Word& word, bool evenKept) {
    std::vector<Word> fields(1);
    for (const Piece& piece : word) {
        if (piece.kind == Kind::Text || (piece.kind == Kind::KeptGap && !evenKept)) {
            fields.back().push_back(piece);
        } else if (!fields.back().empty()) {
            fields.emplace_back();
        }
    }
    std::erase_if(fields, [](const Word& field) { return field.empty(); });
    return fields;
}

const Word* Variables::find(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : &found->second;
}

void Variables::set(const std::string& name, Word value) {
    if (!branches_.empty()) {
        branches_.back().replaced.try_emplace(name, values_[name]);
    }
    values_[name] = std::move(value);
}

void Variables::doubtThoseIn(std::string_view text) {
    pinThoseIn(text);
    for (const std::string& name : namesIn(text)) {
        if (const auto found = values_.find(name); found != values_.end()) {
            std::ranges::for_each(found->second, [](Piece& piece) { piece.isInDoubt = true; });
        }
    }
}

void Variables::pinThoseIn(std::string_view text) {
    const Strings names = namesIn(text);
    for (const std::string& name : std::set(names.begin(), names.end())) {
        if (const Word* value = find(name)) {
            pinned_.merge(originsOf(*value));
        }
    }
}

void Variables::enterBranch(bool runsLater) {
    branches_.push_back({runsLater || (!branches_.empty() && branches_.back().runsLater)});
}

bool Variables::mayBeSetAgain(const std::string& name, std::size_t place) const {
    return !branches_.empty() && branches_.back().runsLater && lastSet_.contains(name) &&
           lastSet_.at(name) > place;
}

void Variables::leaveBranch() {
    if (branches_.empty()) {
        return;
    }
    const std::map<std::string, Word> before = std::move(branches_.back().replaced);
    branches_.pop_back();
    for (const auto& [name, old] : before) {
        Word merged = eitherOf(old, std::exchange(values_[name], old));
        set(name, std::move(merged));
    }
}

bool WordReader::take(std::string_view start) {
    const bool isThere = sees(start);
    at_ += isThere ? start.size() : 0;
    return isThere;
}

bool WordReader::takeContinuation() { return take("\\\n") || take("\\\r\n"); }

void WordReader::skipBlanks() {
    // The caret is how a command of Windows goes on.
    while (take(" ") || take("\t") || take("\r") || takeContinuation() || take("^\n") || take("^\r\n")) {
    }
    if (sees("#")) {
        at_ = std::min(text_.find('\n', at_), text_.size());
    }
}

std::string_view WordReader::takeLine() {
    const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
    at_ = std::min(at_ + line.size() + 1, text_.size());
    return line;
}

std::string_view WordReader::takeBracketed() {
    const std::size_t begin = at_;
    const char opening = text_[at_++];
    const char closing = opening == '(' ? ')' : (opening == '{' ? '}' : opening);
    for (int depth = 1; depth > 0 && !atEnd(); ++at_) {
        depth += text_[at_] == closing ? -1 : (text_[at_] == opening ? 1 : 0);
    }
    return Span{begin, at_}.in(text_);
}

std::string WordReader::takeAssignedName() {
    const std::string_view name = nameAtStartOf(text_.substr(at_));
    const std::string_view rest = text_.substr(at_ + name.size());
    if (name.empty() || !(rest.starts_with('=') || rest.starts_with("+="))) {
        return {};
    }
    at_ += name.size();
    return std::string(name);
}

void WordReader::add(Word& word, Piece piece) {
    if (pieces_ += piece.trail.size() + piece.text.size() / 16; pieces_ > mostPieces) {
        throw InputError("", "the script's variables repeat each other too often to be followed");
    }
    word.push_back(std::move(piece));
}

/// An equals sign is a piece of its own, so that a flag's value is one too.
void WordReader::addLetters(Word& word, std::size_t count, Kind gap, bool isQuoted) {
    for (const std::size_t end = std::min(at_ + count, text_.size()); at_ < end; ++at_) {
        const char letter = text_[at_];
        const Kind kind = whiteSpace.find(letter) == std::string_view::npos ? Kind::Text : gap;
        Piece* last = word.empty() ? nullptr : &word.back();
        if (last && last->kind == kind && !last->isInDoubt && last->trail.size() == 1 &&
            last->trail[0].end == at_ && letter != '=' && last->text != "=") {
            last->text += letter;
            ++last->trail[0].end;
        } else {
            add(word, {kind, std::string(1, letter), {{at_, at_ + 1}}, false, isQuoted});
        }
    }
}

void WordReader::addQuoted(Word& word, bool isScript) {
    const std::size_t opening = at_;
    const std::string_view mark = text_.substr(at_++, 1);
    while (!take(mark)) {
        if (atEnd()) {
            throw InputError(cat("line ", std::count(text_.begin(), text_.begin() + opening, '\n') + 1),
                             "a quotation mark is never closed");
        }
        if ((mark == "\"" && sees("`")) || ((mark == "\"" || isScript) && sees("$"))) {
            addExpansion(word, true);
        } else if (mark == "\"" && (sees("\\\"") || sees("\\\\") || sees("\\$") || sees("\\`"))) {
            add(word, {Kind::Text, std::string(1, text_[at_ + 1]), {{at_, at_ + 2}}, false, true});
            at_ += 2;
        } else if (!takeContinuation()) {
            addLetters(word, 1, Kind::KeptGap, true);
        }
    }
}

void WordReader::addVariable(Word& word, std::string_view expression, Span use, bool isQuoted) {
    const std::string name(nameAtStartOf(expression));
    const std::string_view rest = expression.substr(name.size());
    const Word* value = variables_.find(name);
    const bool hasDefault = rest.starts_with(":-") || rest.starts_with(":=") || rest.starts_with('-');
    const bool isWhole = rest.empty() || rest == "[@]" || rest == "[*]";
    if (!value || (!isWhole && (!hasDefault || value->empty()))) {
        variables_.pinThoseIn(expression);
        add(word, {Kind::Text, std::string(use.in(text_)), {use}, true, isQuoted});
        return;
    }
    for (int items = 0; Piece piece : *value) {
        // An array's bare name stands for its first item.
        if (items += piece.kind == Kind::ItemEnd ? 1 : 0; items > 1 && rest.empty()) {
            break;
        }
        piece.trail.push_back(use);
        piece.isInDoubt |= variables_.mayBeSetAgain(name, use.begin);
        if (piece.kind == Kind::Gap || piece.kind == Kind::KeptGap) {
            piece.kind = isQuoted ? Kind::KeptGap : Kind::Gap;
        }
        add(word, std::move(piece));
    }
}

void WordReader::addExpansion(Word& word, bool isQuoted) {
    const std::size_t begin = at_;
    take("$");
    std::string_view expression;
    if (sees("{")) {
        expression = takeBracketed();
        expression = expression.substr(1, expression.size() - std::min<std::size_t>(2, expression.size()));
    } else if (sees("(") || (at_ == begin && sees("`"))) {
        expression = takeBracketed();
    } else {
        expression =
            sees("@") || sees("*") || sees("#") ? text_.substr(at_, 1) : nameAtStartOf(text_.substr(at_));
        at_ += expression.size();
    }
    addVariable(word, expression, {begin, at_}, isQuoted);
}

Word WordReader::takeWord(bool isScript) {
    Word word;
    while (!atEnd() && std::string_view(" \t\r\n;&|<>()").find(text_[at_]) == std::string_view::npos) {
        if (sees("\"") || sees("'")) {
            addQuoted(word, isScript);
        } else if (sees("$") || sees("`")) {
            addExpansion(word, false);
        } else if (!takeContinuation()) {
            take("\\");
            addLetters(word, 1, Kind::KeptGap, false);
        }
    }
    return word;
}

} // namespace lrlab::shell
