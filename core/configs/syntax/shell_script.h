#pragma once

#include "core/configs/syntax/shell_words.h"

namespace lrlab::shell {

struct Command {
    std::size_t begin = 0;
    /// With the assignments that come before its name.
    std::vector<Word> words;
};

struct Script {
    std::vector<Command> commands;
    /// Where the pieces begin that the script works other values out from.
    std::set<std::size_t> pinned;
    /// The last file that it takes in after it has set variables.
    std::string sourced;
};

/// The commands of every branch. Throws an InputError for an open quote, and for variables that grow without
/// measure.
Script readScript(std::string_view text);

} // namespace lrlab::shell
