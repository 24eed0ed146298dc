#pragma once

#include "core/base/limits.h"
#include "core/configs/syntax/shell_script.h"

namespace lrlab {

struct Flag {
    /// With underscores for its dashes: `--optimizer.weight-decay` is optimizer, weight_decay.
    KeyPath path;
    shell::Word name;
    std::vector<shell::Word> values;
    /// It is written `name=value`, with no dashes.
    bool isAssignment = false;
};

/// A command that starts a training, in a script or alone.
struct CommandLine {
    std::size_t line = 1;
    /// The words that lead up to its flags, such as `torchrun pretrain_gpt.py`.
    Strings program;
    std::vector<Flag> flags;
    /// As far as its launcher says.
    std::optional<Step> processes;
    /// A config whose settings hold where no flag is given.
    std::string baseName;
    /// A word that may stand for more flags, such as `$@`.
    std::string unseen;
    /// Where its last word ends.
    std::size_t end = 0;
    bool takesAssignments = false;

    /// Values are texts, lists of them, true for a flag that has none, or `openValue`s.
    Json values() const;
};

/// Those of a script's commands that have something to do with a schedule.
std::vector<CommandLine> commandLinesOf(const shell::Script& script, std::string_view text);

} // namespace lrlab
