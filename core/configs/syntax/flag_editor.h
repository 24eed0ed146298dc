#pragma once

#include "core/configs/syntax/command_line.h"

namespace lrlab {

/// The script with those changes to one of its `commandLinesOf`, and all else as it was. A value is changed
/// in the variable that gives it, unless another number would change with it. `dash` joins the words of a new
/// flag.
std::string withFlagChanges(std::string text, std::size_t command, const Changes& changes, char dash);

/// A command with a flag on each line.
std::string commandText(const std::string& program, const Json& values, char dash, bool asAssignments);

} // namespace lrlab
