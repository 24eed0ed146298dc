#include "core/configs/syntax/shell_script.h"

#include <algorithm>

namespace lrlab::shell {
namespace {

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

class ScriptReader {
public:
    ScriptReader(std::string_view text, Variables::Places lastSet)
        : text_(text), variables_(std::move(lastSet)), words_(text, variables_) {}

    const Variables::Places& lastSet() const { return lastSet_; }

    Script read() {
        for (words_.skipBlanks(); !words_.atEnd(); words_.skipBlanks()) {
            if (!takeSeparator() && !takeRedirection() && !(command_.words.empty() && takeAssignment())) {
                takeWord();
            }
        }
        endCommand();
        script_.pinned = variables_.pinned();
        return std::move(script_);
    }

private:
    struct Assignment {
        std::string name;
        Span span;
        Word value;
    };

    bool takeSeparator() {
        if (words_.sees("((")) {
            variables_.doubtThoseIn(words_.takeBracketed());
        } else if (words_.take("&&") || words_.take("||")) {
            endCommand();
            isConditional_ = true;
        } else if (words_.take(";;")) {
            endCommand();
            changeBranch();
        } else if (words_.take("\n")) {
            endCommand();
            skipDocuments();
        } else if (words_.take("(")) {
            endCommand();
            variables_.enterBranch();
            ++brackets_;
        } else if (words_.take(")")) {
            takeClosingBracket();
        } else if (!words_.sees("&>") && (words_.take(";") || words_.take("&") || words_.take("|"))) {
            endCommand();
        } else {
            return false;
        }
        return true;
    }

    /// It ends a subshell, or else a pattern of a `case`.
    void takeClosingBracket() {
        if (brackets_ == 0) {
            command_ = {};
            return;
        }
        endCommand();
        variables_.leaveBranch();
        --brackets_;
    }

    bool takeRedirection() {
        if (!words_.sees("<<<") && (words_.take("<<-") || words_.take("<<"))) {
            words_.skipBlanks();
            // What is fed to these is more of the script.
            const std::string end = textOf(words_.takeWord());
            if (command_.words.empty() || !isAmong(textOf(command_.words.front()), {"sbatch", "bash"})) {
                documentEnds_.push_back(end);
            }
            return true;
        }
        if (!std::ranges::any_of(std::array{"&>", "1>", "2>", ">", "<"},
                                 [&](const char* sign) { return words_.take(sign); })) {
            return false;
        }
        while (words_.take(">") || words_.take("<") || words_.take("&")) {
        }
        words_.skipBlanks();
        words_.takeWord();
        return true;
    }

    void skipDocuments() {
        for (const std::string& end : std::exchange(documentEnds_, {})) {
            while (!words_.atEnd() && trim(words_.takeLine()) != end) {
            }
        }
    }

    Word takeArray() {
        Word items;
        for (words_.skipBlanks(); !words_.atEnd() && !words_.take(")"); words_.skipBlanks()) {
            const std::size_t begin = words_.place();
            items.push_back({Piece::Kind::ItemEnd, " ", {{begin, begin}}});
            std::ranges::move(words_.takeWord(), std::back_inserter(items));
            if (words_.place() == begin) {
                words_.take(text_.substr(begin, 1));
            }
        }
        return items;
    }

    bool takeAssignment() {
        const std::size_t begin = words_.place();
        const std::string name = words_.takeAssignedName();
        if (name.empty()) {
            return false;
        }
        const Span span{begin, words_.place()};
        const Word* old = words_.take("+") ? variables_.find(name) : nullptr;
        Word value = old ? *old : Word();
        words_.take("=");
        const bool isArray = words_.take("(");
        for (Piece& piece : isArray ? takeArray() : words_.takeWord()) {
            piece.kind = piece.kind == Piece::Kind::ItemEnd && !isArray ? Piece::Kind::KeptGap : piece.kind;
            value.push_back(std::move(piece));
        }
        lastSet_[name] = begin;
        assignments_.push_back({name, span, std::move(value)});
        return true;
    }

    void changeBranch() {
        variables_.leaveBranch();
        variables_.enterBranch();
    }

    /// False when the word is the command's name.
    bool takeKeyword(std::string_view word) {
        if (isAmong(word, {"if", "case", "for", "while", "until", "select", "{"})) {
            variables_.enterBranch(word != "if" && word != "case");
            return !isAmong(word, {"case", "for", "select"});
        }
        if (isAmong(word, {"else", "elif"})) {
            changeBranch();
        } else if (isAmong(word, {"fi", "esac", "done", "}"})) {
            variables_.leaveBranch();
        } else if (!isAmong(word,
                            {"then", "do", "export", "local", "declare", "readonly", "-a", "-r", "-x"})) {
            return false;
        }
        return true;
    }

    void takeWord() {
        const std::size_t begin = words_.place();
        const Word word = words_.takeWord(!command_.words.empty() && textOf(command_.words.back()) == "-c");
        const std::string_view written = Span{begin, words_.place()}.in(text_);
        if (command_.words.empty() && takeKeyword(written)) {
            return;
        }
        if (written == "{") {
            endCommand();
            variables_.enterBranch(true);
            return;
        }
        command_.begin = command_.words.empty() ? begin : command_.begin;
        std::ranges::move(fieldsOf(word), std::back_inserter(command_.words));
    }

    void assign() {
        if (isConditional_) {
            variables_.enterBranch();
        }
        for (Assignment& assignment : assignments_) {
            variables_.set(assignment.name, std::move(assignment.value));
        }
        if (isConditional_) {
            variables_.leaveBranch();
        }
    }

    void addCommand() {
        const std::string name = textOf(command_.words.front());
        if (name.find("]=") != std::string::npos) {
            variables_.doubtThoseIn(name.substr(0, name.find('[')));
            return;
        }
        if (isAmong(name, {"source", "."}) && command_.words.size() > 1 && !lastSet_.empty()) {
            script_.sourced = textOf(command_.words[1]);
        }
        if (isAmong(name, {"read", "let", "unset", "for", "select"})) {
            const bool isLoop = name == "for" || name == "select";
            for (std::size_t i = 1;
                 i < (isLoop ? std::min<std::size_t>(2, command_.words.size()) : command_.words.size());
                 ++i) {
                variables_.doubtThoseIn(textOf(command_.words[i]));
            }
            return;
        }
        for (Assignment& assignment : assignments_) {
            assignment.value.insert(assignment.value.begin(),
                                    {Piece::Kind::Text, assignment.name + "=", {assignment.span}});
            command_.words.insert(command_.words.begin(), std::move(assignment.value));
        }
        // Flags that are pasted a line each have no backslashes.
        if (name.starts_with("--") && !text_.starts_with("#!") && !script_.commands.empty()) {
            std::ranges::move(command_.words, std::back_inserter(script_.commands.back().words));
        } else if (!isAmong(name, {"echo", "printf"})) {
            script_.commands.push_back(std::move(command_));
        }
    }

    void endCommand() {
        if (command_.words.empty() && assignments_.empty()) {
            return;
        }
        command_.words.empty() ? assign() : addCommand();
        command_ = {};
        assignments_.clear();
        isConditional_ = false;
    }

    std::string_view text_;
    Variables variables_;
    WordReader words_;
    Script script_;
    Command command_;
    std::vector<Assignment> assignments_;
    /// The lines that end the here-documents which begin on the next.
    Strings documentEnds_;
    Variables::Places lastSet_;
    int brackets_ = 0;
    bool isConditional_ = false;
};

} // namespace

Script readScript(std::string_view text) {
    ScriptReader first(text, {});
    first.read();
    return ScriptReader(text, first.lastSet()).read();
}

} // namespace lrlab::shell
