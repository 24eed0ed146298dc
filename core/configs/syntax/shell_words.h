#pragma once

#include "core/configs/syntax/places.h"

#include <map>
#include <set>

// The words of a shell script, as far as its text alone tells them. Nothing is ever run.
namespace lrlab::shell {

struct Piece {
    /// White space is kept within a word or splits it. The end of an array's item always splits.
    enum class Kind : std::uint8_t { Text, KeptGap, Gap, ItemEnd };

    Kind kind = Kind::Text;
    std::string text;
    /// Where it is written, and then each use of a variable that brought it here.
    std::vector<Span> trail;
    /// It depends on more than the script's text, or on the way that the script takes.
    bool isInDoubt = false;
    bool isQuoted = false;
};

using Word = std::vector<Piece>;

std::string textOf(const Word& word);
bool isInDoubt(const Word& word);
/// With `evenKept`, also at white space in quotes.
std::vector<Word> fieldsOf(const Word& word, bool evenKept = false);

class Variables {
public:
    /// Where each name is last set, as an earlier reading of the script found.
    using Places = std::map<std::string, std::size_t>;

    explicit Variables(Places lastSet) : lastSet_(std::move(lastSet)) {}

    /// Null for one that the script has not set.
    const Word* find(const std::string& name) const;
    void set(const std::string& name, Word value);
    /// For all that a text names, which may change them.
    void doubtThoseIn(std::string_view text);
    /// For all that a text names, which works something out from them.
    void pinThoseIn(std::string_view text);
    /// Where the pieces begin that other values depend on.
    const std::set<std::size_t>& pinned() const { return pinned_; }

    /// What is set between the two holds there, and is in doubt afterwards.
    void enterBranch(bool runsLater = false);
    void leaveBranch();
    /// In a function or a loop, a variable may have the value that it is given further down.
    bool mayBeSetAgain(const std::string& name, std::size_t place) const;

private:
    struct Branch {
        bool runsLater = false;
        /// What its variables were before it.
        std::map<std::string, Word> replaced;
    };

    Places lastSet_;
    std::map<std::string, Word> values_;
    std::vector<Branch> branches_;
    std::set<std::size_t> pinned_;
};

/// Reads words one after another, with their variables filled in.
class WordReader {
public:
    WordReader(std::string_view text, Variables& variables) : text_(text), variables_(variables) {}

    std::size_t place() const { return at_; }
    bool atEnd() const { return at_ >= text_.size(); }
    bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }
    bool take(std::string_view start);
    /// Blanks, continued lines and a comment, but no end of a line.
    void skipBlanks();
    std::string_view takeLine();
    /// From an opening bracket to past its closing one.
    std::string_view takeBracketed();
    /// The name of an assignment, if one starts here, which is then read up to its `=` or `+=`.
    std::string takeAssignedName();
    /// Empty before a sign such as `;` or `|`. In one that `isScript` for another shell, single quotes do not
    /// stop variables.
    Word takeWord(bool isScript = false);

private:
    void addLetters(Word& word, std::size_t count, Piece::Kind gap, bool isQuoted);
    void addQuoted(Word& word, bool isScript);
    void addExpansion(Word& word, bool isQuoted);
    void addVariable(Word& word, std::string_view expression, Span use, bool isQuoted);
    void add(Word& word, Piece piece);
    bool takeContinuation();

    std::string_view text_;
    Variables& variables_;
    std::size_t at_ = 0;
    std::size_t pieces_ = 0;
};

} // namespace lrlab::shell
